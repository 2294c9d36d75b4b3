// Liveness: Dijkstra's self-stabilising token ring (1974). One fault may set any counters that it likes, one by one.
import { defineSpec, type Frozen, model, range } from 'hustings';

interface State {
  counter: number[];
  faulty: boolean;
}

export default defineSpec('token-ring', { nodes: 7, live: true }, (p) => {
  const nodes = range(0, p.nodes - 1);
  const m = model<State>({ counter: nodes.map(() => 0), faulty: true });
  const hasToken = (s: Frozen<State>, i: number): boolean => (s.counter[i] === s.counter.at(i - 1)) === (i === 0);

  m.action('corrupt')
    .when((s) => s.faulty)
    .for('i', nodes)
    .do((s, { i }) => (s.counter[i] = (s.counter[i]! + 1) % p.nodes));
  m.action('recover')
    .fair('weak')
    .do((s) => (s.faulty = false));
  m.action('pass')
    .for('i', nodes)
    .fair('weak')
    .when((s, { i }) => !s.faulty && hasToken(s, i))
    .do((s, { i }) => (s.counter[i] = i === 0 ? (s.counter[0]! + 1) % p.nodes : s.counter[i - 1]!));

  m.always('somebody has a token', (s) => nodes.some((i) => hasToken(s, i)));
  if (p.live) m.alwaysEventually('the first node gets a token', (s) => hasToken(s, 0));
  return m;
});
