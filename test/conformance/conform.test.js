import fc from 'fast-check';
import { conform, transitionSystem } from 'hustings';
import { expect, it } from 'vitest';
import { keyOf } from '../../src/values/key.js';
import { naiveCheck } from '../support/oracle.js';
import { compile, specSources } from '../support/random-spec.js';
import { refusal, specOf } from '../support/specs.js';

const spec = specOf({ n: 0 }, (m) => {
  m.action('add')
    .for('by', [1, 2])
    .do((s, { by }) => (s.n = Math.min(s.n + by, 5)));
  m.action('reset').do((s) => (s.n = 0));
});
const driver = (changes) => ({
  start: () => ({ n: 0 }),
  project: (real) => real,
  ...changes,
  actions: {
    add: async (real, { by }) => (real.n = Math.min(real.n + by, 5)),
    reset: (real) => (real.n = 0),
    ...changes?.actions,
  },
});

it('passes code that keeps in step, and stops each copy that it started', async () => {
  let stopped = 0;
  const result = await conform(spec, driver({ stop: () => stopped++ }), { seed: 1, runs: 20, maxSteps: 10 });
  expect(result).toMatchObject({ verdict: 'no-departure-found', traces: 20, steps: 200 });
  expect(stopped).toBe(20);
});

it.each(['random', 'cover'])(
  'with %s traces, finds code that differs only where the spec does nothing',
  async (traces) => {
    const add = (real, { by }) => (real.n = real.n === 5 ? 6 : Math.min(real.n + by, 5));
    const { departure } = await conform(spec, driver({ actions: { add } }), { traces, seed: 1 });
    expect(departure).toMatchObject({ expected: { n: 5 }, actual: { n: 6 } });
    expect(departure.trace.steps.length).toBeLessThanOrEqual(6);
    expect(departure.trace.steps.map(({ action }) => action)).not.toContain('reset');
  },
);

it('counts a throw, and a wrong start, as departures', async () => {
  const reset = () => Promise.reject(new Error('no'));
  expect((await conform(spec, driver({ actions: { reset } }), { seed: 1 })).departure).toMatchObject({
    error: { message: 'no' },
    trace: { steps: [{ action: 'reset' }] },
  });
  expect((await conform(spec, driver({ start: () => ({ n: 1 }) }))).departure.trace.steps).toEqual([]);
});

it('on random specs, a cover takes every transition', async () => {
  await fc.assert(
    fc.asyncProperty(specSources, async (source) => {
      const random = compile(source.replace(/^m\.(always|sometimes|everyStep|noDeadlock|bound)\(.*$/gm, ''));
      fc.pre(naiveCheck(random, { symmetry: false, maxStates: 40 }) !== undefined);
      const { initial, successors } = transitionSystem(random);
      const edge = (from, { action, args, state }) => keyOf([from, action, args, state]);
      const states = new Map(initial.map((state) => [keyOf(state), state]));
      const wanted = new Set();
      for (const state of states.values()) {
        for (const step of successors(state))
          wanted.add(edge(state, step)) && states.set(keyOf(step.state), step.state);
      }
      const taken = new Set();
      const mirror = (real, _, step) => taken.add(edge(real.state, step)) && (real.state = step.state);
      const actions = Object.fromEntries([...source.matchAll(/m\.action\('(\w+)'/g)].map(([, name]) => [name, mirror]));
      const result = await conform(
        random,
        { start: (state) => ({ state }), actions, project: (real) => real.state },
        { traces: 'cover' },
      );
      expect(result.verdict).toBe('no-departure-found');
      expect(taken).toEqual(wanted);
    }),
    { numRuns: 15, seed: 1, endOnFailure: true },
  );
});

it.each([
  [{ actions: { reset: undefined } }, {}, /no call for "reset"/],
  [{ actions: { rest: () => {} } }, {}, /Did you mean "reset"/],
  [{ project: () => {} }, {}, /project\(\) returned nothing/],
  [{ project: () => ({ at: new Date() }) }, {}, /must return plain data, but at is/],
  [{}, { traces: 'cover', maxTransitions: 5 }, /over 5 transitions/],
  [{}, { trace: 'cover' }, /Did you mean "traces"/],
])('refuses the mistake %#', async (changes, options, message) => {
  expect((await refusal(conform(spec, driver(changes), options))).message).toMatch(message);
});
