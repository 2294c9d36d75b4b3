import fc from 'fast-check';
import { defineSpec, equal, fuzz, model, transitionSystem } from 'hustings';
import { describe, expect, it } from 'vitest';
import election from '../fixtures/specs/election.ts';
import { naiveCheck } from '../support/oracle.js';
import { compile, specSources } from '../support/random-spec.js';
import { actionsOf, refusal, specOf } from '../support/specs.js';

const AMNESIA = { nodes: 5, maxTerm: 3, amnesia: true };
const withoutStats = ({ stats, ...rest }) => rest;
const counter = (declare) =>
  specOf({ n: 0 }, (m) => {
    m.action('add')
      .for('by', [1, 2])
      .do((s, { by }) => (s.n += by));
    declare(m);
  });

it.each([1, 3, 6, 12])(
  'finds two leaders among five nodes, shrinks it, and does the same again, with seed %i',
  async (seed) => {
    const result = await fuzz(election, { params: AMNESIA, seed });
    expect(result.verdict).toBe('violated');
    expect(result.properties[0].trace.steps.length).toBeLessThanOrEqual(14);
    expect(withoutStats(await fuzz(election, { params: AMNESIA, seed }))).toEqual(withoutStats(result));
  },
);

it('on random specs, reports only real traces to real violations, and misses few', async () => {
  const tally = { violating: 0, found: 0 };
  await fc.assert(
    fc.asyncProperty(specSources, async (source) => {
      const spec = compile(source);
      const truth = naiveCheck(spec, { symmetry: false, maxStates: 200 });
      fc.pre(truth !== undefined);
      const result = await fuzz(spec, { seed: 1, runs: 100, maxSteps: 20 });
      const shortest = truth.properties.find(({ verdict, trace }) => verdict === 'violated' && trace)?.trace;
      const trace = result.properties.find(({ verdict }) => verdict === 'violated')?.trace;
      tally.violating += Number(shortest !== undefined);
      tally.found += Number(trace !== undefined);
      if (!shortest) expect(result.states).toBeLessThanOrEqual(truth.states);
      if (!trace) return;
      expect(trace.steps.length).toBeGreaterThanOrEqual(shortest.steps.length);
      const { successors } = transitionSystem(spec);
      for (const [at, step] of trace.steps.entries())
        expect(successors(trace.steps[at - 1]?.state ?? trace.initial).some((each) => equal(each, step))).toBe(true);
    }),
    { numRuns: 80, seed: 3, endOnFailure: true },
  );
  expect(tally.violating).toBeGreaterThan(8);
  expect(tally.found).toBeGreaterThan(0.9 * tally.violating);
});

it('reports what it reached, and never says that anything holds', async () => {
  const spec = counter((m) => {
    m.action('never')
      .when(() => false)
      .do(() => {});
    m.bound('small', (s) => s.n <= 4);
    m.always('positive', (s) => s.n >= 0);
    m.sometimes('four', (s) => s.n === 4);
    m.sometimes('ten', (s) => s.n === 10);
    m.eventually('moves', (s) => s.n > 0);
  });
  const result = await fuzz(spec, { seed: 1, runs: 50 });
  expect(result).toMatchObject({ verdict: 'no-violation-found', runs: 50, states: 5, depth: 4 });
  expect(result.actions).toEqual([
    { name: 'add', fired: result.steps },
    { name: 'never', fired: 0 },
  ]);
  expect(result.properties.map(({ reached }) => reached)).toEqual([undefined, 50, 0, undefined]);
  expect(result.bounds[0].cut).toBeGreaterThan(50);
  expect(JSON.stringify(result)).not.toContain('holds');
});

it.each([
  ['a step property', (m) => m.everyStep('slow', (a, b) => a.n < 2 || b.n === a.n + 1), ['add', 'add']],
  [
    'an invariant, one step outside the bounds',
    (m) => [m.bound('small', (s) => s.n < 2), m.always('not two', (s) => s.n !== 2)],
    ['add'],
  ],
])('finds a violation of %s', async (_, declare, actions) => {
  expect(actionsOf((await fuzz(counter(declare), { seed: 1 })).properties[0])).toEqual(actions);
});

it('finds a deadlock, and takes either of two equal elements', async () => {
  const spec = specOf({ slots: [{ on: false }, { on: false }] }, (m) => {
    m.action('light')
      .when((s) => s.slots.every(({ on }) => !on))
      .for('slot', (s) => s.slots)
      .do((_, { slot }) => (slot.on = true));
    m.noDeadlock((s) => s.slots[0].on);
  });
  expect((await fuzz(spec, { seed: 1 })).properties[0].trace.steps[0].state.slots).toEqual([
    { on: false },
    { on: true },
  ]);
});

it('refuses a spec that throws, with a shrunk trace', async () => {
  const error = await refusal(
    fuzz(
      counter((m) => m.always('reads', (s) => s.n < 2 || s.no.such)),
      { seed: 1 },
    ),
  );
  expect(error.message).toMatch(/Property "reads" threw/);
  expect(error.trace.steps).toHaveLength(1);
});

it('refuses a spec that has only liveness properties', async () => {
  expect((await refusal(fuzz(counter((m) => m.eventually('moves', (s) => s.n > 0))))).message).toMatch(/Use check/);
});

it('draws parameters from arbitraries, and reports those that failed', async () => {
  const spec = defineSpec('sized', { size: 1, step: 1 }, (p) => {
    const m = model({ n: 0 });
    m.action('add')
      .when((s) => s.n < p.size)
      .do((s) => (s.n += p.step));
    m.always('below seven', (s) => s.n < 7);
    return m;
  });
  const upTo = (max) => fuzz(spec, { seed: 1, runs: 200, params: { size: fc.integer({ min: 1, max }) } });
  expect(await upTo(6)).toMatchObject({ verdict: 'no-violation-found', params: { step: 1 }, depth: 6 });
  expect(await upTo(500)).toMatchObject({ verdict: 'violated', params: { size: 7, step: 1 } });
});

describe('a time limit', () => {
  const spec = counter(() => {});
  it('is the budget, if no number of runs was asked for', async () => {
    expect(await fuzz(spec, { maxTime: 0.5 })).toMatchObject({ verdict: 'no-violation-found' });
  });
  it('makes the result incomplete if it cuts the runs short', async () => {
    expect(await fuzz(spec, { maxTime: 0.2, runs: 1e9 })).toMatchObject({
      verdict: 'incomplete',
      stopped: { reason: 'time' },
    });
  });
});
