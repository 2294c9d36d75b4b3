import { normalize } from './copy.js';
import { entriesOf } from './entries.js';
import { keyOf } from './key.js';
import { containerKind, isObject } from './kinds.js';
import { memberFacts } from './member-facts.js';

// Equal members are one object, in every set. Whether `===` holds between two members then never depends on how a
// state was built, which would be hidden state.
const byKey = new Map<string, WeakRef<object>>();
const forget = new FinalizationRegistry<string>((key) => {
  if (!byKey.get(key)?.deref()) byKey.delete(key);
});

/** Whether `value` is an object that came out of a `ValueSet`. */
export function isMember(value: unknown): boolean {
  return memberFacts.has(value as object);
}

/** The one frozen copy of `value` that sets hold. */
export function toMember<T>(value: T): T {
  if (!isObject(value)) return normalize(value);
  if (memberFacts.has(value)) return value;
  const key = keyOf(value);
  let member = byKey.get(key)?.deref();
  if (!member) {
    member = normalize(value);
    memberFacts.set(member, { key, entries: entriesOf(member, containerKind(member)!) });
    byKey.set(key, new WeakRef(member));
    forget.register(member, key);
  }
  return member as T;
}
