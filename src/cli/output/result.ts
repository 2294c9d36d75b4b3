import type { CheckResult, PropertyResult } from '../../check/result.js';
import { printable, quote } from '../../text/escape.js';
import { columns, counted, type Paint, titleLines } from './style.js';
import { traceLines } from './trace.js';

const MARKS = { holds: ['green', '✓'], violated: ['red', '✗'], unknown: ['yellow', '?'] } as const;
const HEADLINES = {
  holds: ['green', 'Holds'],
  violated: ['red', 'Violated'],
  incomplete: ['yellow', 'Incomplete'],
} as const;
const STOPS = {
  states: 'at the limit on states (--max-states)',
  time: 'at the limit on time (--max-time)',
  memory: 'at the limit on memory (--max-memory)',
  interrupt: 'by an interrupt',
};

function propertyLine({ name, kind, verdict, trace }: PropertyResult, paint: Paint): string {
  const [colour, mark] = MARKS[verdict];
  let detail: string = verdict;
  if (trace) detail += `${kind === 'sometimes' ? ', reached' : ''} in ${counted(trace.steps.length, 'step')}`;
  else if (verdict === 'violated') detail += ', never reached';
  return `  ${paint(colour, mark)} ${printable(name)}: ${paint(colour, detail)}`;
}

function counterexampleLines({ name, kind, verdict, trace }: PropertyResult, paint: Paint): string[] {
  if (verdict !== 'violated' || !trace) return [];
  const ending = kind === 'noDeadlock' ? ['  No action is enabled.'] : [];
  return [paint('bold', `Shortest counterexample to ${quote(name)}:`), '', ...traceLines(trace, paint), ...ending, ''];
}

/** What the verdict rests on, or what stood in its way. */
function coverageRows({ verdict, symmetry, bounds, actions, properties, stopped }: CheckResult): [string, string][] {
  const rows: [string, string][] = [];
  if (stopped) rows.push(['Stopped', `${STOPS[stopped.reason]}. What was not settled is unknown.`]);
  if (stopped && stopped.reason !== 'interrupt') {
    const fields = stopped.widestFields.map(
      ({ field, values, of }) => `${field}: ${counted(values, `distinct ${of.slice(0, -1)}`)}`,
    );
    for (const [at, field] of fields.entries()) rows.push([at === 0 ? 'Widest' : '', field]);
  }
  // A counterexample stands whatever was left out.
  if (properties.some((property) => property.verdict === 'violated' && property.trace)) return rows;
  if (symmetry.length > 0) {
    const groups = symmetry.map((group) => `{${printable(group.join(', '))}}`).join(' and ');
    rows.push(['Symmetry', `states are counted up to renaming of ${groups}`]);
  }
  for (const { name, cut } of bounds)
    rows.push(['Bound', `${quote(name)} ${cut === 0 ? 'cut nothing' : `cut ${counted(cut, 'step')}`}`]);
  const idle = actions.filter(({ fired }) => fired === 0).map(({ name }) => quote(name));
  if (idle.length > 0) rows.push([stopped ? 'Not fired yet' : 'Never fired', idle.join(', ')]);
  if (verdict === 'holds') {
    rows.push(['Assumes', `pure functions${symmetry.length > 0 ? ' and a true symmetry' : ''}, as audited on samples`]);
  }
  return rows;
}

export function resultText(result: CheckResult, paint: Paint): string {
  const { spec, params, properties, states, transitions, depth, stats } = result;
  const [colour, headline] = HEADLINES[result.verdict];
  const covered = `${counted(states, 'state')}, ${counted(transitions, 'transition')}, depth ${depth}, in ${stats.seconds.toFixed(2)} s`;
  const lines = [
    ...titleLines(spec, params, paint),
    '',
    ...properties.flatMap((property) => counterexampleLines(property, paint)),
    ...(properties.length > 0
      ? properties.map((property) => propertyLine(property, paint))
      : ['  The spec has no properties. Add one with m.always().']),
    '',
    `${paint(['bold', colour], `${headline}.`)} ${covered}`,
    ...columns(coverageRows(result), '  ', (label) => paint('dim', label)),
  ];
  return `${lines.join('\n')}\n`;
}
