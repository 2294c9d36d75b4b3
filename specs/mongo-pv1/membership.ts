// Initial sync and unforced reconfiguration. From the replication README and doReplSetReconfig.
import type { Frozen, Id } from 'hustings';
import { NON_VOTER, type ReplicaSet, replicaSetOf } from '../shared/members.js';
import type { Params } from './params.js';
import { type Config, type Context, compareConfigs, type State } from './state.js';
import { enter } from './terms.js';

type S = Frozen<State>;

export const startsInSync = (p: Params): boolean => p.initialSync || p.reconfig === 'add';

/** The members as each config in turn has them. A member that is newlyAdded counts no more than one that is absent. */
export function plannedSets({ reconfig }: Params, set: ReplicaSet): ReplicaSet[] {
  if (reconfig === 'none') return [set];
  const without = replicaSetOf(set.nodes, { ...set.member, [set.nodes[0]!]: NON_VOTER });
  if (set.nodes.every((i) => without.member[i].priority === 0))
    throw new Error('a reconfig needs a member, other than the first, with a priority above 0.');
  return reconfig === 'add' ? [without, without, set] : [set, without];
}

/** A new config cancels an election. */
export function install(context: Context, s: State, i: Id, config: Config): void {
  s.node[i].config = { ...config };
  if (s.node[i].role !== 'primary') enter(context, s, i, 'secondary');
}

export function declareMembership(context: Context, sets: readonly ReplicaSet[]): void {
  const { c, p, nodes, setOf } = context;
  const first = nodes[0]!;
  if (startsInSync(p)) {
    c.step('finish initial sync')
      .fair('weak')
      .when((_, { me }) => me.syncing === true)
      .do((_, { me }) => (me.syncing = undefined));
  }
  if (p.reconfig === 'none') return;

  c.exchange('fetch config')
    .fair('weak')
    .when((_, { me, peer }) => me.role !== 'primary' && compareConfigs(peer.config!, me.config!) > 0)
    .do((s, { i, peer }) => install(context, s, i, peer.config!));

  // This makes its config newer than any that an earlier primary left unfinished.
  c.step('raise config term')
    .fair('weak')
    .when((_, { me }) => me.role === 'primary' && me.config!.term < me.term)
    .do((_, { me }) => (me.config!.term = me.term));

  /** A majority has the present config, in the primary's term, and holds all that was committed under earlier ones. */
  function isCommitted(s: S, i: Id): boolean {
    const { votesOf, majority, writeMajority } = setOf(s, i);
    const me = s.node[i];
    const followers = nodes.filter(
      (j) => c.canReach(s, i, j) && s.node[j].term === me.term && compareConfigs(s.node[j].config!, me.config!) === 0,
    );
    if (me.config!.term !== me.term || votesOf(followers) < majority) return false;
    if (p.writes === 0) return true;
    const holders = followers.filter((j) => s.node[j].log.some(({ time }) => time === me.commitPoint?.time));
    return votesOf(holders) >= writeMajority;
  }

  // The primary drops newlyAdded by itself, once the member has finished its initial sync.
  c.step('replSetReconfig')
    .when((_, { i, me }) => me.role === 'primary' && i !== first && me.config!.set < sets.length - 1)
    .when((s, { i, me }) => isCommitted(s, i) && !(me.config!.set === 1 && s.node[first].syncing))
    .do((s, { i, me }) =>
      install(context, s, i, { set: me.config!.set + 1, version: me.config!.version + 1, term: me.term }),
    );
}
