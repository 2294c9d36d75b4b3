// What the results of `check` and `fuzz` have in common.
import type { CheckResult, PropertyResult } from '../check/result.js';
import { printable, quote } from '../text/escape.js';
import { counted, type Paint } from './style.js';
import { traceLines } from './trace.js';

export type Row = [label: string, text: string];

const MARKS = { holds: ['green', '✓'], violated: ['red', '✗'], unknown: ['yellow', '?'] } as const;
const HEADLINES = {
  holds: ['green', 'Holds'],
  'no-violation-found': ['green', 'No violation found'],
  violated: ['red', 'Violated'],
  incomplete: ['yellow', 'Incomplete'],
} as const;

export const STOPS = {
  states: 'at the limit on states (--max-states)',
  time: 'at the limit on time (--max-time)',
  memory: 'at the limit on memory (--max-memory)',
  interrupt: 'by an interrupt',
};

export function headline(verdict: keyof typeof HEADLINES, covered: string, seconds: number, paint: Paint): string {
  const [colour, text] = HEADLINES[verdict];
  return `${paint(['bold', colour], `${text}.`)} ${covered}, in ${seconds.toFixed(2)} s`;
}

export function markedLine(mark: keyof typeof MARKS, name: string, detail: string, paint: Paint): string {
  const [colour, sign] = MARKS[mark];
  return `  ${paint(colour, sign)} ${printable(name)}: ${paint(colour, detail)}`;
}

export function violationDetail({ trace }: Pick<PropertyResult, 'trace'>): string {
  if (!trace) return 'violated, never reached';
  if (trace.loop === undefined) return `violated in ${counted(trace.steps.length, 'step')}`;
  const looping = trace.steps.length - trace.loop;
  return `violated by ${looping > 0 ? `a loop of ${counted(looping, 'step')}` : 'stopping'} after ${counted(trace.loop, 'step')}`;
}

export function counterexampleLines(
  title: string,
  { name, kind, verdict, trace }: PropertyResult,
  paint: Paint,
): string[] {
  if (verdict !== 'violated' || !trace) return [];
  const ending = kind === 'noDeadlock' ? ['  No action is enabled.'] : [];
  return [paint('bold', `${title} to ${quote(name)}:`), '', ...traceLines(trace, paint), ...ending, ''];
}

export function boundRows({ bounds }: Pick<CheckResult, 'bounds'>): Row[] {
  return bounds.map(({ name, cut }) => [
    'Bound',
    `${quote(name)} ${cut === 0 ? 'cut nothing' : `cut ${counted(cut, 'step')}`}`,
  ]);
}

export function idleRows(label: string, { actions }: Pick<CheckResult, 'actions'>): Row[] {
  const idle = actions.filter(({ fired }) => fired === 0).map(({ name }) => quote(name));
  return idle.length > 0 ? [[label, idle.join(', ')]] : [];
}

export const NO_PROPERTIES = '  The spec has no properties. Add one with m.always().';
