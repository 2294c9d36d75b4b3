import { check } from '../../check/check.js';
import type { CheckOptions } from '../../check/options.js';
import { EXIT } from '../exit-codes.js';
import { loadSpec } from '../loading/load-spec.js';
import { resultJson } from '../output/json.js';
import { ProgressLine } from '../output/progress.js';
import { resultText } from '../output/result.js';
import { painterFor } from '../output/style.js';
import { parseParams } from '../params.js';

export interface CheckFlags
  extends Pick<CheckOptions, 'symmetry' | 'workers' | 'maxStates' | 'maxTime' | 'maxMemory' | 'plain'> {
  param?: string[];
  property?: string[];
  json?: boolean;
}

/**
 * A handler cannot run while a spec is stuck in a loop of its own, and Ctrl-C would then do nothing. So it keeps its
 * usual effect until the search has shown, for this long, that it gets on.
 */
const CATCH_INTERRUPT_AFTER_SECONDS = 0.1;

export async function checkCommand(
  target: string,
  { param = [], property, json, ...options }: CheckFlags,
): Promise<number> {
  const { stdout, stderr } = process;
  const print = stdout.write.bind(stdout);
  // Standard output is for the result alone, so whatever the spec prints goes to standard error.
  stdout.write = stderr.write.bind(stderr);

  const spec = await loadSpec(target);
  const progress = new ProgressLine(stderr);
  const interrupt = new AbortController();
  const onInterrupt = (): void => interrupt.abort();
  const result = await check(spec, {
    ...options,
    params: parseParams(param, spec),
    properties: property,
    signal: interrupt.signal,
    onProgress(now) {
      if (now.seconds > CATCH_INTERRUPT_AFTER_SECONDS && process.listenerCount('SIGINT', onInterrupt) === 0)
        process.on('SIGINT', onInterrupt);
      progress.update(now);
    },
  }).finally(() => progress.erase());
  await new Promise((written) => print(json ? resultJson(result) : resultText(result, painterFor(stdout)), written));
  return EXIT[result.verdict];
}
