// How long there was no writable primary.
import { type EventOf, hostOf, isShutdown, type LogEvent, type Segment } from './facts.js';
import type { Round, Rounds } from './rounds.js';

export interface Outage {
  seconds: number;
  /** Whether the last primary did not log its own end. */
  isEstimate: boolean;
  /** If no member stayed up to see it go. `seconds` is then the most that it can be. */
  leastSeconds?: number;
}

/** What has happened since a member was last known to be primary. */
class Reign {
  #steppedDown: number | undefined;
  #challenge: Round | undefined;
  /** By when a member that stayed up had missed it. */
  #witnessed = Infinity;
  /** By member: its first start since then. */
  readonly #restarts = new Map<string, number>();
  readonly #stoodIn = new Set<number>();

  constructor(
    private readonly rounds: Rounds,
    /** `lastSeen` is the last line of its process or, if its log does not show this time, when a peer saw it. */
    private readonly primary?: { host: string; term: number; lastSeen: number },
  ) {}

  note(event: LogEvent): void {
    const { primary } = this;
    const host = hostOf(event);
    const stepsDown = event.kind === 'state' && event.from === 'PRIMARY';
    if (event.kind === 'stand') {
      this.#stoodIn.add(event.term);
      this.#challenge ??= this.rounds.of.get(event)!;
    } else if (!primary) {
      if (stepsDown) this.#steppedDown ??= event.time;
    } else if (event.time <= primary.lastSeen) {
      if (host === primary.host && (stepsDown || isShutdown(event))) this.#steppedDown ??= event.time;
    } else if (event.kind === 'start') {
      this.#restarts.set(host, Math.min(this.#restarts.get(host) ?? Infinity, event.time));
    } else if (event.kind === 'peer' && event.peer === primary.host && event.state !== 'PRIMARY') {
      this.#sawGone(host, event.time);
    } else if (event.kind === 'remark' && event.means === 'timeout') {
      this.#sawGone(host, event.time);
    } else if (event.kind === 'count' && event.peer === primary.host && event.vote === 'silent') {
      const round = this.rounds.of.get(event);
      if (round) this.#sawGone(host, this.#lastHeard(round));
    }
  }

  #sawGone(witness: string, time: number): void {
    if (!this.#restarts.has(witness)) this.#witnessed = Math.min(this.#witnessed, time);
  }

  /** A member that times out has heard from no primary for that long. */
  #lastHeard(round: Round): number {
    const timeout = round.reason === 'election timeout' ? this.rounds.configOf(round).config.electionTimeoutMillis : 0;
    return (round.follows ?? round).start.time - timeout;
  }

  /** Until `now`, when the winner of `term` became writable. */
  outage(term: number, now: number): Outage | null {
    const { primary } = this;
    const since = (time: number): number => Math.max(0, now - time) / 1000;
    // A member whose log is missing may have led in between.
    if (primary && this.#stoodIn.size < term - primary.term) return null;
    if (this.#steppedDown !== undefined) return { seconds: since(this.#steppedDown), isEstimate: false };
    const challenge = this.#challenge;
    if (!challenge || (!primary && (challenge.reason !== 'election timeout' || challenge.term === 1))) return null;
    // One that logs again afterwards was frozen or cut off, so its last line says nothing.
    if (!primary || primary.lastSeen >= now) return { seconds: since(this.#lastHeard(challenge)), isEstimate: true };
    this.#sawGone(challenge.candidate, this.#lastHeard(challenge));
    const restart = this.#restarts.get(primary.host) ?? Infinity;
    const goneBy = Math.max(primary.lastSeen, Math.min(restart, this.#witnessed, challenge.start.time));
    if (this.#witnessed < Infinity) return { seconds: since(goneBy), isEstimate: true };
    return { seconds: since(primary.lastSeen), isEstimate: true, leastSeconds: since(goneBy) };
  }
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

export function outagesOf(
  events: readonly LogEvent[],
  rounds: Rounds,
): Map<EventOf<'won'>, { writableAt: number; withoutPrimary: Outage | null }> {
  const outages: ReturnType<typeof outagesOf> = new Map();
  const wins = new Map<string, EventOf<'won'>>();
  /** By member: until when its log goes on, as of its latest event. */
  const logsUntil = new Map<string, number>();
  const lastLines = lastLinesOf(events);
  let reign = new Reign(rounds);
  let term = 0;
  let leader = { host: '', term: -1 };
  for (const event of events) {
    const host = hostOf(event);
    logsUntil.set(host, lastLines.get(event.segment)!);
    if ('term' in event) term = Math.max(term, event.term);
    if (event.kind === 'won') wins.set(host, event);
    else if (event.kind === 'peer' && event.state === 'PRIMARY' && (logsUntil.get(event.peer) ?? 0) < event.time) {
      // A deposed primary can still be seen as one.
      if (term > leader.term || event.peer === leader.host)
        reign = new Reign(rounds, { host: event.peer, term, lastSeen: event.time });
    } else if (event.kind === 'writable') {
      const win = wins.get(host);
      wins.delete(host);
      if (win) outages.set(win, { writableAt: event.time, withoutPrimary: reign.outage(win.term, event.time) });
      leader = { host, term: win?.term ?? term };
      reign = new Reign(rounds, { ...leader, lastSeen: logsUntil.get(host)! });
    } else reign.note(event);
  }
  return outages;
}
