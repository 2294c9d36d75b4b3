// A set's callback can be learned member by member only if the answer for one cannot depend on the others, as it does
// in `votes.some(() => ++n >= 2)`. No run can show that, so its source is read, and that of every function it calls.
import { quorums, range, subsets } from '../../../spec/domains.js';
import { equal } from '../../../values/compare.js';
import { clone } from '../../../values/copy.js';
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

function changesNothing(callback: unknown, underWay: Set<unknown>, onAlias: () => void): boolean {
  if (TRUSTED.has(callback) || underWay.has(callback)) return true;
  if (typeof callback !== 'function') return false;
  const helpers = harmlessPart(callback)?.helpers;
  if (!helpers?.length) return helpers !== undefined;
  if (cleared.has(callback)) return true;
  const scopes = scopesOf(callback);
  underWay.add(callback);
  return helpers.every((names) => {
    const scope = scopes.find((each) => Object.hasOwn(each, names[0]!));
    const helper = names.reduce<unknown>(
      (owner, name) => (owner as Record<string, unknown> | undefined)?.[name],
      scope,
    );
    if (typeof helper === 'function' && helper.name !== names.at(-1)) onAlias();
    return changesNothing(helper, underWay, onAlias);
  });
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
