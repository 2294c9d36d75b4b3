import type { ReplayResult } from '../saved/replay.js';
import { quote } from '../text/escape.js';
import { counted, type Paint, titleLines } from './style.js';
import { traceLines } from './trace.js';

function conclusion({ outcome, property, step, reason }: ReplayResult, paint: Paint): string {
  if (outcome === 'now-passes') return `${paint(['bold', 'green'], 'Now passes.')} ${quote(property)}: ${reason}.`;
  if (outcome === 'impossible')
    return `${paint(['bold', 'yellow'], `Stops being possible at step ${step}:`)} ${reason}.`;
  const how = step === undefined ? 'by this fair behaviour' : `after ${counted(step, 'step')}`;
  return `${paint(['bold', 'red'], 'Still fails.')} ${quote(property)} is violated ${how}.`;
}

export function replayText(result: ReplayResult, paint: Paint): string {
  const { spec, params, ignoredParams, outcome, trace } = result;
  const lines = [
    ...titleLines(spec, params, paint),
    '',
    ...traceLines(outcome === 'impossible' ? { ...trace, loop: undefined } : trace, paint),
    '',
    conclusion(result, paint),
    ...(outcome === 'still-fails' ? [] : ['  That is this one trace. For a verdict, use check.']),
    ...(ignoredParams.length > 0 ? [`  The spec no longer has ${ignoredParams.map(quote).join(', ')}.`] : []),
  ];
  return `${lines.join('\n')}\n`;
}
