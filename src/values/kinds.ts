import type { Key } from './path.js';
import { isMap, isObjectPrototype, isSet } from './realms.js';

export type Primitive = string | number | boolean | bigint | null;
export type Kind = 'primitive' | 'array' | 'record' | 'set' | 'map' | 'valueSet' | 'valueBag';

/** Marks a `ValueSet`, and makes another from the given members. It lets this folder handle one without a cycle. */
export const NEW_VALUE_SET: unique symbol = Symbol('hustings.ValueSet');

/** Marks a `ValueBag`, which is handled as an object whose one field is a `ValueSet`. */
export const IS_VALUE_BAG: unique symbol = Symbol('hustings.ValueBag');

/** Marks the engine's stand-in for a Set or a Map. */
export const IS_STAND_IN: unique symbol = Symbol('hustings.standIn');

interface ValueSetLike {
  [NEW_VALUE_SET](members: Iterable<unknown>): unknown;
}

export const MAX_NESTING = 500;

/** A value that cannot be part of a state. `path` leads to it, and grows as the error unwinds. */
export class NotPlainData extends TypeError {
  readonly path: Key[] = [];
  readonly #containers: object[] = [];
  #tooDeep = false;

  constructor(
    public problem: string,
    public fix: string,
  ) {
    super(`${problem} is not plain data. ${fix}`);
  }

  static tooDeep(): NotPlainData {
    const error = new NotPlainData(`a value nested over ${MAX_NESTING} deep`, 'Hold a long chain in an array.');
    error.#tooDeep = true;
    return error;
  }

  /** Records that the fault lies under `key` of `container`. */
  under(container: object, key: Key): this {
    this.path.unshift(key);
    this.#containers.unshift(container);
    const again = this.#tooDeep ? this.#containers.indexOf(container, 1) : -1;
    if (again > 0) {
      this.path.length = this.#containers.length = again;
      this.problem = 'a cycle';
      this.fix = 'State is a tree: refer to the other object by its id.';
    }
    return this;
  }
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

/** Whether a collection is of no subclass, whose methods a copy would lose. immer's drafts are, but stand for plain ones. */
function isBase(collection: object, prototype: object | null): boolean {
  const above = prototype && Object.getPrototypeOf(prototype);
  return (above && isObjectPrototype(above)) || Symbol.for('immer-state') in collection;
}

/** The kind of an object, or `undefined` for an instance of some other class. */
export function containerKind(value: object): Exclude<Kind, 'primitive'> | undefined {
  const prototype = Object.getPrototypeOf(value);
  if (Array.isArray(value)) return prototype === Array.prototype || isBase(value, prototype) ? 'array' : undefined;
  if (prototype === Object.prototype || prototype === null) return 'record';
  if (prototype === Set.prototype) return 'set';
  if (prototype === Map.prototype) return 'map';
  if (Object.hasOwn(prototype, NEW_VALUE_SET)) return 'valueSet';
  if (Object.hasOwn(prototype, IS_VALUE_BAG)) return 'valueBag';
  // These are slower, and only a draft or a value from another realm needs them.
  if (isObjectPrototype(prototype)) return 'record';
  return !isBase(value, prototype) ? undefined : isSet(value) ? 'set' : isMap(value) ? 'map' : undefined;
}

/** Classifies a value without looking inside it. Throws `NotPlainData` for what a state cannot hold. */
export function kindOf(value: unknown): Kind {
  switch (typeof value) {
    case 'string':
    case 'boolean':
    case 'bigint':
      return 'primitive';
    case 'number':
      if (Number.isNaN(value)) throw new NotPlainData('NaN', 'Look for arithmetic on a missing value.');
      return 'primitive';
    case 'undefined':
      throw new NotPlainData('undefined', 'Use null: only a property of an object may be undefined.');
    case 'object': {
      const kind = value === null ? 'primitive' : containerKind(value);
      if (kind) return kind;
      const name = value?.constructor?.name || 'a class';
      throw new NotPlainData(`an instance of ${name}`, 'Store its fields in a plain object.');
    }
    default:
      throw new NotPlainData(`a ${typeof value}`, 'Store a string that names it.');
  }
}

/** Checks a member of a `Set` or a key of a `Map`. */
export function primitiveKey(key: unknown, kind: 'set' | 'map'): Primitive {
  if (kindOf(key) === 'primitive') return key === 0 ? 0 : (key as Primitive);
  throw kind === 'set'
    ? new NotPlainData('a Set that holds an object', 'A Set compares objects by identity: use a ValueSet.')
    : new NotPlainData('a Map with an object as a key', 'Use a string or a number as the key.');
}

/** Whether a Set or a Map has properties. The engine's stand-ins for them take none, and cannot list them. */
export function hasStrays(collection: object): boolean {
  return !(IS_STAND_IN in collection) && Object.keys(collection).length > 0;
}

/** Refuses properties that a copy would lose, as left by `list[-1] = x` or `map[key] = x`. */
export function refuseStrayProperties(value: object, kind: Kind): void {
  if (kind === 'record') {
    if (Object.getOwnPropertySymbols(value).length === 0) return;
    throw new NotPlainData('an object with a symbol as a key', 'Use a string as the key.');
  }
  if (kind === 'valueSet' || kind === 'valueBag' || (kind !== 'array' && !hasStrays(value))) return;
  const stray = Object.keys(value)[kind === 'array' ? (value as unknown[]).length : 0];
  if (stray === undefined) return;
  const [what, fix] = kind === 'array' ? ['an array', 'Check the index.'] : [`a ${kind}`, 'Use its methods.'];
  throw new NotPlainData(`${what} with the property ${JSON.stringify(stray)}`, fix);
}

export function newValueSetLike(original: unknown, members: Iterable<unknown>): unknown {
  return (original as ValueSetLike)[NEW_VALUE_SET](members);
}
