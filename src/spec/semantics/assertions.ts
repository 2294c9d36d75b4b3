// An assertion that fails in an effect is a finding about the protocol. Anything else that is thrown is a fault of the spec.
import { stripVTControlCharacters } from 'node:util';
import { isObject } from '../../values/kinds.js';
import type { Action, Check } from '../definition.js';
import { SpecError } from '../errors.js';
import { recording, type StepRecord } from '../record.js';
import type { Step, Trace } from '../trace.js';
import type { Point } from './clauses.js';
import { applyEffect, takeEach, toStep } from './plain.js';

/** The property that every spec has without declaring it. A step violates it, so its test is true of any state. */
export const ASSERTION: Check = { kind: 'assertion', name: 'assertion', test: () => true, site: {} };

/**
 * It goes by names, since the class differs by library and by realm. Jest's matchers, and those that are added to vitest,
 * throw classes of their own.
 */
function isAssertionError(thrown: unknown): thrown is Error {
  if (!isObject(thrown)) return false;
  const { name, constructor: type } = thrown as Error;
  return name === 'AssertionError' || /^(Assertion|JestAssertion|JestExtend)Error$/.test(type?.name);
}

/** The step at `point`. If its effect fails an assertion, it has a `failure` and changes nothing. */
export function attemptAt(point: Point, state: unknown): Step {
  const record: StepRecord = {};
  try {
    return toStep({ point, record, next: recording(record, () => applyEffect(point, state)) });
  } catch (error) {
    if (!(error instanceof SpecError && isAssertionError(error.cause))) throw error;
    const message = stripVTControlCharacters(String(error.cause.message)).trim();
    return { ...toStep({ point, record, next: state }), failure: { message, location: error.location } };
  }
}

/** As `stepsFrom`, with the steps that fail an assertion among the others. */
export function* attemptsFrom(
  actions: readonly Action[],
  state: unknown,
  onError?: (error: unknown) => void,
): Generator<Step> {
  for (const action of actions) yield* takeEach(action, state, attemptAt, onError);
}

/** A step that fails an assertion leads nowhere, so it can only be the last. */
export const failureOf = (trace: Trace | undefined): Step['failure'] => trace?.steps.at(-1)?.failure;
