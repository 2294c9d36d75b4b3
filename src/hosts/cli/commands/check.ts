import { readFileSync } from 'node:fs';
import { check } from '../../../analyses/check/check.js';
import type { CheckOptions, Progress } from '../../../analyses/check/options.js';
import type { CheckResult } from '../../../analyses/check/result.js';
import type { ScenarioProgress } from '../../../analyses/scenario/types.js';
import { checkReport } from '../../../present/terminal/check.js';
import { scenarioProgressText } from '../../../present/terminal/scenario.js';
import { statsText } from '../../../present/terminal/stats.js';
import { counted, digits, type Paint } from '../../../present/terminal/style.js';
import { showSetting, sweepText } from '../../../present/terminal/sweep.js';
import { terminalText } from '../../../present/terminal/terminal.js';
import { SpecError } from '../../../spec/errors.js';
import { isScenario } from '../../../spec/scenario/scenario.js';
import type { Spec } from '../../../spec/spec.js';
import { Console } from '../console.js';
import { EXIT } from '../exit-codes.js';
import { loadSpec } from '../loading/load-spec.js';
import { parseParams, type RunFlags } from '../params.js';
import { resultFiles } from '../result-files.js';
import { sweepOf } from '../sweep.js';

interface CheckFlags extends RunFlags, Omit<CheckOptions, 'params' | 'properties' | 'signal' | 'onProgress'> {
  stats?: boolean;
  graph?: string;
}

const PHASES = {
  search: 'Searching',
  unreduced: 'Searching without symmetry',
  trace: 'Tracing back through',
  liveness: 'Looking for fair loops in',
};

export function progressText(progress: Progress | ScenarioProgress): string {
  if ('schedules' in progress) return scenarioProgressText(progress);
  const { phase, states, depth, seconds, diskBytes } = progress;
  const counts = `${PHASES[phase]}: ${counted(states, 'state')}`;
  // A search that was resumed did not find all its states in this time, so it shows no rate.
  if (diskBytes !== undefined) return `${counts}, depth ${depth}, ${digits(diskBytes / 2 ** 20)} MiB on disk`;
  return `${counts}, ${digits(states / seconds)}/s, depth ${depth}`;
}

/** The result that the files and the exit code are about: the first that is violated, or incomplete, or else the last. */
function worstOf(results: readonly CheckResult[]): CheckResult {
  const first = (wanted: CheckResult['verdict']) => results.find(({ verdict }) => verdict === wanted);
  return first('violated') ?? first('incomplete') ?? results.at(-1)!;
}

/** A directory is refused once any of the spec's files has changed. */
async function loadWithFiles(target: string): Promise<Spec> {
  const files = new Map<string, Uint8Array>();
  const spec = await loadSpec(target, (file) => files.has(file) || files.set(file, readFileSync(file)));
  (await import('../../../spec/code-digest.js')).noteFiles(spec, [...files.values()]);
  return spec;
}

export async function checkCommand(
  target: string,
  { param = [], property, json, report, saveTrace, graph, stats, ...flags }: CheckFlags,
): Promise<void> {
  const out = new Console(json);
  const files = await resultFiles(target, { report, saveTrace });
  const writeGraph = graph !== undefined && (await import('../graphing.js')).graphWriter(graph, [report, saveTrace]);
  const spec = await (flags.dir === undefined ? loadSpec(target) : loadWithFiles(target));
  const { swept, settings } = sweepOf(parseParams(param, spec), spec);
  const isSweep = swept.length > 0;
  if (flags.dir !== undefined && isSweep)
    throw new SpecError('A directory holds the search of one model. Give -p one value, or leave out --dir.');
  if (flags.dir !== undefined && isScenario(spec))
    throw new SpecError('A scenario has no states to keep. Leave out --dir.');
  if (writeGraph && isSweep) throw new SpecError('A graph is of one model. Give -p one value, or leave out --graph.');
  if (writeGraph && isScenario(spec)) throw new SpecError('A scenario has no states to draw. Leave out --graph.');
  const options: CheckOptions = {
    ...flags,
    properties: property,
    signal: out.signal,
    onProgress(now) {
      out.note(now.waiting);
      out.progress(now.seconds, () => progressText(now));
    },
  };
  const textOf = (result: CheckResult, paint: Paint): string =>
    terminalText(checkReport(result), paint) + (stats ? statsText(result, paint) : '') + (isSweep ? '\n' : '');

  const results: CheckResult[] = [];
  for (const params of settings) {
    const result = await out
      .during(() => check(spec, { ...options, params }))
      .catch((error) => {
        if (isSweep) console.error(`The sweep stopped at ${showSetting(swept, params)}.`);
        return files.fail(spec.name, error);
      });
    results.push(result);
    if (!(json && isSweep)) await out.print(result, textOf);
    if (out.signal.aborted) break;
  }
  const worst = worstOf(results);
  const unchecked = settings.length - results.length;
  const verdict = unchecked > 0 && worst.verdict === 'holds' ? 'incomplete' : worst.verdict;
  if (isSweep) await out.print({ spec: spec.name, verdict, swept, results, unchecked }, sweepText);
  files.write(worst, checkReport(worst));
  if (writeGraph && !out.signal.aborted) await out.during(() => writeGraph(spec, worst, options));
  process.exitCode = EXIT[verdict];
}
