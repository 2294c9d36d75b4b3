// Properties of any protocol that has terms.
import type { Id, ReadonlyValueSet } from 'hustings';

/** Judged from every win so far, since the first winner may be gone before the second appears. */
export function hasOneWinnerPerTerm(won: ReadonlyValueSet<{ readonly term: number; readonly leader: Id }>): boolean {
  return !won.some((one) => won.some((other) => other.term === one.term && other.leader !== one.leader));
}

/** Whether `voters` can all vote among this many candidates with none of them reaching `majority`. */
export function canSplit(candidates: number, voters: number, majority: number): boolean {
  return candidates > 1 && Math.min(candidates, voters) * (majority - 1) >= voters;
}

/** Whether everyone has voted, and no candidate has a majority. */
export function isSplit(votes: readonly (Id | null)[], majority: number): boolean {
  return (
    votes.every((vote) => vote !== null && votes.filter((other) => other === vote).length < majority) &&
    new Set(votes).size > 1
  );
}
