import { printable } from '../../values/text/escape.js';
import { type Finding, type Report, SIGNS, writtenIn } from '../report.js';
import { columns, type Paint, titleLines } from './style.js';
import { traceLines } from './trace.js';

export const COLOURS = { holds: 'green', violated: 'red', unknown: 'yellow' } as const;
const MAX_EVIDENCE = 12;

/** Shows what the property read. If that is too much, it keeps the values set last, the likeliest causes. */
function evidenceLines({ evidence = [] }: Finding, paint: Paint): string[] {
  if (evidence.length === 0) return [];
  const shown = evidence.slice(-MAX_EVIDENCE);
  const rows = shown.map((each): [string, string] => [
    each.field,
    `${paint('bold', each.value)}  ${paint('dim', `(${writtenIn(each)})`)}`,
  ]);
  return [
    `  ${paint('bold', 'In the last state, the property read:')}`,
    ...(shown.length < evidence.length ? [`       ${evidence.length - shown.length} older values, and`] : []),
    ...columns(rows, '       ', (field) => paint('dim', field)),
    '',
  ];
}

function findingLines(finding: Finding, paint: Paint): string[] {
  const { caption, trace, remarks = [], code = [] } = finding;
  if (!caption || !trace) return [];
  return [
    paint('bold', `${caption}:`),
    '',
    ...traceLines(trace, paint),
    '',
    ...evidenceLines(finding, paint),
    ...remarks.flatMap((remark) => [`  ${remark}`, '']),
    ...(code.length > 0 ? [...code.map((line) => `    ${line}`), ''] : []),
  ];
}

export function terminalText(report: Report, paint: Paint): string {
  const { title, params, mark, verdict, headline, findings, notes, seconds } = report;
  const lines = [
    ...titleLines(title, params as Record<string, unknown>, paint),
    '',
    ...findings.flatMap((finding) => findingLines(finding, paint)),
    ...findings.map(
      ({ mark: each, name, detail }) =>
        `  ${paint(COLOURS[each], SIGNS[each])} ${printable(name)}: ${paint(COLOURS[each], detail)}`,
    ),
    ...(findings.length > 0 ? [] : ['  The spec has no properties, beyond any assertions. Add one with m.always().']),
    '',
    `${paint(['bold', COLOURS[mark]], verdict)} ${headline}${seconds === undefined ? '' : `, in ${seconds.toFixed(2)} s`}`,
    ...columns(notes, '  ', (label) => paint('dim', label)),
  ];
  return `${lines.join('\n')}\n`;
}
