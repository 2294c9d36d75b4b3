import { setImmediate } from 'node:timers/promises';
import type fc from 'fast-check';
import type { Packed } from '../../engine/formats/packed.js';
import { Limits, untilStopped } from '../../engine/limits/limits.js';
import { rethrowWithParams, SpecError } from '../../spec/errors.js';
import { validateOptions } from '../../spec/options.js';
import { selectProperties } from '../../spec/select.js';
import { startingInBounds } from '../../spec/semantics/faults.js';
import type { Params, Spec } from '../../spec/spec.js';
import { quote } from '../../values/text/escape.js';
import { counterexampleOf, described } from './counterexample.js';
import { Coverage } from './coverage.js';
import { drawnParams, fixedParams } from './drawn-params.js';
import { LearnedSimulator } from './learned-simulator.js';
import { DEFAULT_MAX_STEPS, DEFAULT_RUNS, FUZZ_RULES, type FuzzOptions } from './options.js';
import type { FuzzedProperty, FuzzResult } from './result.js';
import { runProperty } from './run-property.js';
import { newSeed } from './seed.js';
import type { Walk } from './simulator.js';
import { Walks } from './walks.js';

const PAUSE_EVERY_SECONDS = 0.025;
/** With drawn parameters, what was learned is kept for this many models. */
const MAX_MODELS = 64;

interface Run {
  key: string;
  params: Params;
  simulator: LearnedSimulator;
  walk: Walk<Packed>;
}

function runsOf(spec: Spec, options: FuzzOptions, limits: Limits, coverage: Coverage): fc.Arbitrary<Run> {
  const models = new Map<string, fc.Arbitrary<Run>>();
  function runsFor(given: object): fc.Arbitrary<Run> {
    const key = JSON.stringify(Object.values(given).map(String));
    if (!models.has(key)) {
      if (models.size === MAX_MODELS) models.delete(models.keys().next().value!);
      const { params, definition: whole } = limits.build(spec, given);
      const definition = selectProperties(whole, options.properties);
      const [live] = definition.liveness;
      if (live && (options.properties || definition.properties.length === 0))
        throw new SpecError(`Random runs cannot test a liveness property, such as ${quote(live.name)}. Use check.`);
      coverage.declare(definition);
      const simulator = new LearnedSimulator(
        limits.watch(() => startingInBounds(definition)),
        limits,
      );
      const walks = new Walks(simulator, options.maxSteps ?? DEFAULT_MAX_STEPS);
      models.set(
        key,
        walks.map((walk) => ({ key, params, simulator, walk })),
      );
    }
    return models.get(key)!;
  }
  return drawnParams(options)?.chain(runsFor) ?? runsFor(options.params ?? {});
}

function violationIn({ simulator, walk, params }: Run): FuzzedProperty {
  try {
    return described(simulator.definition, counterexampleOf(simulator, walk)) as FuzzedProperty;
  } catch (error) {
    rethrowWithParams(error, params);
  }
}

export async function runCampaign(spec: Spec, options: FuzzOptions): Promise<FuzzResult> {
  validateOptions('fuzz()', FUZZ_RULES, options);
  const { seed = newSeed(), maxTime, runs = maxTime === undefined ? DEFAULT_RUNS : Infinity } = options;
  const limits = new Limits(options);
  const coverage = new Coverage();
  let first: Run | undefined;
  let smallest: Run | undefined;
  let pausedAt = 0;

  const arbitrary = runsOf(spec, options, limits, coverage);
  async function passes(run: Run): Promise<boolean> {
    if (!first) coverage.add(run.key, run.simulator, run.walk);
    if (run.walk.faulty) {
      first ??= run;
      smallest = run;
      limits.dropDeadline();
    }
    if (limits.seconds > pausedAt + PAUSE_EVERY_SECONDS) {
      await setImmediate();
      pausedAt = limits.seconds;
      options.onProgress?.({ runs: coverage.runs, steps: coverage.steps, seconds: pausedAt });
    }
    return !run.walk.faulty;
  }
  const stopped = await untilStopped(() => runProperty(arbitrary, passes, { seed, runs }));
  limits.dropAll();

  if (smallest) {
    const violated = limits.watch(() => violationIn(smallest!));
    coverage.properties.set(violated.name, violated);
  }
  const spent = stopped === 'time' && options.runs === undefined && coverage.runs > 0;
  const reason = smallest || spent ? undefined : stopped;
  return {
    spec: spec.name,
    params: smallest?.params ?? fixedParams(spec, options),
    verdict: smallest ? 'violated' : reason ? 'incomplete' : 'no-violation-found',
    seed,
    ...coverage.summary(),
    ...(first && { shrunkFrom: first.walk.picks.length }),
    properties: [...coverage.properties.values()],
    ...(reason && { stopped: { reason } }),
    stats: { seconds: limits.seconds },
  };
}
