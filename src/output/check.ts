import type { CheckResult, PropertyResult } from '../check/result.js';
import { printable, quote } from '../text/escape.js';
import { columns, counted, type Paint, titleLines } from './style.js';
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

function detailOf(property: PropertyResult): string {
  const { verdict, trace, withinBounds } = property;
  if (verdict === 'violated') return violationDetail(property);
  if (trace) return `holds, reached in ${counted(trace.steps.length, 'step')}`;
  return withinBounds ? 'holds for behaviours that stay within the bounds' : verdict;
}

function fairnessLines({ missingFairness }: PropertyResult): string[] {
  if (!missingFairness) return [];
  const cause = 'Nothing is declared fair, so a behaviour may stop at any point.';
  if (missingFairness.length === 0) return [`${cause} Fairness alone would not make the property hold.`, ''];
  const lines = missingFairness.map(({ action, kind, after }) => {
    const binding = after === undefined ? '' : ` ... .for(${quote(after)}, ...)`;
    return `  m.action(${quote(action)})${binding}.fair('${kind}')`;
  });
  return [`${cause} The property holds once you add .fair here:`, '', ...lines, ''];
}

/** What the verdict rests on, or what stood in its way. */
function coverageRows(result: CheckResult): Row[] {
  const { verdict, symmetry, properties, stopped } = result;
  const rows: Row[] = [];
  if (stopped?.reason === 'bounds')
    rows.push(['Unknown', 'no fair behaviour stays within the bounds. Loosen them, or let the model stop.']);
  else if (stopped) rows.push(['Stopped', `${STOPS[stopped.reason]}. What was not settled is unknown.`]);
  if (stopped && stopped.reason !== 'interrupt' && stopped.reason !== 'bounds') {
    for (const [at, { field, values, of }] of stopped.widestFields.entries())
      rows.push([at === 0 ? 'Widest' : '', `${field}: ${counted(values, `distinct ${of.slice(0, -1)}`)}`]);
  }
  // A counterexample stands whatever was left out.
  if (properties.some((property) => property.verdict === 'violated' && property.trace)) return rows;
  if (symmetry.length > 0) {
    const groups = symmetry.map((group) => `{${printable(group.join(', '))}}`).join(' and ');
    rows.push(['Symmetry', `states are counted up to renaming of ${groups}`]);
  }
  rows.push(
    ...boundRows(result),
    ...idleRows(stopped && stopped.reason !== 'bounds' ? 'Not fired yet' : 'Never fired', result),
  );
  if (verdict === 'holds')
    rows.push(['Assumes', `pure functions${symmetry.length > 0 ? ' and a true symmetry' : ''}, as audited on samples`]);
  return rows;
}

export function checkText(result: CheckResult, paint: Paint): string {
  const { spec, params, properties, states, transitions, depth, stats } = result;
  const covered = `${counted(states, 'state')}, ${counted(transitions, 'transition')}, depth ${depth}`;
  const lines = [
    ...titleLines(spec, params, paint),
    '',
    ...properties.flatMap((property) => [
      ...counterexampleLines(
        property.trace?.loop === undefined ? 'Shortest counterexample' : 'Counterexample',
        property,
        paint,
      ),
      ...fairnessLines(property),
    ]),
    ...properties.map((property) => markedLine(property.verdict, property.name, detailOf(property), paint)),
    ...(properties.length > 0 ? [] : [NO_PROPERTIES]),
    '',
    headline(result.verdict, covered, stats.seconds, paint),
    ...columns(coverageRows(result), '  ', (label) => paint('dim', label)),
  ];
  return `${lines.join('\n')}\n`;
}
