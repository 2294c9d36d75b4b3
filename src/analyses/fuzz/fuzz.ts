import { isScenario, type Scenario } from '../../spec/scenario/scenario.js';
import type { Spec } from '../../spec/spec.js';
import type { ScenarioFuzzResult } from '../scenario/types.js';
import type { FuzzOptions } from './options.js';
import type { FuzzResult } from './result.js';

/** Checks a spec's safety properties on random runs, and shrinks the first that fails. It prints nothing. */
export function fuzz<P>(scenario: Scenario<P>, options?: FuzzOptions<NoInfer<P>>): Promise<ScenarioFuzzResult<P>>;
export function fuzz<S, P>(spec: Spec<S, P>, options?: FuzzOptions<NoInfer<P>>): Promise<FuzzResult<S, P>>;
export async function fuzz(spec: Spec, options: FuzzOptions = {}): Promise<object> {
  if (isScenario(spec)) return (await import('../scenario/fuzz.js')).fuzzScenario(spec, options);
  // Loading fast-check takes longer than a small check does.
  const { runCampaign } = await import('./campaign.js');
  return await runCampaign(spec, options);
}
