// The story of each term.
import { groupBy } from '../../values/group-by.js';
import { type EventOf, hostOf, type LogEvent, only, type Reason, type Segment } from './facts.js';
import { type Outage, outagesOf } from './outages.js';
import type { Rounds } from './rounds.js';

export interface Candidacy {
  host: string;
  reason: Reason | 'handoff or step-up request, with no dry run' | null;
  /** The candidate is among them. */
  votes: string[];
  refusals: { host: string; reason: string }[];
  unanswered: string[];
}

export interface Election {
  term: number;
  winner: string | null;
  /** When the first candidate stood. */
  time: number;
  candidates: Candidacy[];
  /** Whether the winner's own log is missing, so that only others show it as primary. */
  isHearsay: boolean;
  writableAt: number | null;
  /** Until the winner became writable. */
  withoutPrimary: Outage | null;
}

/** The term, and the candidate, of an event in a real election. */
function ballotOf(event: LogEvent, rounds: Rounds): { term: number; candidate: string; event: LogEvent }[] {
  if (event.kind === 'answer')
    return event.request.dryRun ? [] : [{ term: event.request.term, candidate: rounds.candidateOf(event), event }];
  const isReal = event.kind === 'stand' || event.kind === 'won' || (event.kind === 'count' && !event.dryRun);
  return isReal ? [{ term: event.term, candidate: hostOf(event), event }] : [];
}

function candidacyOf(host: string, events: readonly LogEvent[], rounds: Rounds): Candidacy {
  const votes = new Map<string, { vote: string; reason: string }>([[host, { vote: 'yes', reason: '' }]]);
  let reason: Candidacy['reason'] = null;
  for (const event of events) {
    if (event.kind === 'stand')
      reason = event.skipsDryRun
        ? 'handoff or step-up request, with no dry run'
        : (rounds.of.get(event)!.reason ?? null);
    else if (event.kind === 'answer')
      votes.set(hostOf(event), { vote: event.granted ? 'yes' : 'no', reason: event.reason });
    else if (event.kind === 'count' && (event.vote !== 'silent' || !votes.has(event.peer)))
      votes.set(event.peer, event);
  }
  const those = (wanted: string): string[] =>
    [...votes.keys()].filter((voter) => votes.get(voter)!.vote === wanted).sort();
  const refusals = those('no').map((voter) => ({ host: voter, reason: votes.get(voter)!.reason }));
  return { host, reason, votes: those('yes'), refusals, unanswered: those('silent') };
}

/** Heartbeats, at their default interval, show a winner well within this. */
const NEWS_MILLISECONDS = 5000;

/**
 * By term: who was seen to become primary by a member in that term. Not every version logs a change of term, so either
 * a config must show that the term was won, or the member must just have voted for that one.
 */
function seenAsPrimary(events: readonly LogEvent[], rounds: Rounds): Map<number, { peer: string }[]> {
  const won = new Set(only(events, 'config').map(({ config }) => config.term));
  const terms = new Map<Segment, number>();
  const votes = new Map<Segment, EventOf<'answer'>>();
  const sightings = events.flatMap((event) => {
    const { segment, time } = event;
    const shown = event.kind === 'config' ? event.config.term : 'term' in event ? event.term : 0;
    const term = Math.max(shown, terms.get(segment) ?? 0);
    terms.set(segment, term);
    if (event.kind === 'answer' && event.granted && !event.request.dryRun) votes.set(segment, event);
    if (event.kind !== 'peer' || event.state !== 'PRIMARY') return [];
    const vote = votes.get(segment);
    const hasJustVoted =
      vote?.term === term && rounds.candidateOf(vote) === event.peer && time - vote.time < NEWS_MILLISECONDS;
    return won.has(term) || hasJustVoted ? [{ term, peer: event.peer }] : [];
  });
  return groupBy(sightings, ({ term }) => term);
}

/** In order of term. A term with two winners is there twice. */
export function electionsOf(events: readonly LogEvent[], rounds: Rounds): Election[] {
  const sightings = seenAsPrimary(events, rounds);
  const outages = outagesOf(events, rounds);
  const terms = groupBy(
    events.flatMap((event) => ballotOf(event, rounds)),
    ({ term }) => term,
  );
  return [...terms]
    .sort(([a], [b]) => a - b)
    .flatMap(([term, ballots]): Election[] => {
      const byCandidate = [...groupBy(ballots, ({ candidate }) => candidate)];
      const candidates = byCandidate.map(([host, own]) =>
        candidacyOf(
          host,
          own.map(({ event }) => event),
          rounds,
        ),
      );
      const common = { term, time: ballots[0]!.event.time, candidates, writableAt: null, withoutPrimary: null };
      const wins = byCandidate.flatMap(([, own]) => own.find(({ event }) => event.kind === 'won')?.event ?? []);
      if (wins.length > 0)
        return wins.map((win) => ({
          ...common,
          winner: hostOf(win),
          isHearsay: false,
          ...outages.get(win as EventOf<'won'>),
        }));
      const hasLost = (host: string): boolean =>
        ballots.some(({ candidate, event }) => candidate === host && rounds.of.get(event)?.end?.kind === 'lost');
      const heard = sightings
        .get(term)
        ?.find(({ peer }) => candidates.some(({ host }) => host === peer) && !hasLost(peer));
      return [{ ...common, winner: heard?.peer ?? null, isHearsay: heard !== undefined }];
    });
}

/** What a member did between elections, if it is worth telling. */
export function incidentOf(event: LogEvent, rounds: Rounds): string | undefined {
  if (event.kind === 'remark') return event.text;
  if (event.kind === 'start') return 'starts';
  if (event.kind === 'state' && event.to === 'ROLLBACK') return 'rolls back';
  if (event.kind === 'state' && event.to === 'REMOVED') return 'is removed from the set';
  if (event.kind === 'config' && event.byCommand && event.config.version! > 1)
    return `sets config version ${event.config.version}`;
  const round = rounds.of.get(event);
  if (event.kind !== 'lost' || !round?.dryRun) return undefined;
  const against = round.counts.filter(({ vote }) => vote !== 'yes');
  const reasons = against.map(({ peer, vote, reason }) =>
    vote === 'no' ? `${peer} refuses: ${briefly(reason)}` : `${peer} does not answer`,
  );
  return `loses a dry run${reasons.length > 0 ? ` (${reasons.sort().join('; ')})` : ''}`;
}

/** The first sentence. The rest is optimes. */
export const briefly = (reason: string): string => reason.split('. ')[0]!;
