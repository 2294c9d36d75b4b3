import { comparePrimitives, entriesOf } from './entries.js';
import { type Kind, kindOf, type Primitive } from './kinds.js';
import { memberFacts } from './member-facts.js';

const KIND_ORDER: readonly Kind[] = ['primitive', 'array', 'record', 'set', 'map', 'valueSet', 'valueBag'];

/** The total order of plain data: by kind, then entry by entry. */
export function compare(a: unknown, b: unknown): number {
  const kind = kindOf(a);
  const byKind = KIND_ORDER.indexOf(kind) - KIND_ORDER.indexOf(kindOf(b));
  if (byKind !== 0 || a === b) return byKind;
  if (kind === 'primitive') return comparePrimitives(a as Primitive, b as Primitive);
  const left = memberFacts.get(a as object)?.entries ?? entriesOf(a, kind);
  const right = memberFacts.get(b as object)?.entries ?? entriesOf(b, kind);
  for (let i = 0; i < left.length && i < right.length; i++) {
    const order = comparePrimitives(left[i]![0], right[i]![0]) || compare(left[i]![1], right[i]![1]);
    if (order !== 0) return order;
  }
  return left.length - right.length;
}

/** Equality by value. The order of insertion does not matter, and an `undefined` property is absent. */
export function equal(a: unknown, b: unknown): boolean {
  return a === undefined || b === undefined ? a === b : compare(a, b) === 0;
}
