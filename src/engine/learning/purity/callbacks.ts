// A set's callback can be learned member by member only if the answer for one cannot depend on the others, as it does
// in `votes.some(() => ++n >= 2)`. No run can show that, so its source is read, and that of every function it calls.
import { types } from 'node:util';
import { quorums, range, subsets } from '../../../spec/domains.js';
import { equal } from '../../../values/compare.js';
import { clone } from '../../../values/copy.js';
import { ValueBag } from '../../../values/value-bag.js';
import { ValueSet } from '../../../values/value-set.js';
import { scopesOf } from './closures.js';
import { type Harmless, readSource } from './source.js';

const TRUSTED = new Set<unknown>([
  equal,
  clone,
  range,
  subsets,
  quorums,
  ValueSet,
  Number,
  String,
  Boolean,
  BigInt,
  Set,
  Map,
  JSON.stringify,
]);

const bySource = new Map<string, Harmless | undefined>();
/** By function, not by source: one text may be closed over different helpers. */
const cleared = new WeakSet<object>();

export const sourceOf = (callback: unknown): string => Function.prototype.toString.call(callback);

function harmlessPart(callback: object): Harmless | undefined {
  const source = sourceOf(callback);
  if (!bySource.has(source)) bySource.set(source, readSource(source));
  return bySource.get(source);
}

/** The value of `a.b.c`. A view of the state is not looked into, since that would count as a read. */
function lookUp(scopes: readonly object[], names: readonly string[]): unknown {
  const scope = scopes.find((each) => Object.hasOwn(each, names[0]!));
  return names.reduce<unknown>(
    (owner, name) => (types.isProxy(owner) ? undefined : (owner as Record<string, unknown> | undefined)?.[name]),
    scope,
  );
}

/** Whether a method is JavaScript's or ours. One that was not found belongs to the state. */
function isBuiltIn(method: unknown): boolean {
  if (typeof method !== 'function') return true;
  const isOurs = [ValueSet, ValueBag].some(
    ({ prototype }) => Object.getOwnPropertyDescriptor(prototype, method.name)?.value === method,
  );
  return isOurs || (sourceOf(method).includes('[native code]') && !method.name.startsWith('bound '));
}

function changesNothing(callback: unknown, underWay: Set<unknown>, onAlias: () => void): boolean {
  if (TRUSTED.has(callback) || underWay.has(callback)) return true;
  if (typeof callback !== 'function') return false;
  const part = harmlessPart(callback);
  if (!part) return false;
  const { helpers, iterated, methods } = part;
  if (helpers.length + iterated.length + methods.length === 0 || cleared.has(callback)) return true;
  const scopes = scopesOf(callback);
  underWay.add(callback);
  return (
    scopes.length > 0 &&
    iterated.every((names) => lookUp(scopes, [...names, 'next']) === undefined) &&
    methods.every((names) => {
      const method = lookUp(scopes, names);
      return isBuiltIn(method) || changesNothing(method, underWay, onAlias);
    }) &&
    helpers.every((names) => {
      const helper = lookUp(scopes, names);
      if (typeof helper === 'function' && helper.name !== names.at(-1)) onAlias();
      return changesNothing(helper, underWay, onAlias);
    })
  );
}

/**
 * Whether calling this function, with one argument, certainly changes nothing. `onAlias` is told of each helper that
 * it calls by a name other than the helper's own, such as a parameter's.
 */
export function isPerMember(callback: unknown, onAlias: () => void = () => {}): boolean {
  // A second parameter would be given a position.
  if (typeof callback !== 'function' || (harmlessPart(callback)?.arity ?? Infinity) > 1) return false;
  const visited = new Set<object>();
  const harmless = changesNothing(callback, visited, onAlias);
  // Functions that call each other are known to be harmless only once all of them are.
  if (harmless) for (const each of visited) cleared.add(each);
  return harmless;
}
