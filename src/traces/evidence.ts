import { type Reading, readBy } from '../engine/learning/explain.js';
import { isBookkeeping, PROCESSES, withoutBookkeeping } from '../spec/bookkeeping.js';
import type { Check, Definition, Liveness, LivenessId } from '../spec/definition.js';
import { breaks } from '../spec/semantics/lasso.js';
import { stepsFrom } from '../spec/semantics/plain.js';
import { type Step, statesOf, type Trace } from '../spec/trace.js';
import { equal } from '../values/compare.js';
import { type Path, valueAt } from '../values/path.js';
import { showKey, showPath, showValue } from '../values/text/values.js';
import { ValueSet } from '../values/value-set.js';
import { type AbstractTrace, abstractTrace } from './abstract-trace.js';

const SMALL_SET = 5;

/** A value that a violated property read in the last state, as text. */
export interface Evidence {
  /** The keys that lead to it, and then the member, if it is one of a set. */
  path: string[];
  field: string;
  value: string;
  /** The step that last changed it, or 0 if none did. */
  step: number;
}

/** Whether it leads to what a process's `at` reads. */
const isLabel = (path: Path): boolean => path[0] === PROCESSES && path[1] === 'labels' && path.length === 4;

function evidenceFor({ path, member }: Reading, states: readonly unknown[], showsChange: boolean): Evidence {
  const look = (state: unknown): unknown =>
    member === undefined
      ? withoutBookkeeping(valueAt(state, path))
      : (valueAt(state, path) as Set<unknown>).has(member);
  const now = look(states.at(-1));
  const step = states.findLastIndex((state) => !equal(look(state), now)) + 1;
  const was = showsChange && step > 0 && step === states.length - 1 ? `${showValue(look(states.at(-2)))} → ` : '';
  const call = isLabel(path) ? `${showValue(path[2])}.at(${showKey(path[3] as string)})` : undefined;
  return {
    path: call ? [call] : [...path, ...(member === undefined ? [] : [member])].map(showValue),
    field: call ?? showPath(path),
    value: member === undefined ? was + showValue(now) : `${now ? 'has' : 'lacks'} ${showValue(member)}`,
    step,
  };
}

/** Splits a read of a small set into its members, so that each can name the step that added it. */
function byMember(reading: Reading, state: unknown): Reading[] {
  const value = valueAt(state, reading.path);
  const isSet = reading.member === undefined && (value instanceof Set || value instanceof ValueSet);
  return isSet && value.size > 0 && value.size <= SMALL_SET
    ? [...value].map((member) => ({ ...reading, member }))
    : [reading];
}

/** For a property over ids: the first case that a lasso violates. */
const brokenCase = ({ cases }: Liveness, lasso: Trace): Liveness | undefined =>
  cases?.find((each) => breaks(each, lasso));

/** The values that a property read at the end of its counterexample, in the order in which they were set. */
export function evidenceOf(property: Check | Liveness, trace: Trace): Evidence[] {
  if (property.kind === 'noDeadlock' || property.kind === 'assertion') return [];
  const states = statesOf(trace);
  const readings = ('tests' in property ? (brokenCase(property, trace) ?? property).tests : [property]).flatMap(
    (test) => readBy(test, states),
  );
  const evidence = readings
    .filter(({ path }) => isLabel(path) || !path.some(isBookkeeping))
    .flatMap((reading) => byMember(reading, states.at(-1)))
    .map((reading) => evidenceFor(reading, states, property.kind === 'everyStep'));
  return [...new Map(evidence.map((each) => [JSON.stringify(each.path), each])).values()].sort(
    (a, b) => a.step - b.step,
  );
}

/** What a result says about a violation, apart from its trace. */
export interface Explanation {
  /** The values that the property read in the last state. */
  evidence: Evidence[];
  /** For a liveness property over ids: the first id that the lasso fails. */
  id?: LivenessId;
  /** For a deadlock: the steps that are enabled in the last state. None of them changes it. */
  enabled?: Pick<Step, 'action' | 'args'>[];
  /** For a refinement: the states of the abstract spec. */
  abstract?: AbstractTrace;
}

export function explain({ actions }: Definition, property: Check | Liveness, trace: Trace): Explanation {
  if ('test' in property && property.refinement) return { evidence: [], abstract: abstractTrace(property, trace) };
  const id = 'tests' in property ? brokenCase(property, trace)?.id : undefined;
  if (property.kind !== 'noDeadlock') return { evidence: evidenceOf(property, trace), ...(id !== undefined && { id }) };
  const enabled = Array.from(stepsFrom(actions, statesOf(trace).at(-1)), ({ action, args }) => ({ action, args }));
  return { evidence: [], enabled };
}
