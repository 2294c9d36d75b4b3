// An effect must behave as it would on a real, mutable copy of the state. It gets an immer draft instead only if it
// cannot tell the difference.
import { enableMapSet, Immer, isDraft } from 'immer';
import { equal } from '../../values/compare.js';
import { clone, normalize } from '../../values/copy.js';
import { entriesOf } from '../../values/entries.js';
import { containerKind, isObject } from '../../values/kinds.js';
import { Replacement } from '../next-state.js';
import { forgetRecord } from '../record.js';
import { BadAnswer, refusePromise } from './blame.js';
import { calling, vettingOf } from './calling.js';
import { type Point, runClause } from './clauses.js';

export const RETURNED_STATE = 'returned a new state. Change the draft instead: (s) => { s.x = 1; }.';

const immer = new Immer({ autoFreeze: false });

/** Whether an effect's return value could be meant as the next state. */
export function looksLikeState(answer: unknown, state: object): boolean {
  if (!isObject(answer) || containerKind(answer) !== containerKind(state)) return false;
  const fields = Object.keys(state);
  // A constant or a set's member is frozen, and an assignment of one returns it.
  if (Object.isFrozen(answer)) return fields.length > 0 && fields.every((field) => field in answer);
  // A helper may return an account of what it did, such as `{ ok: false }`.
  return containerKind(state) !== 'record' || fields.length === 0 || fields.some((field) => field in answer);
}

/** Whether it is a record with just the fields of the state, as `{ ...s, x: 1 }` is. */
export function hasSameFields(answer: unknown, state: unknown): boolean {
  if (!isObject(answer) || !isObject(state) || containerKind(answer) !== 'record') return false;
  const fields = containerKind(state) === 'record' ? Object.keys(state) : [];
  return (
    fields.length > 0 &&
    fields.length === Object.keys(answer).length &&
    fields.every((field) => Object.hasOwn(answer, field))
  );
}

/** Whether an effect's return value is surely no mistake, so that it can be ignored. */
export function isPlainAnswer(answer: unknown, state: object, hasChanged: boolean): boolean {
  refusePromise(answer);
  if (answer instanceof Replacement) return false;
  return !hasSameFields(answer, state) && (hasChanged || !looksLikeState(answer, state));
}

/** Whether the state, or an object in it, passes the test. */
function somePart(state: unknown, test: (part: object) => boolean): boolean {
  const kind = isObject(state) && containerKind(state);
  if (!kind) return false;
  return test(state as object) || entriesOf(state, kind).some(([, part]) => somePart(part, test));
}

/** The mutable objects of a state. The members of a ValueSet are not among them. */
function objectsIn(state: unknown, found: Set<unknown> = new Set()): Set<unknown> {
  if (!isObject(state) || found.has(state)) return found;
  const kind = containerKind(state);
  found.add(state);
  if (kind === 'record' || kind === 'array' || kind === 'map')
    for (const part of kind === 'map' ? (state as Map<unknown, unknown>).values() : Object.values(state))
      objectsIn(part, found);
  return found;
}

/** `whole` is what the effect returned, if that has just the fields of the state. */
function refuseNewState(whole: unknown, state: object, after: unknown): void {
  // The value of an assignment or a removal is a part of one of the states.
  if (whole && ![after, state].some((each) => somePart(each, (part) => equal(part, whole))))
    throw new BadAnswer(RETURNED_STATE);
}

function runOnCopy(point: Point, state: object): unknown {
  const copy = clone(state);
  const own = objectsIn(copy);
  const answer = runClause(point, copy);
  refusePromise(answer);
  if (answer instanceof Replacement) return normalize(answer.state);
  const after = normalize(copy);
  if (own.has(answer)) return after;
  // An array method that changed nothing may return an empty array.
  const returnedAnother = looksLikeState(answer, state) && !(Array.isArray(answer) && answer.length === 0);
  if (returnedAnother && equal(after, state) && [...objectsIn(copy)].every((part) => own.has(part)))
    throw new BadAnswer(`changed nothing and ${RETURNED_STATE}`);
  refuseNewState(hasSameFields(answer, copy) && normalize(answer), state, after);
  return after;
}

/** Throws wherever the effect may be at fault. */
function runOnDraft(point: Point, state: object): unknown {
  let returnedAnother = false;
  let whole: unknown;
  const next = immer.produce(state, (draft) => {
    const answer = runClause(point, draft);
    refusePromise(answer);
    if (isDraft(answer)) return;
    if (hasSameFields(answer, draft)) whole = normalize(answer);
    returnedAnother = looksLikeState(answer, state);
  });
  if (next === state && returnedAnother) throw new BadAnswer(`changed nothing and ${RETURNED_STATE}`);
  const after = normalize(next);
  refuseNewState(whole, state, after);
  return after;
}

let lastState: { state: object; isDraftable: boolean } | undefined;

/** immer's Sets and Maps are not like real ones: an iterator of theirs, for one, does not see later changes. */
function isDraftable(state: object): boolean {
  const isCollection = (part: unknown): boolean => /^(set|map)$/.test(containerKind(part as object)!);
  if (lastState?.state !== state) lastState = { state, isDraftable: ![...objectsIn(state)].some(isCollection) };
  return lastState.isDraftable;
}

/** The state after the effect, which is the next clause. */
export function runEffect(point: Point, state: object): unknown {
  const vetting = vettingOf(point);
  const onDraft = (): unknown => runOnDraft(point, state);
  if (vetting.needsDraft) {
    // This setting affects every user of this copy of immer, so it waits until an effect needs a draft.
    enableMapSet();
    return calling(point, vetting, onDraft);
  }
  if (!vetting.dropsWrites && !vetting.deletesItems && isDraftable(state)) {
    try {
      return calling(point, vetting, onDraft);
    } catch {
      // A draft refuses some things, such as being frozen, so the effect is run again on a real copy.
      forgetRecord();
    }
  }
  return calling(point, vetting, () => runOnCopy(point, state));
}
