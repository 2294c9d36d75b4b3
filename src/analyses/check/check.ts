import { availableParallelism } from 'node:os';
import type { DiskTuning } from '../../engine/directory/tuning.js';
import { TUNING, type Tuning } from '../../engine/formats/tuning.js';
import { Limits } from '../../engine/limits/limits.js';
import { Profile } from '../../engine/limits/profile.js';
import { type SearchOptions, search } from '../../engine/strategy/strategy.js';
import { rethrowWithParams } from '../../spec/errors.js';
import { isScenario, type Scenario } from '../../spec/scenario/scenario.js';
import { selectProperties } from '../../spec/select.js';
import type { Spec } from '../../spec/spec.js';
import type { ScenarioOptions, ScenarioResult } from '../scenario/types.js';
import { strategyFor } from './engines.js';
import { type CheckOptions, type Progress, validateCheckOptions } from './options.js';
import type { CheckResult } from './result.js';
import { type Search, settle } from './settle.js';
import { summarise } from './summary.js';

/** Explores every interleaving of a spec. It prints nothing, and rejects with a `SpecError` if the spec is wrong. */
export function check<P>(scenario: Scenario<P>, options?: ScenarioOptions<NoInfer<P>>): Promise<ScenarioResult<P>>;
export function check<S, P>(spec: Spec<S, P>, options?: CheckOptions<NoInfer<P>>): Promise<CheckResult<S, P>>;
export function check(spec: Spec, options: object = {}): Promise<object> {
  if (isScenario(spec)) return import('../scenario/check.js').then(({ checkScenario }) => checkScenario(spec, options));
  return checkWith(spec, options, {});
}

/** `check`, with some of the engine's thresholds changed. */
export async function checkWith<S, P>(
  spec: Spec<S, P>,
  options: CheckOptions<P>,
  tuning: Partial<Tuning & DiskTuning>,
): Promise<CheckResult<S, P>> {
  validateCheckOptions(options);
  const limits = new Limits(options);
  const { name, params, definition: whole } = limits.build(spec, options.params);
  const definition = {
    ...selectProperties(whole, options.properties),
    groups: options.symmetry === false ? [] : whole.groups,
  };
  const profile = new Profile();
  const plain = options.plain ?? false;
  const maxThreads = plain ? 1 : (options.workers ?? availableParallelism());
  const kept =
    options.dir === undefined
      ? undefined
      : await (await import('./kept.js')).keep(
          { spec, params, whole, definition },
          options,
          { maxThreads, limits },
          tuning,
        );
  const searchOptions = (phase: Progress['phase']): SearchOptions => ({
    plain,
    limits,
    profile,
    maxThreads,
    tuning: { ...TUNING, ...tuning },
    maxDepth: options.maxDepth ?? Infinity,
    continues: options.continue ?? false,
    untilMet: false,
    onProgress: (now) =>
      options.onProgress?.({
        ...now,
        ...kept?.progress(),
        phase: now.phase === 'search' ? phase : now.phase,
        seconds: limits.seconds,
      }),
  });

  const main = searchOptions('search');
  const run: Search = (purpose, searched, changes) =>
    search(kept?.strategyFor(purpose) ?? strategyFor(options.engine), searched, {
      ...(purpose === 'main' ? main : searchOptions('unreduced')),
      ...changes,
    });
  const settled = await settle(definition, options.properties, run, main)
    .catch((error) => rethrowWithParams(error, params))
    .finally(() => kept?.close());
  const summary = summarise(definition, settled, main);
  if (kept) summary.stats.diskMiB = kept.peakMiB();
  return { spec: name, params, ...summary } as CheckResult<S, P>;
}
