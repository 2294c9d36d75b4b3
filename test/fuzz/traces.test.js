import fc from 'fast-check';
import { equal, transitionSystem } from 'hustings';
import { traces } from 'hustings/fast-check';
import { expect, it } from 'vitest';
import election from '../fixtures/specs/election.ts';
import { specOf } from '../support/specs.js';

const { initial, successors } = transitionSystem(election);
const isBehaviour = (trace) =>
  equal(trace.initial, initial[0]) &&
  trace.steps.every((step, at) =>
    successors(trace.steps[at - 1]?.state ?? trace.initial).some((each) => equal(each, step)),
  );
const hasLeader = ({ state }) => Object.values(state.server).some(({ role }) => role === 'leader');

it('generates behaviours, and shrinks a failing one through behaviours to a shortest', () => {
  const property = fc.property(traces(election, { maxSteps: 20 }), (trace) => {
    fc.pre(isBehaviour(trace));
    return !trace.steps.some(hasLeader);
  });
  const { counterexample, counterexamplePath, numSkips } = fc.check(property, { seed: 1 });
  expect(numSkips).toBe(0);
  expect(counterexample[0].steps.map(({ action }) => action)).toEqual(['timeout', 'receive request', 'receive vote']);
  expect(fc.check(property, { seed: 1, path: counterexamplePath }).counterexample).toEqual(counterexample);
});

it('gives two different traces when it is drawn twice', () => {
  const pairs = fc.sample(fc.tuple(traces(election), traces(election)), { seed: 1, numRuns: 10 });
  expect(pairs.filter(([one, other]) => equal(one, other))).toEqual([]);
});

it('stays within the bounds', () => {
  const spec = specOf({ n: 0 }, (m) => {
    m.action('add')
      .for('by', [1, 5])
      .do((s, { by }) => (s.n += by));
    m.bound('small', (s) => s.n <= 6);
  });
  expect(new Set(fc.sample(traces(spec), { seed: 1, numRuns: 20 }).map(({ steps }) => steps.at(-1).state.n))).toEqual(
    new Set([6]),
  );
});
