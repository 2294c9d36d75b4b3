// The worst shape for the engine: many cheap guards, all on one value that never repeats. Nothing learned is used twice.
import { defineSpec, model, range } from 'hustings';

export default defineSpec('odometer', { length: 40_000, guards: 50 }, (p) => {
  const m = model({ n: 0 });
  m.action('count')
    .for('turn', range(0, p.guards - 1))
    .when((s, { turn }) => s.n % p.guards === turn && s.n < p.length)
    .do((s) => s.n++);
  m.always('it never overflows', (s) => s.n <= p.length);
  return m;
});
