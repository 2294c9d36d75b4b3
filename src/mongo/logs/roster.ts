// Each member's role and term, as far as the lines so far show them.
import { hostsOf } from '../config/config.js';
import { type EventOf, hostOf, isEnd, type LogEvent } from './facts.js';
import { Logging } from './incidents.js';
import type { Rounds } from './rounds.js';

export interface Lane {
  /** Empty while it is not known. */
  role: string;
  term?: number;
  up: boolean;
}

export type Lanes = Readonly<Record<string, Lane>>;

function roleAfter(event: LogEvent, rounds: Rounds): string | undefined {
  if (event.kind === 'state') return event.to.toLowerCase();
  if (event.kind === 'won' || event.kind === 'writable') return 'primary';
  if (event.kind === 'lost') return rounds.of.has(event) || event.dryRun ? 'secondary' : undefined;
  return ({ start: 'startup', 'dry run': 'dry run', stand: 'candidate' } as Record<string, string>)[event.kind];
}

export class Roster {
  lanes: Lanes;
  readonly #logging: Logging;
  /** Those whose process has said that it is ending. */
  readonly #ending = new Set<string>();
  /** By member: the hosts in its config. */
  readonly #sets = new Map<string, string[]>();

  constructor(
    events: readonly LogEvent[],
    hosts: readonly string[],
    arbiters: readonly string[],
    private readonly rounds: Rounds,
  ) {
    this.#logging = new Logging(events);
    this.lanes = Object.fromEntries(
      hosts.map((host) => [host, { role: arbiters.includes(host) ? 'arbiter' : '', up: true }]),
    );
  }

  /** A term never goes back, although a member that starts passes through older ones. */
  #change(host: string, { role, term, up }: { [Key in keyof Lane]?: Lane[Key] | undefined }): void {
    const lane = this.lanes[host];
    if (!lane) return;
    const latest = Math.max(lane.term ?? -1, term ?? -1);
    const next = { role: role ?? lane.role, ...(latest >= 0 && { term: latest }), up: up ?? lane.up };
    if (next.role !== lane.role || next.term !== lane.term || next.up !== lane.up)
      this.lanes = { ...this.lanes, [host]: next };
  }

  /** Others are believed only where a member's own log does not go on, and no forced config has parted them. */
  #isBelieved(event: LogEvent, other: string): boolean {
    const lacks = (one: string, another: string): boolean => this.#sets.get(one)?.includes(another) === false;
    return !this.#logging.goesOn(other, event) && !lacks(other, hostOf(event)) && !lacks(hostOf(event), other);
  }

  #hear(event: EventOf<'peer' | 'count'>, state: string): void {
    // The heartbeat that shows a primary brings its term too, which versions before 4.4 do not log.
    if (state === 'PRIMARY' && this.lanes[event.peer]?.role === 'primary')
      this.#change(hostOf(event), { term: this.lanes[event.peer]!.term });
    if (!this.#isBelieved(event, event.peer)) return;
    this.#change(event.peer, state === 'DOWN' ? { role: 'down', up: false } : { role: state.toLowerCase(), up: true });
  }

  note(event: LogEvent): void {
    const host = hostOf(event);
    this.#logging.note(event);
    if (event.kind === 'start') this.#ending.delete(host);
    if (event.kind === 'config') this.#sets.set(host, hostsOf(event.config));
    if (isEnd(event)) this.#ending.add(host);
    const term = event.kind === 'config' ? event.config.term : 'term' in event ? event.term : undefined;
    const isOver =
      this.#ending.has(host) && (event === event.segment.events.at(-1) || !this.#logging.goesOn(host, event));
    this.#change(host, { role: isOver ? 'down' : roleAfter(event, this.rounds), term, up: !isOver });
    if (event.kind === 'peer') this.#hear(event, event.state);
    else if (event.kind === 'count' && event.vote === 'silent') this.#hear(event, 'DOWN');
    else if (event.kind === 'won')
      for (const [other, { role }] of Object.entries(this.lanes))
        if (other !== host && role === 'primary' && this.#isBelieved(event, other)) this.#change(other, { role: '' });
  }
}
