import { type Cluster, type Frozen, type Id, ValueSet } from 'hustings';
import type { Raft, State } from './state.js';

/**
 * Not a step of Raft. Terms are only compared and raised, so lowering them all by one changes no behaviour, and lets
 * an endless run of elections close into a loop. Returns whether it is due.
 */
export function declareRenumbering(
  { m }: Cluster<Raft>,
  nodes: readonly Id[],
  isQuiet: (s: Frozen<State>) => boolean,
): (s: Frozen<State>) => boolean {
  const isDue = (s: Frozen<State>): boolean => nodes.every((i) => s.node[i].term > 1);
  const lowered = <T extends { term: number }>(set: ValueSet<T>): ValueSet<T> =>
    new ValueSet(set.filter(({ term }) => term > 1).map((each) => ({ ...(each as T), term: each.term - 1 })));
  m.action('renumber terms')
    .fair('weak')
    .when((s) => isDue(s) && isQuiet(s))
    .do((s) => {
      for (const i of nodes) s.node[i].term--;
      s.net = lowered(s.net);
      s.history.won = lowered(s.history.won);
      s.history.votes = lowered(s.history.votes);
    });
  return isDue;
}
