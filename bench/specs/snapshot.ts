// A Map of records that grows and shrinks: snapshot isolation (Berenson et al., SIGMOD 1995), where the first to commit wins.
import { defineSpec, type Id, ids, model } from 'hustings';

type Key = Id<'k'>;
interface State {
  store: Map<Key, { version: number }>;
  open: Map<Id<'t'>, { snapshot: Map<Key, number>; writes: Set<Key> }>;
}

export default defineSpec('snapshot', { transactions: 3, keys: 2, versions: 3 }, (p) => {
  const keys = ids('k', p.keys);
  const m = model<State>({ store: new Map(keys.map((key) => [key, { version: 0 }])), open: new Map() });
  const each = (name: string) =>
    m
      .action(name)
      .for('t', (s) => s.open.keys())
      .let('mine', (s, { t }) => s.open.get(t)!);
  m.bound('versions', (s) => keys.every((key) => s.store.get(key)!.version <= p.versions));

  m.action('begin')
    .for('t', ids('t', p.transactions))
    .when((s, { t }) => !s.open.has(t))
    .do((s, { t }) =>
      s.open.set(t, { snapshot: new Map(keys.map((key) => [key, s.store.get(key)!.version])), writes: new Set() }),
    );
  each('write')
    .for('key', keys)
    .do((_, { mine, key }) => mine.writes.add(key));
  each('commit')
    .when((s, { mine }) => [...mine.writes].every((key) => s.store.get(key)!.version === mine.snapshot.get(key)))
    .do((s, { t, mine }) => {
      for (const key of mine.writes) s.store.get(key)!.version++;
      s.open.delete(t);
    });
  each('abort').do((s, { t }) => s.open.delete(t));

  m.always('no snapshot is from the future', (s) =>
    [...s.open.values()].every(({ snapshot }) => keys.every((key) => snapshot.get(key)! <= s.store.get(key)!.version)),
  );
  return m;
});
