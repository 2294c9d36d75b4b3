import type { FuzzedProperty, FuzzResult } from '../../analyses/fuzz/result.js';
import type { ScenarioFuzzResult } from '../../analyses/scenario/types.js';
import { quote } from '../../values/text/escape.js';
import type { Finding, Report, Row } from '../report.js';
import { scenarioFinding } from './scenario.js';
import { counted, digits } from './style.js';
import { boundRows, idleRows, isSafety, listed, STOPS, VERDICTS, violation } from './verdicts.js';

function findingOf(property: FuzzedProperty): Finding {
  const { name, kind, verdict, reached } = property;
  if (verdict === 'violated') return violation('Counterexample', property);
  if (reached) return { name, mark: 'holds', detail: `reached in ${counted(reached, 'run')}` };
  const detail = isSafety(property)
    ? 'no violation found'
    : kind === 'sometimes'
      ? 'not reached'
      : 'not fuzzed, being liveness';
  return { name, mark: 'unknown', detail };
}

/** What the runs reached. */
function reachRows(result: FuzzResult | ScenarioFuzzResult): Row[] {
  if ('schedules' in result) {
    const cut = result.runs - result.schedules;
    return cut > 0 ? [['Cut', `${counted(cut, 'run')} did not end within --max-steps`]] : [];
  }
  const { actions, states, depth } = result;
  const taken = actions.filter(({ fired }) => fired > 0).map(({ name, fired }) => `${quote(name)} ${digits(fired)}`);
  return [
    ['Visited', `at least ${counted(states, 'state')}, in runs of up to ${counted(depth, 'step')}`],
    ...listed('Taken', taken),
    ...idleRows('Never taken', result),
    ...boundRows(result),
  ];
}

function coverageRows(result: FuzzResult | ScenarioFuzzResult): Row[] {
  const { seed, stopped, shrunkFrom } = result;
  const rows: Row[] = [['Seed', `${seed}`]];
  if (shrunkFrom !== undefined) return [...rows, ['Shrunk', `from a run of ${counted(shrunkFrom, 'step')}`]];
  if (stopped && stopped.reason !== 'steps')
    rows.push(['Stopped', `${STOPS[stopped.reason]}, before its runs were done`]);
  return [...rows, ...reachRows(result), ['Covers', 'these runs only. For a verdict, use check.']];
}

export function fuzzReport(result: FuzzResult | ScenarioFuzzResult): Report {
  const { spec, params, runs, steps, stats } = result;
  const isScenario = 'schedules' in result;
  return {
    title: spec,
    params,
    ...VERDICTS[result.verdict],
    headline: `${counted(runs, 'run')}, ${counted(steps, 'step')}`,
    findings: isScenario
      ? result.properties.map((each) => scenarioFinding(each, 'no violation found'))
      : result.properties.map(findingOf),
    notes: coverageRows(result),
    actions: isScenario ? undefined : result.actions,
    seconds: stats.seconds,
  };
}
