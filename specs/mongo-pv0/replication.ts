// Writes and rollback. An optime is a timestamp alone, and a later write has a higher one.
import { startsWith } from '../shared/common.js';
import type { Context } from './state.js';
import { optimeOf } from './views.js';

export function declareReplication({ c, p, nodes, member, writeMajority, votesOf }: Context): void {
  c.step('write')
    .when((s, { me }) => s.history.writes < p.writes && (me.role === 'primary' || p.bug === 'secondary-writes'))
    .do((s, { me }) => me.log.push(++s.history.writes));

  // A member syncs from any that has a higher optime. If their histories differ, it first undoes its own entries.
  c.exchange('sync')
    .fair('weak')
    .when((s, { i, j, me }) => me.role === 'secondary' && !member[i].arbiter && optimeOf(s, j) > optimeOf(s, i))
    .do((s, { me, peer }) => {
      if (startsWith(peer.log, me.log)) me.log.push(peer.log[me.log.length]!);
      else {
        while (!startsWith(peer.log, me.log)) me.log.pop();
        s.history.rolledBack = true;
      }
    });

  // w: "majority". It counts only members that hold the entry at this moment, which is the best case for safety.
  c.step('acknowledge')
    .when((_, { me }) => me.role === 'primary')
    .for('write', (_, { me }) => me.log)
    .when((s, { write }) => !s.history.acknowledged.has(write))
    .when(
      (s, { i, write }) =>
        votesOf(nodes.filter((j) => c.canReach(s, i, j) && s.node[j].log.includes(write))) >= writeMajority,
    )
    .do((s, { write }) => s.history.acknowledged.set(write, s.history.wins));
}
