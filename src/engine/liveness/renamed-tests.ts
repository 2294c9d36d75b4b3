// The tests of liveness may name ids, but the graph of orbits has their answers in one state of each. So a trigger is
// made to count if it is true in any state of an orbit, and a goal only if it is true in all.

import type { Check, Liveness } from '../../spec/definition.js';
import { casesOf } from '../../spec/semantics/lasso.js';
import { groupBy } from '../../values/group-by.js';
import { ANSWERS, Orbits } from '../audit/orbits.js';
import { whyAsymmetric } from '../audit/proof.js';
import type { Searched } from './judge.js';
import { type Space, STATES_PER_PULSE } from './space.js';

/** Past this many renamed states, a search without symmetry is likely to be the cheaper way. */
const BUDGET = { least: 20_000, perOrbit: 0.5 };

class OverBudget extends Error {}

/** Returns those of the properties for which that was done. It is not if a test throws, or reads too much. */
export function coverRenamings(
  properties: readonly Liveness[],
  { graph, states, pulse }: Space,
  { model, store }: Searched,
): Liveness[] {
  if (properties.length === 0) return [];
  const why = whyAsymmetric(model.definition, model.layout);
  const { group } = model.layout;
  let budget = BUDGET.least + BUDGET.perOrbit * states.length;

  function bitOf(test: Check): { word: Int32Array; bit: number } {
    const place = graph.places[model.checks.indexOf(test)]!;
    return { word: graph.truths[place >> 5]!, bit: 1 << place };
  }

  /** Renaming a state only exchanges these tests' answers. `spreading` is the answer that one of them gives to all. */
  function join(tests: readonly Check[], spreading: boolean): void {
    const bits = tests.map(bitOf);
    for (let at = 0; bits.length > 1 && at < states.length; at++) {
      const state = states[at]!;
      if (at % STATES_PER_PULSE === 0) pulse();
      if (!bits.some(({ word, bit }) => ((word[state]! & bit) !== 0) === spreading)) continue;
      for (const { word, bit } of bits) word[state] = spreading ? word[state]! | bit : word[state]! & ~bit;
    }
  }

  function tryRenamings(test: Check, spreading: boolean): boolean {
    const { word, bit } = bitOf(test);
    const orbits = new Orbits(model, test, () => {
      if (--budget < 0) throw new OverBudget();
      pulse();
    });
    for (let at = 0; at < states.length; at++) {
      const state = states[at]!;
      const answers = orbits.answersOf(store.state(state, model.layout.words));
      if (answers & ANSWERS.throws) return false;
      if (answers & (spreading ? ANSWERS.true : ANSWERS.false))
        word[state] = spreading ? word[state]! | bit : word[state]! & ~bit;
      if (at % STATES_PER_PULSE > 0) continue;
      model.trimTrees();
      pulse();
    }
    return true;
  }

  return properties.filter((property) => {
    try {
      return (property.overIds ?? property.tests).every((whole, at, { length }) => {
        const testsOf = (cases: readonly Liveness[]): Check[] => cases.map((each) => each.tests[at]!);
        const isTrigger = at < length - 1;
        if (why(whole)) return testsOf(casesOf(property)).every((test) => tryRenamings(test, isTrigger));
        const alike = groupBy(casesOf(property), (each) => group.firsts[group.numberOf(each.id)] ?? each);
        for (const cases of alike.values()) join(testsOf(cases), isTrigger);
        return true;
      });
    } catch (error) {
      if (error instanceof OverBudget) return false;
      throw error;
    }
  });
}
