import { existsSync } from 'node:fs';
import { type LimitOptions, Limits } from '../../../engine/limits/limits.js';
import { replayReport } from '../../../present/terminal/replay.js';
import { terminalText } from '../../../present/terminal/terminal.js';
import { SpecError } from '../../../spec/errors.js';
import { readSavedTrace } from '../../../traces/saved/format.js';
import { replayOn } from '../../../traces/saved/saved.js';
import { quote } from '../../../values/text/escape.js';
import { Console } from '../console.js';
import { EXIT } from '../exit-codes.js';
import { bundledNames } from '../loading/bundled.js';
import { loadSpec } from '../loading/load-spec.js';
import { parseParams, type RunFlags } from '../params.js';
import { resultFiles } from '../result-files.js';
import { targetOf } from '../saving.js';

export async function replayCommand(
  file: string,
  given: string | undefined,
  { param = [], json, report: reportFile, ...limits }: RunFlags & LimitOptions,
): Promise<void> {
  const out = new Console(json);
  const files = await resultFiles(file, { report: reportFile }, [file]);
  const saved = readSavedTrace(file);
  const target = given ?? targetOf(file, saved.source ?? saved.spec);
  if (given === undefined && !bundledNames().includes(target) && !existsSync(target)) {
    const problem =
      saved.source === undefined ? 'does not say where its spec is' : `is of ${quote(target)}, which is not there`;
    throw new SpecError(`${quote(file)} ${problem}. Name the spec: hustings replay <trace> <spec>`);
  }
  const spec = await loadSpec(target);
  const result = await out
    .during(() => replayOn(saved, spec, parseParams(param, spec), new Limits({ ...limits, signal: out.signal })))
    .catch((error) => files.fail(spec.name, error));
  const report = replayReport(result);
  await out.print(result, (_, paint) => terminalText(report, paint));
  files.write({ ...result, properties: [] }, report);
  process.exitCode = result.outcome === 'still-fails' ? EXIT.violated : result.outdated ? EXIT.incomplete : 0;
}
