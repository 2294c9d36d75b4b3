import type { Primitive } from './kinds.js';
import type { ReadonlyValueBag, ValueBag } from './value-bag.js';
import type { ReadonlyValueSet, ValueSet } from './value-set.js';

type Opaque = Primitive | undefined | symbol | ((...args: never[]) => unknown);

/** The deep read-only view of `T` that guards and properties see. */
export type Frozen<T> = T extends Opaque
  ? T
  : T extends ReadonlyValueSet<infer Member>
    ? ReadonlyValueSet<Frozen<Member>>
    : T extends ReadonlyValueBag<infer Member>
      ? ReadonlyValueBag<Frozen<Member>>
      : T extends ReadonlyMap<infer K, infer V>
        ? ReadonlyMap<K, Frozen<V>>
        : T extends ReadonlySet<infer Member>
          ? ReadonlySet<Member>
          : unknown extends T
            ? T
            : { readonly [K in keyof T]: Frozen<T[K]> };

/** The inverse of `Frozen`. */
export type Thawed<T> = T extends Opaque
  ? T
  : T extends ReadonlyValueSet<infer Member>
    ? ValueSet<Thawed<Member>>
    : T extends ReadonlyValueBag<infer Member>
      ? ValueBag<Thawed<Member>>
      : T extends ReadonlyMap<infer K, infer V>
        ? Map<K, Thawed<V>>
        : T extends ReadonlySet<infer Member>
          ? Set<Member>
          : unknown extends T
            ? T
            : { -readonly [K in keyof T]: Thawed<T[K]> };
