import { describe, refuse } from './arguments.js';
import { range } from './domains.js';

type Digit = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9;
type Ordinal = Exclude<Digit, 0> | `${1 | 2 | 3}${Digit}`;

/** One of `n1`, `n2` and so on. It is a finite union, so that `Record<Id, T>` indexes without `undefined`. */
export type Id<Prefix extends string = 'n'> = `${Prefix}${Ordinal}`;

/** `ids('n', 3)` is `['n1', 'n2', 'n3']`. */
export function ids<const Prefix extends string>(prefix: Prefix, count: number): Id<Prefix>[] {
  if (!Number.isInteger(count) || count < 0) refuse(`ids() needs a whole number of ids, but got ${describe(count)}.`);
  return range(1, count).map((n) => `${prefix}${n}` as Id<Prefix>);
}

/** A record with a fresh value for each key. */
export function byId<K extends string | number, T>(keys: Iterable<K>, make: (key: K) => T): Record<K, T> {
  return Object.fromEntries(Array.from(keys, (key) => [key, make(key)])) as Record<K, T>;
}
