// Runs a failing walk again in the plain semantics, so that a counterexample never rests on cached results.

import type { Check, Definition } from '../../spec/definition.js';
import { SpecError } from '../../spec/errors.js';
import { ASSERTION, attemptsFrom } from '../../spec/semantics/assertions.js';
import { impure } from '../../spec/semantics/blame.js';
import { isWithinBounds, violatedAt } from '../../spec/semantics/faults.js';
import { stepsFrom } from '../../spec/semantics/plain.js';
import { statesOf, type Trace } from '../../spec/trace.js';
import { explain } from '../../traces/evidence.js';
import { equal } from '../../values/compare.js';
import type { PropertyResult } from '../check/result.js';
import { FAULT, type LearnedSimulator } from './learned-simulator.js';
import { retrace, type Walk } from './simulator.js';

export interface Counterexample {
  property: Check;
  trace: Trace;
}

/** A counterexample as a result shows it. */
export function described(definition: Definition, { property, trace }: Counterexample): PropertyResult {
  const kind = property.kind as PropertyResult['kind'];
  return { name: property.name, kind, verdict: 'violated', trace, ...explain(definition, property, trace) };
}

const unrepeatable = (): SpecError => impure({ label: 'An action or a property', site: {} });

/** The violation at the end of `trace`, or one step on. What user code throws there is thrown with the trace. */
function faultAfter(definition: Definition, trace: Trace): Counterexample {
  const last = statesOf(trace).at(-1);
  let judged = trace;
  try {
    const here = violatedAt(definition, undefined, last);
    if (here) return { property: here, trace };
    for (const step of attemptsFrom(definition.actions, last)) {
      judged = { ...trace, steps: [...trace.steps, step] };
      const property = step.failure ? ASSERTION : violatedAt(definition, last, step.state);
      if (property) return { property, trace: judged };
      isWithinBounds(definition, step.state);
      judged = trace;
    }
  } catch (error) {
    throw error instanceof SpecError ? Object.assign(error, { trace: judged }) : error;
  }
  throw unrepeatable();
}

export function counterexampleOf(simulator: LearnedSimulator, { initial, picks }: Walk<unknown>): Counterexample {
  const { definition } = simulator;
  // The walk's own positions may be from before a restart.
  const states = retrace(simulator, initial, picks).positions.flatMap((position) =>
    position === FAULT ? [] : [simulator.stateAt(position)],
  );
  const steps = states.slice(1).map((state, at) => {
    const action = definition.actions[picks[at]!.move.action]!;
    for (const step of stepsFrom([action], states[at], () => {})) if (equal(step.state, state)) return step;
    throw unrepeatable();
  });
  return faultAfter(definition, { initial: definition.initials[initial], steps });
}
