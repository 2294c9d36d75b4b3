import { fromEntries } from './entries.js';
import { type Folder, fold } from './fold.js';
import { freeze } from './freeze.js';
import { newValueSetLike } from './kinds.js';
import type { Thawed } from './types.js';

function copier(finish: (copy: object) => object): Folder<unknown> {
  return {
    primitive: (value) => value,
    container: (kind, entries, original) => finish(fromEntries(kind, entries, original)),
    // Members are immutable and already checked.
    shortcut: (value, kind) =>
      kind === 'valueSet' ? finish(newValueSetLike(value, value as Iterable<unknown>) as object) : undefined,
  };
}

const mutableCopier = copier((copy) => copy);
const frozenCopier = copier(freeze);

/** A mutable deep copy. */
export function clone<T>(value: T): Thawed<T> {
  return (value === undefined ? value : fold(value, mutableCopier)) as Thawed<T>;
}

/** The form in which specs see a state: a frozen tree that shares no object, with keys and sets in sorted order. */
export function normalize<T>(value: T): T {
  return fold(value, frozenCopier) as T;
}
