// When elections may start. Safety needs no assumption. Liveness does: with none, timeouts could cut every round short.
import { type Cluster, type ClusterState, type Frozen, type Id, type Protocol, subsets } from 'hustings';

export const TIMING_HELP = {
  about: 'when elections start. Any choice but the first adds liveness, and has each round outlast its messages',
  choices: {
    any: 'at any moment, even beside a healthy leader',
    equal: 'timeouts are not random, so all who may stand do so together',
    random: 'any of them stand together, and in a situation that keeps recurring each such group gets its turn',
    apart: 'one at a time, and each gets its turn',
  },
};

interface Standing<T extends Protocol> {
  mayStand(s: Frozen<ClusterState<T>>, i: Id): boolean;
  stand(s: ClusterState<T>, i: Id): void;
  /** Whether no election is under way. */
  isQuiet(s: Frozen<ClusterState<T>>): boolean;
}

export function declareStanding<T extends Protocol>(
  c: Cluster<T>,
  name: string,
  nodes: readonly Id[],
  timing: string,
  { mayStand, stand, isQuiet }: Standing<T>,
): void {
  if (timing === 'any' || timing === 'apart') {
    c.step(name)
      .fair('strong')
      .when((s, { i }) => mayStand(s, i) && (timing === 'any' || isQuiet(s)))
      .do((s, { i }) => stand(s, i));
    return;
  }
  const ready = (s: Frozen<ClusterState<T>>): Id[] => nodes.filter((i) => c.isUp(s, i) && mayStand(s, i));
  const together = c.m.action(`${name} together`).when((s) => isQuiet(s));
  const standAll = (s: ClusterState<T>, who: Iterable<Id>): void => {
    for (const i of who) stand(s, i);
  };
  if (timing === 'equal') {
    together
      .fair('strong')
      .for('who', (s) => [new Set(ready(s))].filter(({ size }) => size > 0))
      .do((s, { who }) => standAll(s, who as Set<Id>));
    return;
  }
  // Being fair in each state is what makes this stand for "with probability 1".
  together
    .for('from', (s) => [s])
    .for('who', (s) => subsets(ready(s)).filter(({ size }) => size > 0))
    .fair('strong')
    .do((s, { who }) => standAll(s, who as Set<Id>));
}
