// From processHeartbeatResponse and checkMemberTimeouts.
import type { Id } from 'hustings';
import { reachesMajority } from './election.js';
import { noteProgress } from './replication.js';
import { type Context, compareOptimes, optimeOf, type State } from './state.js';
import { meetTerm, rearm, stepDown } from './terms.js';

export function declareHeartbeats(context: Context): void {
  const { c, p, nodes, member, isRanked } = context;
  /** Only an arbiter's vote and a takeover depend on who is seen as primary. */
  const tracksPrimary = (i: Id): boolean =>
    member[i].arbiter || (member[i].priority > 0 && (isRanked || p.writes > 0 || p.bug === 'equal-takeover'));

  // A reply carries the term, and a request does not.
  function poll(s: State, i: Id, j: Id): void {
    const [me, peer] = [s.node[i], s.node[j]];
    meetTerm(context, s, i, peer.term);
    if (me.role === 'primary') return noteProgress(context, s, i, j);
    if (peer.role === 'primary' && peer.term === me.term) rearm(context, s, i);
    if (member[i].arbiter && peer.commitPoint && compareOptimes(peer.commitPoint, optimeOf(me)) > 0)
      me.commitPoint = { ...peer.commitPoint };
    if (!tracksPrimary(i)) return;
    // Of two primaries it takes the one with the higher term.
    if (peer.role === 'primary' && (me.primary === null || peer.term === me.term)) me.primary = j;
    else if (peer.role !== 'primary' && me.primary === j) me.primary = null;
  }

  if (p.tick === 0)
    c.exchange('heartbeat')
      .fair('weak')
      .do((s, { i, j }) => poll(s, i, j));
  else {
    for (const timer of ['first heartbeat', 'heartbeat'] as const) {
      c.timeout(timer).do((s, { i }) => {
        for (const j of c.others(i)) if (c.canReach(s, i, j)) poll(s, i, j);
        c.start(s, i, 'heartbeat');
      });
    }
  }

  if (nodes.some(tracksPrimary)) {
    c.step('mark primary down')
      .fair('weak')
      .when((s, { i, me }) => me.primary !== null && !c.canReach(s, i, me.primary))
      .do((_, { me }) => (me.primary = null));
  }

  if (p.writes > 0) {
    c.step('finish stepping down')
      .fair('weak')
      .when((_, { me }) => me.pendingTerm !== null)
      .do((s, { i }) => stepDown(context, s, i));
  }

  // Members that are silent for an election timeout leave it without a majority.
  c.step('lose majority')
    .fair('weak')
    .when((s, { i, me }) => me.role === 'primary' && !reachesMajority(context, s, i))
    .do((s, { i }) => stepDown(context, s, i));
}
