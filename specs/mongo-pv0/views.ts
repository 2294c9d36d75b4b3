// What a member believes about the others. From TopologyCoordinatorImpl.
import type { Frozen, Id } from 'hustings';
import type { Context, State, View } from './state.js';

type S = Frozen<State>;

const CLOSE_SECONDS = 10;

export const optimeOf = (s: S, i: Id): number => s.node[i].log.at(-1) ?? 0;

export function views({ c, p, member, majority, isRanked, votesOf }: Context) {
  /** Whether it answers heartbeats, in `i`'s view. */
  const seesUp = (s: S, i: Id, j: Id): boolean => (p.staleViews ? s.node[i].view[j] !== null : c.canReach(s, i, j));
  const peersUp = (s: S, i: Id): Id[] => c.others(i).filter((j) => seesUp(s, i, j));
  /** Marking a peer down erases its optime. */
  const seenOptime = (s: S, i: Id, j: Id): number =>
    p.writes === 0 || !seesUp(s, i, j) ? 0 : p.staleViews ? s.node[i].view[j]!.optime : optimeOf(s, j);
  const seenElection = (s: S, i: Id, j: Id): number => (p.staleViews ? s.node[i].view[j]! : s.node[j]).electedAt;

  const latest = (s: S, i: Id): number => Math.max(optimeOf(s, i), ...c.others(i).map((j) => seenOptime(s, i, j)));
  const isClose = (s: S, i: Id, optime: number): boolean =>
    p.writes * p.secondsPerWrite <= CLOSE_SECONDS || (latest(s, i) - optime) * p.secondsPerWrite <= CLOSE_SECONDS;
  const seesMajority = (s: S, i: Id): boolean => votesOf([i, ...peersUp(s, i)]) >= majority;
  const primariesSeen = (s: S, i: Id): Id[] => peersUp(s, i).filter((j) => seenElection(s, i, j) > 0);
  const mayLead = (i: Id): boolean => !member[i].arbiter && (member[i].priority > 0 || p.bug === 'ignore-priority-0');

  /** _getMyUnelectableReason. A primary passes, and so does a member that is only asleep. */
  const isElectable = (s: S, i: Id): boolean =>
    mayLead(i) &&
    (s.node[i].lease ?? i) === i &&
    !c.isRunning(s, i, 'freeze') &&
    seesMajority(s, i) &&
    isClose(s, i, optimeOf(s, i));

  /** _getUnelectableReason: how `j` looks to `i`, leaving aside what `j` says of itself. */
  const looksElectable = (s: S, i: Id, j: Id): boolean =>
    mayLead(j) && seesUp(s, i, j) && seenElection(s, i, j) === 0 && isClose(s, i, seenOptime(s, i, j));

  /** _getHighestPriorityElectableIndex: the best member in `i`'s view, if its priority is above `j`'s. */
  function betterThan(s: S, i: Id, j: Id): Id | undefined {
    const claimsElectable = (k: Id): boolean => (p.staleViews ? s.node[i].view[k]!.electable : isElectable(s, k));
    return [i, ...c.others(i)]
      .filter((k) => member[k].priority > member[j].priority)
      .sort((a, b) => member[b].priority - member[a].priority)
      .find((k) => (k === i ? isElectable(s, i) : looksElectable(s, i, k) && claimsElectable(k)));
  }

  /** A heartbeat reply. The flag is read only when priorities differ, so otherwise it is held at true. */
  const replyOf = (s: S, j: Id): View => ({
    electedAt: s.node[j].electedAt,
    optime: optimeOf(s, j),
    electable: !isRanked || isElectable(s, j),
  });

  return {
    peersUp,
    seenOptime,
    seenElection,
    latest,
    seesMajority,
    primariesSeen,
    isElectable,
    looksElectable,
    betterThan,
    replyOf,
  };
}

export type Views = ReturnType<typeof views>;
