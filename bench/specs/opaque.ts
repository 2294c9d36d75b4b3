// The worst shape for the engine: one wide value that every function reads, and that never repeats. Nothing learned is used twice.
import { defineSpec, model, range } from 'hustings';

export default defineSpec('opaque', { length: 8 }, (p) => {
  const m = model({ log: [] as { author: number; clock: Record<string, number> }[] });
  m.action('append')
    .when((s) => s.log.length < p.length)
    .for('author', () => range(0, 3))
    .do((s, { author }) => s.log.push({ author, clock: { ...s.log.at(-1)?.clock, [author]: s.log.length } }));
  m.always('clocks grow', (s) => s.log.every(({ author, clock }, at) => clock[author] === at));
  return m;
});
