import type { Report } from '../output/report.js';
import { printable } from '../text/escape.js';

/** For `--report`: refuses a bad path now, and returns what writes a report to it. */
export async function reportWriter(file: string | undefined): Promise<(report: Report) => void> {
  if (file === undefined) return () => {};
  const { requireReportPath, writeReportFile } = await import('../report/report.js');
  requireReportPath(file);
  return (report) => {
    const written = writeReportFile(file, report);
    console.error(
      written ? `Wrote the report to ${printable(file)}.` : 'There is no trace, so no ITF file was written.',
    );
  };
}
