// The steps of the oracle's usual specs seldom commute. These mostly do, and bounds and step properties read some of them.
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { Commuting } from '../../src/engine/learning/commuting.js';
import { Pacer } from '../../src/engine/threads/pacer.js';
import { agreesWithOracle, withoutAudits } from '../support/agreement.js';

const field = fc.constantFrom('a', 'b', 'c', 'd');
const number = fc.integer({ min: 0, max: 2 });
const written = (template) => fc.tuple(field, field, number, number).map((parts) => template(...parts));

const action = fc.oneof(
  written((x) => `.when((s) => s.${x} < 2).do((s) => void s.${x}++)`),
  written((x, _, n) => `.do((s) => void (s.${x} = ${n}))`),
  written((x, y, n) => `.when((s) => s.${y} !== ${n}).do((s) => void (s.${x} = (s.${x} + 1) % 3))`),
  written((_, __, n) => `.do((s) => void s.set.add(${n % 2}))`),
);
const judge = fc.oneof(
  written((x, y, n, k) => `m.bound(NAME, (s) => s.${x} !== ${1 + n} || s.${y} === ${k})`),
  written((x, _, n) => `m.bound(NAME, (s) => s.${x} < 2 || !s.set.has(${n % 2}))`),
  written((x, y, n) => `m.everyStep(NAME, (s, t) => s.${x} !== ${n} || t.${y} - s.${y} < 2)`),
  written((x, y) => `m.everyStep(NAME, (s, t) => s.${x} + s.${y} < 3 || s.${x} !== t.${x})`),
);
const sources = fc
  .tuple(fc.array(action, { minLength: 4, maxLength: 6 }), fc.array(judge, { minLength: 1, maxLength: 2 }))
  .map(([actions, judges]) =>
    [
      'const m = model({ a: 0, b: 0, c: 0, d: 0, set: new Set() });',
      ...actions.map((each, at) => `m.action('a${at}')${each};`),
      ...judges.map((each, at) => `${each.replace('NAME', `'p${at}'`)};`),
      'return m;',
    ].join('\n'),
  );

function compared() {
  withoutAudits();
  const property = agreesWithOracle({ workers: 1, sources, varied: { continue: fc.boolean() } });
  return fc.assert(property, { numRuns: 80, seed: 1, endOnFailure: true });
}

it('leaving out steps changes no count, verdict or trace', compared);

it('nor does it while some functions are on the plain path', async () => {
  const plain = new WeakMap();
  let made = 0;
  vi.spyOn(Pacer.prototype, 'prefersPlain', 'get').mockImplementation(function () {
    return plain.get(this) ?? plain.set(this, made++ % 7 === 0).get(this);
  });
  await compared();
});

it('the comparison fails if the steps that bounds and step properties read are left out too', async () => {
  vi.spyOn(Commuting.prototype, 'makeVisible').mockReturnValue();
  await expect(compared()).rejects.toThrow(/Property failed/);
});
