// The plain semantics: the definition of what a spec means. Nothing here is cached.
import { thawed } from '../../values/thawing.js';
import type { Action, Check } from '../definition.js';
import { recording, type StepRecord } from '../record.js';
import type { Step } from '../trace.js';
import { blame, checkCulprit, clauseCulprit, requireBoolean } from './blame.js';
import { calling, vettingOf } from './calling.js';
import { argsOf, nextClause, outcomesOf, type Point, runClause } from './clauses.js';
import { runEffect } from './effects.js';

function blameClause(point: Point, thrown: unknown): Error {
  return blame(clauseCulprit(point.action, nextClause(point), argsOf(point)), thrown);
}

/** The outcomes of the next clause, which must not be the effect. */
export function outcomesAt(point: Point, state: unknown): readonly unknown[] {
  try {
    return calling(point, vettingOf(point), () => outcomesOf(nextClause(point), runClause(point, thawed(state))));
  } catch (thrown) {
    throw blameClause(point, thrown);
  }
}

/** The state after the effect, which is the next clause. */
export function applyEffect(point: Point, state: unknown): unknown {
  try {
    return runEffect(point, state as object);
  } catch (thrown) {
    throw blameClause(point, thrown);
  }
}

function rethrow(error: unknown): never {
  throw error;
}

function* pointsAfter(point: Point, state: unknown, onError: (error: unknown) => void): Generator<Point> {
  let outcomes: readonly unknown[] = [];
  try {
    if (nextClause(point).kind !== 'do') outcomes = outcomesAt(point, state);
  } catch (error) {
    onError(error);
  }
  if (nextClause(point).kind === 'do') yield point;
  for (const [position, value] of outcomes.entries()) {
    yield* pointsAfter({ action: point.action, choices: [...point.choices, { value, position }] }, state, onError);
  }
}

/** The choices with which an action reaches its effect. If `onError` returns, that choice is skipped. */
export function enabledPoints(
  action: Action,
  state: unknown,
  onError: (error: unknown) => void = rethrow,
): Generator<Point> {
  return pointsAfter({ action, choices: [] }, state, onError);
}

interface Taken {
  point: Point;
  record: StepRecord;
  next: unknown;
}

function take(point: Point, state: unknown): Taken {
  const record: StepRecord = {};
  return { point, record, next: recording(record, () => applyEffect(point, state)) };
}

export function toStep({ point, record, next }: Taken): Step {
  return { action: point.action.name, args: argsOf(point), ...record, state: next };
}

export function stepAt(point: Point, state: unknown): Step {
  return toStep(take(point, state));
}

/** What `takeAt` gives at each point where an action is enabled. If `onError` returns, that point is skipped. */
export function* takeEach<T extends object>(
  action: Action,
  state: unknown,
  takeAt: (point: Point, state: unknown) => T,
  onError: (error: unknown) => void = rethrow,
): Generator<T> {
  for (const point of enabledPoints(action, state, onError)) {
    let taken: T | undefined;
    try {
      taken = takeAt(point, state);
    } catch (error) {
      onError(error);
    }
    if (taken) yield taken;
  }
}

/** The states that an action leads to, each with the choices made. */
export function successorsBy(action: Action, state: unknown, onError?: (error: unknown) => void): Generator<Taken> {
  return takeEach(action, state, take, onError);
}

/** The steps from `state`, in the order of the actions and then of their domains. */
export function* stepsFrom(
  actions: readonly Action[],
  state: unknown,
  onError?: (error: unknown) => void,
): Generator<Step> {
  for (const action of actions) for (const taken of successorsBy(action, state, onError)) yield toStep(taken);
}

/** Runs a property's or a bound's test. Only `everyStep` is given `after`. */
export function runCheck(check: Check, state: unknown, after?: unknown): boolean {
  try {
    return calling(check, vettingOf(check), () =>
      requireBoolean(after === undefined ? check.test(thawed(state)) : check.test(thawed(state), thawed(after))),
    );
  } catch (thrown) {
    throw blame(checkCulprit(check), thrown);
  }
}
