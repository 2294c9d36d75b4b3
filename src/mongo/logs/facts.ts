// What a line of a log can say, whatever its format.
import type { Optime } from '../../../specs/mongo-pv1/state.js';
import type { Config } from '../config/config.js';

/** What orders configs. The term is -1 if there is none. */
export interface Stamp {
  version: number;
  term: number;
}

export interface Request {
  term: number;
  dryRun: boolean;
  /** A position in the candidate's config. */
  index: number;
  config: Stamp;
  optime: Optime;
}

/** From 4.4 on, a voter logs its whole rs.status() with each answer. */
export interface VoterStatus {
  optime?: Optime | undefined;
  config?: Stamp | undefined;
  self?: string | undefined;
  primary?: string | undefined;
}

export type Reason = 'election timeout' | 'step-up request' | 'priority takeover' | 'catch-up takeover';

export type Fact =
  | { kind: 'start' | 'rotation'; address?: string }
  | { kind: 'unreadable' | 'lost' | 'writable' }
  | { kind: 'self'; self: string }
  | { kind: 'own index'; index: number }
  | { kind: 'reconfig'; version: number }
  | { kind: 'config'; config: Config; setId: string | undefined; byCommand: boolean }
  | { kind: 'state'; from: string; to: string }
  | { kind: 'peer'; peer: string; state: string }
  | { kind: 'reason'; reason: Reason }
  | { kind: 'remark'; text: string; means?: 'shutdown' | 'timeout' }
  | { kind: 'dry run' | 'term' | 'won'; term: number }
  | { kind: 'stand'; term: number; skipsDryRun: boolean }
  | { kind: 'request'; request: Request; peer: string }
  | { kind: 'answer'; request: Request; term: number; granted: boolean; reason: string; status: VoterStatus }
  | { kind: 'count'; term: number; dryRun: boolean; peer: string; vote: 'yes' | 'no' | 'silent'; reason: string };

/** Lines of one member with none missing between them: a file, up to a restart or an unreadable line. */
export interface Segment {
  file: string;
  /** The file, and the prefix that tells its members apart if it has several. */
  source: string;
  events: LogEvent[];
  firstTime: number;
  lastTime: number;
  /** The file's name, until the member is known. */
  host: string;
}

/** `time` is in milliseconds, by the member's own clock until the clocks have been compared. */
export type LogEvent = Fact & { segment: Segment; line: number; time: number };

type Having<Event, Kind> = Event extends { kind: infer Kinds } ? (Kind extends Kinds ? Event : never) : never;
export type EventOf<Kind extends Fact['kind']> = Having<LogEvent, Kind>;

export function only<Kind extends Fact['kind']>(events: readonly LogEvent[], kind: Kind): EventOf<Kind>[] {
  return events.filter((event) => event.kind === kind) as EventOf<Kind>[];
}

/** The member that wrote a line, if the line says so. */
export const selfIn = (fact: Fact): string | undefined =>
  fact.kind === 'self' ? fact.self : fact.kind === 'answer' ? fact.status.self : undefined;

export const speaksOf = (fact: Fact, host: string | undefined): boolean => 'peer' in fact && fact.peer === host;
export const isShutdown = (fact: Fact): boolean => fact.kind === 'remark' && fact.means === 'shutdown';
export const isStartOrStop = (fact: Fact): boolean => fact.kind === 'start' || isShutdown(fact);

export const isNamed = ({ host, source }: Segment): boolean => host !== source;
export const hostOf = ({ segment }: LogEvent): string => segment.host;
