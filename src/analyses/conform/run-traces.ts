import { Limits } from '../../engine/limits/limits.js';
import { COUNT, OBJECT, type Rule, validateOptions } from '../../spec/options.js';
import { selectProperties } from '../../spec/select.js';
import { attemptAt, failureOf } from '../../spec/semantics/assertions.js';
import { startingInBounds } from '../../spec/semantics/faults.js';
import type { Spec } from '../../spec/spec.js';
import type { Step } from '../../spec/trace.js';
import { OPTION_RULES } from '../check/options.js';
import { type Counterexample, described } from '../fuzz/counterexample.js';
import { SEED, TRACE_STEPS } from '../fuzz/options.js';
import { PlainSimulator, traceOf } from '../fuzz/plain-simulator.js';
import { runProperty } from '../fuzz/run-property.js';
import { newSeed } from '../fuzz/seed.js';
import type { Walk } from '../fuzz/simulator.js';
import { Walks } from '../fuzz/walks.js';
import type { ConformOptions, ConformResult } from './conform.js';
import { coveringWalks } from './cover.js';
import { type Departure, drive } from './drive.js';
import { type Driver, validateDriver } from './driver.js';
import { firstViolation } from './violation.js';

const RUNS = 100;
const MAX_TRANSITIONS = 100_000;

const RULES: Record<keyof ConformOptions, Rule> = {
  params: OBJECT,
  properties: ['an array of names', (value) => Array.isArray(value) && value.every((name) => typeof name === 'string')],
  traces: ["'random' or 'cover'", (value) => value === 'random' || value === 'cover'],
  seed: SEED,
  runs: COUNT,
  maxSteps: COUNT,
  maxTransitions: COUNT,
  signal: OPTION_RULES.signal,
};

export async function runTraces(
  spec: Spec,
  driver: Driver<unknown, unknown>,
  options: ConformOptions,
): Promise<ConformResult> {
  validateOptions('conform()', RULES, options);
  const { seed = newSeed(), runs = RUNS, maxSteps = TRACE_STEPS, maxTransitions = MAX_TRANSITIONS } = options;
  const limits = new Limits({ signal: options.signal });
  const { name, params, definition: whole } = limits.build(spec, options.params);
  const definition = selectProperties(whole, options.properties);
  validateDriver(driver, definition);
  const simulator = new PlainSimulator(
    limits.watch(() => startingInBounds(definition)),
    limits,
    attemptAt,
  );
  const cover =
    options.traces === 'cover' ? limits.watch(() => coveringWalks(simulator, maxSteps, maxTransitions)) : undefined;
  const fired = new Map(definition.actions.map((action) => [action.name, 0]));
  let traces = 0;
  let smallest: Departure | Counterexample | undefined;

  async function conforms(walk: Walk<Step>): Promise<boolean> {
    const violation = limits.watch(() => firstViolation(definition, traceOf(walk)));
    const { initial, steps } = violation?.trace ?? traceOf(walk);
    // A step that fails an assertion has no state to compare the code's with.
    const driven = { initial, steps: failureOf(violation?.trace) ? steps.slice(0, -1) : steps };
    const found = (await drive(driver, driven, options.signal)) ?? violation;
    if (!smallest) {
      traces++;
      for (const { action } of (found?.trace ?? driven).steps) fired.set(action, fired.get(action)! + 1);
    }
    smallest = found ?? smallest;
    return !found;
  }
  await runProperty(new Walks(simulator, maxSteps), conforms, { seed, runs: cover?.length ?? runs, examples: cover });
  const departure = smallest && 'expected' in smallest ? smallest : undefined;
  const violation = smallest && !departure && limits.watch(() => described(definition, smallest as Counterexample));
  return {
    spec: name,
    params,
    verdict: departure ? 'departs' : violation ? 'violated' : 'no-departure-found',
    ...(!cover && { seed }),
    traces,
    steps: [...fired.values()].reduce((sum, count) => sum + count, 0),
    actions: [...fired].map(([action, count]) => ({ name: action, fired: count })),
    ...(departure && { departure }),
    ...(violation && { violation }),
  };
}
