import 'hustings/vitest';
import { expect, it } from 'vitest';
import { hustings } from './support/cli.js';
import { specOf } from './support/specs.js';

const counter = (limit, test = (s) => s.n < 3) =>
  specOf({ n: 0 }, (m) => {
    m.action('count')
      .when((s) => s.n < limit)
      .do((s) => s.n++);
    m.always('small', test);
    m.always('not negative', (s) => s.n >= 0);
  });
const endless = counter(Infinity, () => true);

it('passes what it should', async () => {
  await expect(counter(2)).toHold();
  await expect(counter(2)).toSurviveFuzzing({ runs: 10 });
  await expect(counter(3)).toViolate('small');
  await expect(counter(3)).not.toHold();
  await expect(counter(3)).not.toViolate('not negative');
});

it.each([
  ['with the trace', () => expect(counter(3)).toHold(), /Expected the spec to hold\..*3\. count\s+n\s+2 → 3/s],
  ['a fuzzed spec, with its seed', () => expect(counter(3)).toSurviveFuzzing({ seed: 7 }), /3\. count.*Seed\s+7/s],
  [
    'if another property is the one violated',
    () => expect(counter(3)).toViolate('not negative'),
    /not negative: holds/,
  ],
  ['on a misspelt property', () => expect(counter(3)).toViolate('smal'), /Did you mean "small"/],
  ['on an incomplete search', () => expect(endless).toHold({ maxStates: 9 }), /incomplete/],
  ['on one that is negated', () => expect(endless).not.toHold({ maxStates: 9 }), /incomplete/],
  ['on one that looks for a violation', () => expect(endless).not.toViolate('small', { maxStates: 9 }), /incomplete/],
  [
    'with the way to an error',
    () => expect(counter(3, (s) => s.n < 1 || s.no.such)).toHold(),
    /1\. count.*threw TypeError/s,
  ],
  [
    'with the step and the difference at which code departs',
    () =>
      expect(counter(2)).toBeImplementedBy({
        start: () => ({ n: 0 }),
        actions: { count: (real) => (real.n = 1) },
        project: (real) => real,
      }),
    /at step 2:\s+n\s+the spec has 2, and the code has 1/,
  ],
])('fails %s', async (_, assert, message) => {
  await expect(assert()).rejects.toThrow(message);
});

it('a check loads neither vitest nor the other large libraries', () => {
  const hook = `export const resolve = (name, context, next) => { if (/^(vitest|fast-check|zod)/.test(name)) throw Error(name); return next(name, context); }`;
  const register = `import { register } from 'node:module'; register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)})`;
  const node = ['--import', `data:text/javascript,${encodeURIComponent(register)}`];
  expect(hustings(['check', 'raft', '-p', 'maxTerm=1'], { node }).status).toBe(0);
  expect(hustings(['fuzz', 'raft'], { node }).stderr).toContain('fast-check');
});
