import type { CheckResult } from '../../analyses/check/result.js';
import type { ScenarioResult } from '../../analyses/scenario/types.js';
import { quote } from '../../values/text/escape.js';
import type { Row } from '../report.js';
import { shownField } from '../shown.js';
import { scenarioStatsText } from './scenario.js';
import { columns, counted, digits, type Paint } from './style.js';
import { listed } from './verdicts.js';

const MAX_LEVELS = 16;
const BAR = 30;
const PHASES = {
  search: 'searching',
  learning: "running the spec's functions, on one thread",
  audit: 'audits',
  trace: 'building traces',
  liveness: 'liveness',
};
const OUTCOMES = {
  used: 'used',
  'ended first': 'tried until the explicit search ended',
  'too wide': 'tried until a state had too many bits',
  'too many states': 'tried until they passed --max-states',
  'no memory': 'tried until memory ran short',
  'unproved symmetry':
    'dropped, since they cannot test that each property treats the ids alike. --no-symmetry allows them',
};

export function widestRows(fields: CheckResult['stats']['widestFields']): Row[] {
  return listed(
    'Widest',
    fields.map(({ field, values, of }) => `${shownField(field)}: ${counted(values, `distinct ${of.slice(0, -1)}`)}`),
  );
}

function diagramRows(diagrams: CheckResult['stats']['diagrams']): Row[] {
  if (!diagrams) return [];
  const { outcome, states, nodes, seconds } = diagrams;
  const found = outcome === 'used' ? '' : `${counted(states, 'state')} found, `;
  return [['Diagrams', `${OUTCOMES[outcome]}: ${found}${counted(nodes, 'node')} at most, ${seconds.toFixed(2)} s`]];
}

/** A long search is shown by evenly spaced levels. */
function levelRows(levels: readonly number[]): Row[] {
  const stride = Math.ceil(levels.length / MAX_LEVELS);
  const shown = [...levels.entries()].filter(([depth]) => depth % stride === 0);
  const most = Math.max(...shown.map(([, states]) => states));
  const [depthWidth, statesWidth] = [`${levels.length}`.length, digits(most).length];
  return listed(
    'By depth',
    shown.map(
      ([depth, states]) =>
        `${`${depth}`.padStart(depthWidth)}  ${digits(states).padStart(statesWidth)} ${'█'.repeat(Math.round((BAR * states) / most))}`,
    ),
  );
}

/** Why a spec is slow or large. */
export function statsText(result: CheckResult | ScenarioResult, paint: Paint): string {
  if ('schedules' in result) return scenarioStatsText(result, paint);
  const { stats, levels, states } = result;
  const phases = Object.entries(stats.phases).filter(([, seconds]) => seconds >= 0.005);
  const [mostRun] = stats.mostRun;
  const rows: Row[] = [
    ...listed(
      'Time',
      phases.map(([phase, seconds]) => `${seconds.toFixed(2)} s ${PHASES[phase as keyof typeof PHASES]}`),
    ),
    [
      'Size',
      `${counted(stats.bytesPerState, 'byte')} a state, ${digits(stats.peakMiB)} MiB at most, ${counted(stats.threads, 'thread')}`,
    ],
    ...diagramRows(stats.diagrams),
    ...listed(
      'Restarts',
      stats.restarts > 0 ? [`${stats.restarts}, each to store or read a field in another way`] : [],
    ),
    ...listed(
      'Run most',
      stats.mostRun.map(({ name, runs }) => `${quote(name)}: ${counted(runs, 'time')}`),
    ),
    ...listed(
      'Slow path',
      stats.slowFunctions.map(({ name, reason }) => `${name}: ${reason}`),
    ),
    ...listed(
      'Hint',
      mostRun && mostRun.runs > Math.max(10_000, states / 4)
        ? [`${quote(mostRun.name)} reads too much to be remembered. Have it read fewer fields, or split it.`]
        : [],
    ),
    ...widestRows(stats.widestFields),
    ...(levels ? levelRows(levels) : []),
  ];
  return `\n${columns(rows, '  ', (label) => paint('dim', label)).join('\n')}\n`;
}
