// Turns whatever goes wrong in a user's function into an error that names the action or property.

import { ReadOnlyError } from '../../values/freeze.js';
import { isObject, NotPlainData } from '../../values/kinds.js';
import { isError, isPromise } from '../../values/realms.js';
import { printable, quote } from '../../values/text/escape.js';
import { showPath, showStep } from '../../values/text/values.js';
import { describe } from '../arguments.js';
import type { Action, Check, Clause } from '../definition.js';
import { SpecError } from '../errors.js';
import type { Site } from '../site.js';

/** A function of the user's, as a message names it. */
export interface Culprit {
  label: string;
  site: Site;
  isEffect: boolean;
}

/** A function returned something that its place does not allow. The message continues the culprit's label. */
export class BadAnswer extends Error {}

const PARTS = { when: 'guard', tag: 'binding before .fair()', do: 'effect' };

export function clauseCulprit(action: Action, clause: Clause, args: Record<string, unknown>): Culprit {
  const part = 'binding' in clause ? `binding ${quote(clause.binding)}` : PARTS[clause.kind];
  const label = `${action.process ? 'Process' : `The ${part} of action`} ${showStep(action.name, args)}`;
  return { label, site: clause.site, isEffect: clause.kind === 'do' };
}

export function checkCulprit({ kind, name, site }: Check): Culprit {
  return { label: `${kind === 'bound' ? 'Bound' : 'Property'} ${quote(name)}`, site, isEffect: false };
}

export function refusePromise(answer: unknown): void {
  if (!isPromise(answer)) return;
  answer.catch(() => {}); // It may yet fail, on a revoked draft, and that would end the process.
  throw new BadAnswer('returned a promise. A step happens at once: model a wait as two actions.');
}

export function requireBoolean(answer: unknown): boolean {
  if (typeof answer === 'boolean') return answer;
  refusePromise(answer);
  const fix = answer === undefined ? 'Is a "return" missing, or a field absent?' : 'Compare it with something.';
  throw new BadAnswer(`returned ${isObject(answer) ? 'an object' : describe(answer)}, not true or false. ${fix}`);
}

function isRefusedWrite(thrown: unknown): boolean {
  if (thrown instanceof ReadOnlyError) return true;
  return (
    isError(thrown) &&
    thrown.name === 'TypeError' &&
    /read only|not extensible|Cannot (delete|remove)/.test(thrown.message)
  );
}

function explain(thrown: unknown, isEffect: boolean): string {
  if (thrown instanceof BadAnswer) return thrown.message;
  if (thrown instanceof SpecError) return `failed: ${thrown.message}`;
  if (thrown instanceof NotPlainData) {
    const where = thrown.path.length > 0 ? `${showPath(thrown.path)} is` : 'it is';
    return `made a value that is not plain data: ${where} ${thrown.problem}. ${thrown.fix}`;
  }
  if (isRefusedWrite(thrown)) {
    return isEffect
      ? 'changed a frozen value: a member of a ValueSet, or a constant of .for(). Change a clone() of it instead.'
      : 'changed the state, which only .do() may. Work on a copy: toSorted() for sort(), or clone().';
  }
  if (isError(thrown) && thrown.message.startsWith('[Immer]') && isEffect) {
    return `threw ${printable(thrown.message)}. This effect is given a plain copy, not a draft: use clone() for current().`;
  }
  return `threw ${isError(thrown) ? printable(`${thrown.name}: ${thrown.message}`) : describe(thrown)}`;
}

export function blame({ label, site, isEffect }: Culprit, thrown: unknown): SpecError {
  return new SpecError(`${label} ${explain(thrown, isEffect)}`, { site, cause: thrown });
}

export function impure({ label, site }: Pick<Culprit, 'label' | 'site'>): SpecError {
  const advice =
    'It must depend only on the state and its bindings: look for an outer variable, or a cache, that changes ' +
    'from one call to the next.';
  return new SpecError(`${label} is not pure: it behaved differently in two runs on one state. ${advice}`, { site });
}
