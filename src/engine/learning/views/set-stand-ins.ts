// What user code is handed in place of a Set or a ValueSet that is stored as bits.

import { isObject, primitiveKey } from '../../../values/kinds.js';
import { toMember } from '../../../values/member.js';
import { ValueSet } from '../../../values/value-set.js';
import { NARROWING } from './selection.js';
import type { SetView } from './set-view.js';
import { BEHIND, type StandIn, standInTraps } from './stand-in.js';

type Self = StandIn<SetView>;

/** These run on a copy, so a method that a program has added, and that may write, must not be among them. */
const NATIVE_READERS = [
  Symbol.iterator,
  ...'keys values entries union intersection difference symmetricDifference'.split(' '),
  ...'isSubsetOf isSupersetOf isDisjointFrom'.split(' '),
].filter((name) => name in Set.prototype);

function setMethods(admit: (value: unknown) => unknown, couldBeMember: (value: unknown) => boolean): ThisType<Self> {
  return {
    get size(): number {
      return this[BEHIND].select().count();
    },
    has(value: unknown): boolean {
      return couldBeMember(value) && this[BEHIND].has(admit(value));
    },
    add(value: unknown): Self {
      this[BEHIND].add(admit(value));
      return this;
    },
    delete(value: unknown): boolean {
      return couldBeMember(value) && this[BEHIND].delete(admit(value));
    },
    clear(): void {
      this[BEHIND].clear();
    },
  };
}

const nativeMethods = setMethods(
  (value) => primitiveKey(value, 'set'),
  (value) => value !== undefined && !isObject(value),
);
for (const name of NATIVE_READERS) {
  Reflect.set(nativeMethods, name, function (this: Self, ...args: unknown[]): unknown {
    return Reflect.apply(Reflect.get(Set.prototype, name), this[BEHIND].native(), args);
  });
}
Reflect.set(
  nativeMethods,
  'forEach',
  function (this: Self, visit: (...args: unknown[]) => void, thisArg: unknown): void {
    for (const member of this[BEHIND].native()) visit.call(thisArg, member, member, this);
  },
);

const valueMethods = setMethods(toMember, (value) => value !== undefined);
Reflect.set(valueMethods, Symbol.iterator, function (this: Self): Iterator<unknown> {
  return this[BEHIND].select().list().values();
});
for (const [name, answer] of Object.entries(NARROWING)) {
  Reflect.set(valueMethods, name, function (this: Self, test: unknown): unknown {
    const selection = this[BEHIND].select();
    if (selection.accepts(test)) return answer(selection, test);
    return Reflect.apply(Reflect.get(ValueSet.prototype, name), selection.list(), [test]);
  });
}

// A real one shows its members in these, and no trap would see that.
for (const name of ['sorted', 'toString']) {
  Object.defineProperty(valueMethods, name, {
    get(this: Self): never {
      return this[BEHIND].log.giveUp();
    },
  });
}

const TRAPS = {
  set: standInTraps<SetView>(Set.prototype, nativeMethods),
  valueSet: standInTraps<SetView>(ValueSet.prototype, valueMethods),
};

export function setStandIn(view: SetView, kind: keyof typeof TRAPS): object {
  return new Proxy(view, TRAPS[kind]);
}
