import { requireWritable, writeWhole } from '../../files/write.js';
import { SpecError } from '../../spec/errors.js';
import { quote } from '../../values/text/escape.js';
import type { Report } from '../report.js';
import { htmlOf } from './html.js';
import { itfOf } from './itf.js';
import { markdownOf } from './markdown.js';

const FORMATS = ['html', 'md', 'itf.json'] as const;
export type ReportFormat = (typeof FORMATS)[number];

/** ITF holds one trace: the first counterexample, or else the first witness. With neither, there is no text. */
function piecesOf(report: Report, format: ReportFormat): Generator<string> | string[] | undefined {
  if (!FORMATS.includes(format)) throw new SpecError(`A report's format is one of ${FORMATS.map(quote).join(', ')}.`);
  if (format !== 'itf.json') return [format === 'html' ? htmlOf(report) : markdownOf(report)];
  const traced = report.findings.filter(({ trace }) => trace);
  const finding = traced.find(({ mark }) => mark === 'violated') ?? traced[0];
  return finding && itfOf(report, finding.name, finding.trace!);
}

export function render(report: Report, format: ReportFormat): string | undefined {
  const pieces = piecesOf(report, format);
  return pieces && [...pieces].join('');
}

/** Refuses a path now, so that no long search ends with nowhere to put its report. */
export function requireReportPath(file: string): ReportFormat {
  const format = FORMATS.find((ending) => file.toLowerCase().endsWith(`.${ending}`));
  if (!format) throw new SpecError(`The name of the report, ${quote(file)}, must end in .html, .md or .itf.json.`);
  requireWritable(file);
  return format;
}

/** Returns false if the format needs a trace, and there is none. */
export function writeReportFile(file: string, report: Report): boolean {
  const pieces = piecesOf(report, requireReportPath(file));
  if (pieces) writeWhole(file, pieces);
  return pieces !== undefined;
}
