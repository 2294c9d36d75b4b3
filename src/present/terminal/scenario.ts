// What is found of a scenario, in words.
import type { ScenarioProgress, ScenarioResult } from '../../analyses/scenario/types.js';
import type { ScenarioProperty } from '../../engine/scenarios/property.js';
import { printable, quote } from '../../values/text/escape.js';
import type { Finding, Report, Row } from '../report.js';
import { columns, counted, digits, type Paint } from './style.js';
import { listed, STOPS, VERDICTS } from './verdicts.js';

/** A failure's first line is a sentence, and the rest is what was thrown. */
export function failureParts([sentence, ...code]: readonly string[] = []): Pick<Finding, 'remarks' | 'code'> {
  return sentence === undefined ? {} : { remarks: [sentence], code };
}

export function scenarioFinding(property: ScenarioProperty, passed: string): Finding {
  const { name, verdict, trace, preemptions, failure } = property;
  if (!trace) return { name, mark: verdict, detail: passed };
  const detail = `violated in ${counted(trace.steps.length, 'step')}, with ${counted(preemptions!, 'preemption')}`;
  return { name, mark: verdict, detail, trace, caption: `Counterexample to ${quote(name)}`, ...failureParts(failure) };
}

function stopText({ stopped, bounds }: ScenarioResult): string {
  if (stopped!.reason === 'states') return 'at the limit on schedules (--max-states)';
  if (stopped!.reason !== 'steps') return STOPS[stopped!.reason];
  if (bounds.some(({ name }) => name.startsWith('steps'))) return 'with no schedule complete. Raise --max-steps.';
  return 'by a schedule that seems never to end, as one with an interval or a polling loop may. Bound it with --max-steps.';
}

/** A fake that was left unwrapped, or a lease that no timer ends, would otherwise pass in silence. */
function assumptionRows({ calls, usesClock }: ScenarioResult): Row[] {
  const names = calls.map((name) => `${printable(name)}()`).join(', ');
  return listed('Assumes', [
    calls.length > 0
      ? `that only these calls wait for I/O: ${names}`
      : 'that no call waits for I/O, since none was wrapped',
    ...(usesClock ? ['that time passes only when a timer fires'] : []),
  ]);
}

function coverageRows(result: ScenarioResult): Row[] {
  const { verdict, preemptions, stopped, bounds, isEndless } = result;
  if (isEndless) return [['Covers', 'short schedules only, since some seem never to end']];
  if (verdict === 'violated') return [];
  const rows = bounds.map(({ name, cut }): Row => {
    return ['Bound', `${quote(name)} ${cut === 0 ? 'cut nothing' : `left out at least ${counted(cut, 'schedule')}`}`];
  });
  if (!stopped) return [...rows, ...assumptionRows(result)];
  const covered =
    preemptions === null
      ? 'only some of the schedules with no preemption'
      : `every schedule with at most ${counted(preemptions, 'preemption')}`;
  return [['Stopped', stopText(result)], ['Covered', covered], ...rows];
}

export function scenarioReport(result: ScenarioResult): Report {
  const { spec, params, verdict, properties, schedules, steps, bounds, stats } = result;
  const isBounded = verdict === 'holds' && bounds.some(({ cut }) => cut > 0);
  return {
    title: spec,
    params,
    ...VERDICTS[verdict],
    headline: `${counted(schedules, 'schedule')}, ${counted(steps, 'step')}`,
    findings: properties.map((each) => scenarioFinding(each, each.verdict + (isBounded ? ' within the bounds' : ''))),
    notes: coverageRows(result),
    seconds: stats.seconds,
  };
}

export function scenarioStatsText({ levels, depth, stats }: ScenarioResult, paint: Paint): string {
  const byPreemptions = levels.map((count, at) => `${digits(count)} with ${counted(at, 'preemption')}`);
  const rows: Row[] = [
    ['Size', `up to ${counted(depth, 'step')} in a schedule, ${digits(stats.peakMiB)} MiB at most`],
    ...listed('Schedules', byPreemptions),
  ];
  return `\n${columns(rows, '  ', (label) => paint('dim', label)).join('\n')}\n`;
}

export function scenarioProgressText({ schedules, preemptions, seconds }: ScenarioProgress): string {
  const rate = `${digits(schedules / seconds)}/s`;
  return `Searching: ${counted(schedules, 'schedule')}, ${rate}, now with ${counted(preemptions, 'preemption')}`;
}
