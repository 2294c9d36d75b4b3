import { attemptsFrom } from '../../spec/semantics/assertions.js';
import { AHEAD, actionThrew, findingOf } from '../formats/findings.js';
import type { Packed } from '../formats/packed.js';
import type { LearnedModel } from '../learning/learned-model.js';
import { unpack } from '../packing/codec.js';

/** The trees say only that an action throws in a state. The plain semantics tells a failed assertion from an error. */
export function throwsIn(model: LearnedModel, state: Packed): { findings: number[]; stepsTaken: number } {
  const { checks, definition, layout } = model;
  let threw = false;
  const steps = [...attemptsFrom(definition.actions, unpack(layout, state), () => (threw = true))];
  const findings = steps.some(({ failure }) => failure) ? [findingOf(checks.length, AHEAD)] : [];
  // With no failed assertion, something else should have been thrown.
  if (threw || findings.length === 0) findings.push(actionThrew(checks.length));
  return { findings, stepsTaken: steps.length };
}
