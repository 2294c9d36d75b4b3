import { bitCount } from '../values/bit-count.js';
import { describe, refuse } from './arguments.js';
import { MAX_CHOICES } from './definition.js';

function requireFew(count: number, call: string): void {
  if (count <= MAX_CHOICES) return;
  refuse(
    `${call} would have ${count.toLocaleString('en')} values, and the limit is ${MAX_CHOICES.toLocaleString('en')}.`,
  );
}

/** The integers from `from` to `to`, both included. It is empty when `to` is the smaller. */
export function range(from: number, to: number): number[] {
  if (!Number.isInteger(from) || !Number.isInteger(to)) {
    refuse(`range() needs two integers, but got ${describe(from)} and ${describe(to)}.`);
  }
  requireFew(to - from + 1, 'range()');
  const values: number[] = [];
  for (let value = from; value <= to; value++) values.push(value);
  return values;
}

function subsetsLargerThan<T>(items: Iterable<T>, least: (count: number) => number, call: string): Set<T>[] {
  const distinct = [...new Set(items)];
  const count = 2 ** distinct.length;
  requireFew(count, call);
  const result: Set<T>[] = [];
  for (let chosen = 0; chosen < count; chosen++) {
    if (bitCount(chosen) <= least(distinct.length)) continue;
    const subset = new Set<T>();
    for (let at = 0; at < distinct.length; at++) if ((chosen >> at) & 1) subset.add(distinct[at]!);
    result.push(subset);
  }
  return result;
}

/** Every subset, the empty one included. */
export function subsets<const T>(items: Iterable<T>): Set<T>[] {
  return subsetsLargerThan(items, () => -1, 'subsets()');
}

/** Every subset that holds more than half of the items. */
export function quorums<const T>(items: Iterable<T>): Set<T>[] {
  return subsetsLargerThan(items, (count) => count / 2, 'quorums()');
}

/** Every record that gives each key one of the values. */
export function assignments<const K extends string | number, const V>(
  keys: Iterable<K>,
  values: Iterable<V>,
): Record<K, V>[] {
  const names = [...new Set(keys)];
  const choices = [...values];
  requireFew(choices.length ** names.length, 'assignments()');
  let records = [{} as Record<K, V>];
  for (const name of names)
    records = records.flatMap((record) => choices.map((value) => ({ ...record, [name]: value })));
  return records;
}
