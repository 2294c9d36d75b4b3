import { readConfig } from '../../../mongo/config/read.js';
import { logsJson, logsReport, logsText } from '../../../mongo/logs/describe.js';
import { examineLogs } from '../../../mongo/logs/examine.js';
import { refuse } from '../../../spec/arguments.js';
import { quote } from '../../../values/text/escape.js';
import { Console } from '../console.js';
import { EXIT } from '../exit-codes.js';
import type { RunFlags } from '../params.js';
import { reportWriter } from '../reporting.js';

interface MongoLogsFlags extends Pick<RunFlags, 'json' | 'report'> {
  config?: string;
  since?: string;
  until?: string;
}

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/i;

/** `Date.parse` alone would guess at 01/02/2027, and take a time with no zone for local. */
function timeOf(text: string | undefined, option: string, timeOfDay: string): number | undefined {
  if (text === undefined) return undefined;
  const [, day, time = timeOfDay, zone = 'Z'] = TIME.exec(text.trim()) ?? [];
  const parsed = day === undefined ? Number.NaN : Date.parse(`${day}T${time}${zone}`);
  // It would also take 30 February for a day in March.
  if (Number.isNaN(parsed) || !new Date(day!).toISOString().startsWith(day!))
    refuse(`${quote(text)} in ${option} is not a time. Write it as 2027-01-01T11:20:00Z.`);
  return parsed;
}

export async function mongoLogsCommand(files: string[], { json, report, ...flags }: MongoLogsFlags): Promise<void> {
  const write = await reportWriter(report);
  const [since, until] = [timeOf(flags.since, '--since', '00:00'), timeOf(flags.until, '--until', '23:59:59.999')];
  if (since! > until!) refuse('--since is later than --until. Swap them.');
  const config = flags.config === undefined ? undefined : await readConfig(flags.config);
  const examination = await examineLogs(files, { config, since, until });
  await new Console(json).print({ ...logsJson(examination), params: flags }, (_, paint) =>
    logsText(examination, paint),
  );
  if (report !== undefined) write(logsReport(examination));
  process.exitCode = EXIT[examination.verdict];
}
