// The plain semantics: the definition of what a spec means. Nothing here is cached.
import { enableMapSet, Immer, isDraft } from 'immer';
import type { Action, Check } from '../spec/definition.js';
import { recording, type StepRecord } from '../spec/record.js';
import type { Step } from '../spec/trace.js';
import { normalize } from '../values/copy.js';
import { containerKind, isObject } from '../values/kinds.js';
import { BadAnswer, blame, checkCulprit, clauseCulprit, refusePromise, requireBoolean } from './blame.js';
import { argsOf, nextClause, outcomesOf, type Point, runClause } from './clauses.js';

enableMapSet();
const immer = new Immer({ autoFreeze: false });

export function blameClause(point: Point, thrown: unknown): Error {
  return blame(clauseCulprit(point.action, nextClause(point), argsOf(point)), thrown);
}

/** The values with which the next clause, which is not the effect, goes on. */
export function outcomesAt(point: Point, state: unknown): readonly unknown[] {
  try {
    return outcomesOf(nextClause(point), runClause(point, state));
  } catch (thrown) {
    throw blameClause(point, thrown);
  }
}

/** Whether an effect's return value could be meant as the next state. */
export function looksLikeState(answer: unknown, stateKind: string | undefined): boolean {
  return isObject(answer) && containerKind(answer) === stateKind && !Object.isFrozen(answer);
}

/** The state after the effect, which is the next clause. */
export function applyEffect(point: Point, state: unknown): unknown {
  try {
    let returnedAnother = false;
    const next = immer.produce(state as object, (draft) => {
      const answer = runClause(point, draft);
      refusePromise(answer);
      returnedAnother = !isDraft(answer) && looksLikeState(answer, containerKind(state as object));
      // An array method that changed nothing may return an empty array.
      if (Array.isArray(answer) && answer.length === 0) returnedAnother = false;
    });
    if (next === state && returnedAnother) {
      throw new BadAnswer('changed nothing and returned a new state. Change the draft instead: (s) => { s.x = 1; }.');
    }
    return normalize(next);
  } catch (thrown) {
    throw blameClause(point, thrown);
  }
}

interface Taken {
  point: Point;
  record: StepRecord;
  next: unknown;
}

function* stepsAt(point: Point, state: unknown, onError: (error: unknown) => void): Generator<Taken> {
  let outcomes: readonly unknown[] = [];
  try {
    const record: StepRecord = {};
    if (nextClause(point).kind === 'do')
      yield { point, record, next: recording(record, () => applyEffect(point, state)) };
    else outcomes = outcomesAt(point, state);
  } catch (error) {
    onError(error);
  }
  for (const [position, value] of outcomes.entries()) {
    yield* stepsAt({ action: point.action, choices: [...point.choices, { value, position }] }, state, onError);
  }
}

function rethrow(error: unknown): never {
  throw error;
}

/** The states that an action leads to, each with the choices made. If `onError` returns, that choice is skipped. */
export function successorsBy(
  action: Action,
  state: unknown,
  onError: (error: unknown) => void = rethrow,
): Generator<Taken> {
  return stepsAt({ action, choices: [] }, state, onError);
}

/** The steps from `state`, in the order of the actions and then of their domains. */
export function* stepsFrom(
  actions: readonly Action[],
  state: unknown,
  onError?: (error: unknown) => void,
): Generator<Step> {
  for (const action of actions) {
    for (const { point, record, next } of successorsBy(action, state, onError)) {
      yield { action: action.name, args: argsOf(point), ...record, state: next };
    }
  }
}

/** Runs a property's or a bound's test. Only `everyStep` is given `after`. */
export function runCheck(check: Check, state: unknown, after?: unknown): boolean {
  try {
    return requireBoolean(after === undefined ? check.test(state) : check.test(state, after));
  } catch (thrown) {
    throw blame(checkCulprit(check), thrown);
  }
}
