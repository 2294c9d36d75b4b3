// Logs: chain replication (van Renesse and Schneider, OSDI 2004), with servers that fail.
import { byId, defineSpec, type Id, ids, model } from 'hustings';

interface State {
  chain: Id[];
  server: Record<Id, { log: { key: string; value: number }[]; acknowledged: number }>;
}

export default defineSpec('chain', { nodes: 4, writes: 4 }, (p) => {
  const nodes = ids('n', p.nodes);
  const m = model<State>({ chain: nodes, server: byId(nodes, () => ({ log: [], acknowledged: 0 })) });
  const link = (name: string) =>
    m
      .action(name)
      .for('i', (s) => s.chain.slice(0, -1))
      .let('me', (s, { i }) => s.server[i])
      .let('next', (s, { i }) => s.server[s.chain[s.chain.indexOf(i) + 1]!]);

  m.action('update')
    .when((s) => s.server[s.chain[0]!].log.length < p.writes)
    .for('key', ['x', 'y'])
    .for('value', [0, 1])
    .do((s, entry) => s.server[s.chain[0]!].log.push({ ...entry }));
  link('forward')
    .when((_, { me, next }) => next.log.length < me.log.length)
    .do((_, { me, next }) => next.log.push({ ...me.log[next.log.length]! }));
  m.action('reply').do((s) => {
    const tail = s.server[s.chain.at(-1)!];
    tail.acknowledged = tail.log.length;
  });
  link('acknowledge')
    .when((_, { me, next }) => me.acknowledged < next.acknowledged)
    .do((_, { me }) => me.acknowledged++);
  m.action('fail')
    .when((s) => s.chain.length > 1)
    .for('i', (s) => s.chain)
    .do((s, { i }) => {
      s.chain = s.chain.filter((j) => j !== i);
      s.server[i] = { log: [], acknowledged: 0 };
    });

  m.always('each log is a prefix of the one before', (s) =>
    s.chain.slice(1).every((i, at) =>
      s.server[i].log.every(({ key, value }, index) => {
        const entry = s.server[s.chain[at]!].log[index];
        return entry?.key === key && entry.value === value;
      }),
    ),
  );
  return m;
});
