// What the reports of `check` and `fuzz` have in common.

import type { CheckResult, PropertyResult } from '../../analyses/check/result.js';
import { failureOf } from '../../spec/semantics/assertions.js';
import { showLocation } from '../../spec/site.js';
import type { Trace } from '../../spec/trace.js';
import { atMost } from '../../values/text/abridge.js';
import { printable, quote } from '../../values/text/escape.js';
import { showStep } from '../../values/text/values.js';
import { whereProcessesWait, withCause } from '../causes.js';
import type { Finding, Report, Row } from '../report.js';
import { counted } from './style.js';

const MAX_STEPS_SHOWN = 8;
const MAX_MESSAGE_LINES = 40;

export const VERDICTS = {
  holds: { mark: 'holds', verdict: 'Holds.' },
  'no-violation-found': { mark: 'holds', verdict: 'No violation found.' },
  violated: { mark: 'violated', verdict: 'Violated.' },
  incomplete: { mark: 'unknown', verdict: 'Incomplete.' },
} satisfies Record<string, Pick<Report, 'mark' | 'verdict'>>;

export const STOPS = {
  states: 'at the limit on states (--max-states)',
  depth: 'at the limit on depth (--max-depth)',
  time: 'at the limit on time (--max-time)',
  memory: 'at the limit on memory (--max-memory)',
  disk: 'because the disk is full',
  interrupt: 'by an interrupt',
};

export const isSafety = ({ kind }: Pick<PropertyResult, 'kind'>): boolean =>
  ['always', 'everyStep', 'noDeadlock', 'assertion'].includes(kind);

/** Follows "violated", for a property over ids. */
export const forId = ({ id }: Pick<PropertyResult, 'id'>): string =>
  id === undefined ? '' : ` for ${printable(`${id}`)}`;

function violationDetail({ trace, id }: Pick<PropertyResult, 'trace' | 'id'>): string {
  if (!trace) return 'violated, never reached';
  if (trace.loop === undefined) return `violated in ${counted(trace.steps.length, 'step')}`;
  const looping = trace.steps.length - trace.loop;
  const how = looping > 0 ? `a loop of ${counted(looping, 'step')}` : 'stopping';
  return `violated${forId({ id })} by ${how} ${trace.loop === 0 ? 'at the start' : `after ${counted(trace.loop, 'step')}`}`;
}

function whyStuck(enabled: NonNullable<PropertyResult['enabled']>): string {
  if (enabled.length === 0) return 'No action is enabled.';
  const steps = enabled.map(({ action, args }) => showStep(action, args));
  const advice = 'If the protocol may rest there, say so with m.noDeadlock(isFinal).';
  return `These steps are enabled, but none changes the state: ${atMost(steps, MAX_STEPS_SHOWN).join(', ')}. ${advice}`;
}

/** What follows a trace whose last step fails an assertion. */
export function failureWords(trace: Trace | undefined): Pick<Finding, 'remarks' | 'code'> {
  const failure = failureOf(trace);
  if (!failure) return {};
  const where = failure.location ? `, at ${showLocation(failure.location)}` : '';
  const lines = failure.message.split(/\r?\n/).filter((line) => line.trim() !== '');
  const more = lines.length - MAX_MESSAGE_LINES;
  return {
    remarks: [`The effect of step ${trace!.steps.length} fails an assertion${where}:`],
    code: [
      ...lines.slice(0, MAX_MESSAGE_LINES).map(printable),
      ...(more > 0 ? [`and ${counted(more, 'more line')}`] : []),
    ],
  };
}

export function violation(title: string, property: Omit<PropertyResult, 'verdict'>): Finding {
  const { name, trace, evidence, enabled, abstract } = property;
  const cause = enabled
    ? { trace, remarks: [whyStuck(enabled), ...whereProcessesWait(trace!)] }
    : withCause(trace, abstract);
  return {
    name,
    mark: 'violated',
    detail: violationDetail(property),
    caption: `${title} to ${quote(name)}${forId(property)}`,
    evidence,
    ...cause,
    ...failureWords(trace),
  };
}

export function boundRows({ bounds }: Pick<CheckResult, 'bounds'>): Row[] {
  return bounds.map(({ name, cut, cutExact }) => [
    'Bound',
    `${quote(name)} ${cut === 0 ? 'cut nothing' : `cut ${counted(cutExact ?? cut, 'step')}`}`,
  ]);
}

export function idleRows(label: string, { actions }: Pick<CheckResult, 'actions'>): Row[] {
  const idle = actions.filter(({ fired }) => fired === 0).map(({ name }) => quote(name));
  return idle.length > 0 ? [[label, idle.join(', ')]] : [];
}

/** Rows that share one label. */
export const listed = (label: string, texts: readonly string[]): Row[] =>
  texts.map((text, at) => [at === 0 ? label : '', text]);
