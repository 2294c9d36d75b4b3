import fc from 'fast-check';
import { fuzz } from '../../../analyses/fuzz/fuzz.js';
import type { FuzzOptions } from '../../../analyses/fuzz/options.js';
import { newSeed } from '../../../analyses/fuzz/seed.js';
import { fuzzReport } from '../../../present/terminal/fuzz.js';
import { counted, digits } from '../../../present/terminal/style.js';
import { terminalText } from '../../../present/terminal/terminal.js';
import { SpecError } from '../../../spec/errors.js';
import type { Spec } from '../../../spec/spec.js';
import { Console } from '../console.js';
import { EXIT } from '../exit-codes.js';
import { loadSpec } from '../loading/load-spec.js';
import { parseParams, type RunFlags, rangeOf } from '../params.js';
import { resultFiles } from '../result-files.js';

export type FuzzFlags = RunFlags & Pick<FuzzOptions, 'seed' | 'runs' | 'maxSteps' | 'maxTime' | 'maxMemory'>;

function drawnParams(pairs: readonly string[], spec: Spec): FuzzOptions['params'] {
  const entries = Object.entries(parseParams(pairs, spec)).map(([name, value]) => {
    const range = rangeOf(value, spec.defaults[name]);
    return [name, range ? fc.integer(range) : value];
  });
  return Object.fromEntries(entries);
}

export async function fuzzCommand(
  target: string,
  { param = [], property, json, report: reportFile, saveTrace, seed = newSeed(), ...options }: FuzzFlags,
): Promise<void> {
  const out = new Console(json);
  const files = await resultFiles(target, { report: reportFile, saveTrace });
  const spec = await loadSpec(target);
  const fuzzing = () =>
    fuzz(spec, {
      ...options,
      seed,
      params: drawnParams(param, spec),
      properties: property,
      signal: out.signal,
      onProgress: ({ runs, steps, seconds }) =>
        out.progress(
          seconds,
          () => `Fuzzing with seed ${seed}: ${counted(runs, 'run')}, ${digits(steps / seconds)} steps/s`,
        ),
    });
  const result = await out.during(fuzzing).catch((error) => {
    if (error instanceof SpecError && error.trace) console.error(`Seed ${seed}`);
    return files.fail(spec.name, error);
  });
  const report = fuzzReport(result);
  await out.print(result, (_, paint) => terminalText(report, paint));
  files.write(result, report);
  process.exitCode = EXIT[result.verdict];
}
