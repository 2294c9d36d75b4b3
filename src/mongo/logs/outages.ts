// How long there was no writable primary.
import { type EventOf, hostOf, type LogEvent } from './facts.js';
import type { Round, Rounds } from './rounds.js';
import type { Election } from './story.js';

type Outage = Pick<Election, 'writableAt' | 'withoutPrimary'>;

/** What has happened since a primary last became writable. */
interface Reign {
  writable?: LogEvent;
  steppedDown?: number;
  /** When it was first marked down, after its log had ended. */
  markedDown?: number;
  /** The first real election since. */
  challenge?: Round;
}

/** A crash is not logged. It came after the primary's last line, and an election timeout before anyone stood. */
function lossOf(
  { writable, steppedDown, markedDown = Infinity, challenge }: Reign,
  now: number,
  rounds: Rounds,
): number | undefined {
  if (steppedDown !== undefined) return steppedDown;
  const timedOut = challenge?.reason === 'election timeout' && challenge.term > 1;
  const silentSince = timedOut
    ? (challenge.follows ?? challenge).start.time - rounds.configOf(challenge).config.electionTimeoutMillis
    : Infinity;
  const lastLine = writable?.segment.lastTime ?? Infinity;
  const estimate = Math.min(markedDown, silentSince);
  if (lastLine < now) return estimate === Infinity ? lastLine : Math.max(lastLine, estimate);
  return estimate < Infinity ? estimate : writable && now;
}

export function outagesOf(events: readonly LogEvent[], rounds: Rounds): Map<EventOf<'won'>, Outage> {
  const outages = new Map<EventOf<'won'>, Outage>();
  const wins = new Map<LogEvent['segment'], EventOf<'won'>>();
  let reign: Reign = {};
  for (const event of events) {
    const { writable } = reign;
    if (event.kind === 'won') wins.set(event.segment, event);
    else if (event.kind === 'stand') reign.challenge ??= rounds.of.get(event)!;
    else if (event.kind === 'state' && event.from === 'PRIMARY') {
      if (!writable || event.segment === writable.segment) reign.steppedDown ??= event.time;
    } else if (event.kind === 'peer' && event.state === 'DOWN' && writable && event.peer === hostOf(writable)) {
      if (event.time >= writable.segment.lastTime) reign.markedDown ??= event.time;
    } else if (event.kind === 'writable') {
      const lost = lossOf(reign, event.time, rounds);
      const seconds = Math.max(0, event.time - (lost ?? 0)) / 1000;
      const withoutPrimary = lost === undefined ? null : { seconds, isEstimate: reign.steppedDown === undefined };
      const win = wins.get(event.segment);
      if (win) outages.set(win, { writableAt: event.time, withoutPrimary });
      reign = { writable: event };
    }
  }
  return outages;
}
