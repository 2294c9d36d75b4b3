import type { FuzzedProperty, FuzzResult } from '../fuzz/result.js';
import { quote } from '../text/escape.js';
import { columns, counted, digits, type Paint, titleLines } from './style.js';
import {
  boundRows,
  counterexampleLines,
  headline,
  idleRows,
  markedLine,
  NO_PROPERTIES,
  type Row,
  STOPS,
  violationDetail,
} from './verdicts.js';

const SAFETY = ['always', 'everyStep', 'noDeadlock'];

function propertyLine(property: FuzzedProperty, paint: Paint): string {
  const { name, kind, verdict, reached } = property;
  if (verdict === 'violated') return markedLine('violated', name, violationDetail(property), paint);
  if (reached) return markedLine('holds', name, `reached in ${counted(reached, 'run')}`, paint);
  const detail = SAFETY.includes(kind)
    ? 'no violation found'
    : kind === 'sometimes'
      ? 'not reached'
      : 'not fuzzed, being liveness';
  return markedLine('unknown', name, detail, paint);
}

function coverageRows(result: FuzzResult): Row[] {
  const { seed, stopped, shrunkFrom, actions, states, depth } = result;
  const rows: Row[] = [['Seed', `${seed}`]];
  if (shrunkFrom !== undefined) return [...rows, ['Shrunk', `from a run of ${counted(shrunkFrom, 'step')}`]];
  if (stopped) rows.push(['Stopped', `${STOPS[stopped.reason]}, before its runs were done`]);
  const fired = actions.filter((action) => action.fired > 0);
  return [
    ...rows,
    ['Visited', `at least ${counted(states, 'state')}, in runs of up to ${counted(depth, 'step')}`],
    ...fired.map(({ name, fired: count }, at): Row => [at === 0 ? 'Fired' : '', `${quote(name)} ${digits(count)}`]),
    ...idleRows('Never fired', result),
    ...boundRows(result),
    ['', 'Random runs prove nothing. For a verdict, use check.'],
  ];
}

export function fuzzText(result: FuzzResult, paint: Paint): string {
  const { spec, params, properties, runs, steps, stats } = result;
  const lines = [
    ...titleLines(spec, params, paint),
    '',
    ...properties.flatMap((property) => counterexampleLines('Counterexample', property, paint)),
    ...(properties.length > 0 ? properties.map((property) => propertyLine(property, paint)) : [NO_PROPERTIES]),
    '',
    headline(result.verdict, `${counted(runs, 'run')}, ${counted(steps, 'step')}`, stats.seconds, paint),
    ...columns(coverageRows(result), '  ', (label) => paint('dim', label)),
  ];
  return `${lines.join('\n')}\n`;
}
