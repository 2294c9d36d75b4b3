// How long there was no writable primary.
import { type EventOf, hostOf, type LogEvent, type Segment } from './facts.js';
import type { Round, Rounds } from './rounds.js';
import type { Election } from './story.js';

type Outage = Pick<Election, 'writableAt' | 'withoutPrimary'>;

/** What has happened since a primary last became writable. */
interface Reign {
  writable?: LogEvent;
  /** The time of the last line that its process logged. */
  lastLine: number;
  steppedDown?: number;
  /** When it was first marked down, after its log had ended. */
  markedDown?: number;
  /** The first real election since. */
  challenge?: Round;
}

/** A crash is not logged. It came after the primary's last line, and an election timeout before anyone stood. */
function lossOf(
  { writable, lastLine, steppedDown, markedDown = Infinity, challenge }: Reign,
  now: number,
  rounds: Rounds,
): number | undefined {
  if (steppedDown !== undefined) return steppedDown;
  const timedOut = challenge?.reason === 'election timeout' && challenge.term > 1;
  const silentSince = timedOut
    ? (challenge.follows ?? challenge).start.time - rounds.configOf(challenge).config.electionTimeoutMillis
    : Infinity;
  const estimate = Math.min(markedDown, silentSince);
  if (lastLine < now) return estimate === Infinity ? lastLine : Math.max(lastLine, estimate);
  return estimate < Infinity ? estimate : writable && now;
}

/** A process runs on through the rotations of its log. */
function lastLinesOf(events: readonly LogEvent[]): Map<Segment, number> {
  const lastLines = new Map<Segment, number>();
  const later = new Map<string, Segment>();
  for (const segment of new Set(events.map((event) => event.segment).reverse())) {
    const next = later.get(segment.host);
    lastLines.set(segment, next && next.events[0]!.kind !== 'start' ? lastLines.get(next)! : segment.lastTime);
    later.set(segment.host, segment);
  }
  return lastLines;
}

export function outagesOf(events: readonly LogEvent[], rounds: Rounds): Map<EventOf<'won'>, Outage> {
  const outages = new Map<EventOf<'won'>, Outage>();
  const wins = new Map<string, EventOf<'won'>>();
  const lastLines = lastLinesOf(events);
  let reign: Reign = { lastLine: Infinity };
  for (const event of events) {
    const { writable } = reign;
    if (event.kind === 'won') wins.set(hostOf(event), event);
    else if (event.kind === 'stand') reign.challenge ??= rounds.of.get(event)!;
    else if (event.kind === 'state' && event.from === 'PRIMARY') {
      if (!writable || (hostOf(event) === hostOf(writable) && event.time <= reign.lastLine))
        reign.steppedDown ??= event.time;
    } else if (event.kind === 'peer' && event.state === 'DOWN' && writable && event.peer === hostOf(writable)) {
      if (event.time >= reign.lastLine) reign.markedDown ??= event.time;
    } else if (event.kind === 'writable') {
      const lost = lossOf(reign, event.time, rounds);
      const seconds = Math.max(0, event.time - (lost ?? 0)) / 1000;
      const withoutPrimary = lost === undefined ? null : { seconds, isEstimate: reign.steppedDown === undefined };
      const win = wins.get(hostOf(event));
      wins.delete(hostOf(event));
      if (win) outages.set(win, { writableAt: event.time, withoutPrimary });
      reign = { writable: event, lastLine: lastLines.get(event.segment)! };
    }
  }
  return outages;
}
