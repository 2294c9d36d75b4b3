// Pulled replication and the commit point. From the replication README, RaftMongo.tla and updateLastCommittedOpTime.
import type { Id } from 'hustings';
import { startsWith } from '../shared/common.js';
import { type Context, compareOptimes, type Optime, optimeOf, type State } from './state.js';
import { meetTerm } from './terms.js';

const timeOf = (entry: Optime): number => entry.time;

// The commit point is the highest optime that a write majority has reached, if that is in the primary's own term. It
// stops moving once the primary has met a higher term.
function advanceCommitPoint({ p, nodes, setOf }: Context, s: State, i: Id): void {
  const { writeMajority, votesOf } = setOf(s, i);
  const me = s.node[i];
  if (me.pendingTerm !== null && p.bug !== 'stale-commit') return;
  const hasReached = (j: Id, entry: Optime): boolean =>
    j === i || (me.progress[j] !== undefined && compareOptimes(me.progress[j], entry) >= 0);
  const at = me.log.findLastIndex(
    (entry) => entry.term === me.term && votesOf(nodes.filter((j) => hasReached(j, entry))) >= writeMajority,
  );
  if (at < 0) return;
  me.commitPoint = { ...me.log[at]! };
  for (const entry of me.log.slice(0, at + 1)) s.history.committed.add({ entry, term: me.term });
}

/** Primary `i` learns how far `j` is. Non-voters and arbiters do not count, nor do optimes from before its term. */
export function noteProgress(context: Context, s: State, i: Id, j: Id): void {
  const { votes, arbiter } = context.setOf(s, i).member[j];
  const [me, optime] = [s.node[i], optimeOf(s.node[j])];
  if (votes === 0 || arbiter || optime.term < me.term) return;
  if (me.progress[j] === undefined || compareOptimes(optime, me.progress[j]) > 0) me.progress[j] = { ...optime };
  advanceCommitPoint(context, s, i);
}

export function declareReplication(context: Context): void {
  const { c, p, member } = context;

  c.step('write')
    .when((s, { me }) => me.role === 'primary' && me.pendingTerm === null && s.history.writes < p.writes)
    .do((s, { i, me }) => {
      me.log.push({ term: me.term, time: ++s.history.writes });
      advanceCommitPoint(context, s, i);
    });

  // A source must be ahead in term and then timestamp, but may be in any term itself: the fetch may have been sent
  // before the fetcher's last vote. A new primary catches up in the same way, until its first write.
  c.exchange('fetch')
    .fair('weak')
    .when(
      (_, { i, j, me }) =>
        !member[i].arbiter &&
        !member[j].arbiter &&
        (me.role === 'secondary' || (me.role === 'primary' && optimeOf(me).term < me.term)),
    )
    .when(
      (_, { me, peer }) =>
        (p.bug === 'sync-by-time'
          ? optimeOf(peer).time - optimeOf(me).time
          : compareOptimes(optimeOf(peer), optimeOf(me))) > 0,
    )
    .when(
      (_, { me, peer }) => me.role === 'secondary' || (peer.term <= me.term && startsWith(peer.log, me.log, timeOf)),
    )
    .do((s, { i, me, peer }) => {
      meetTerm(context, s, i, peer.term);
      if (startsWith(peer.log, me.log, timeOf)) me.log.push({ ...peer.log[me.log.length]! });
      else {
        // Its last entry is not in the source's log, so it goes back to the common point.
        while (!startsWith(peer.log, me.log, timeOf)) me.log.pop();
        s.history.rolledBack = true;
      }
    });

  // replSetUpdatePosition. Pulling does not check the source's term, so the report must carry the reporter's.
  c.exchange('hear progress')
    .fair('weak')
    .when((_, { j, me, peer }) => me.role === 'primary' && peer.role === 'secondary' && !member[j].arbiter)
    .do((s, { i, j, peer }) => {
      if (p.bug !== 'termless-progress') meetTerm(context, s, i, peer.term);
      noteProgress(context, s, i, j);
    });
}
