// The functions that are known to treat a stand-in as they treat a real value, or else to throw on it. Natives that
// look inside a proxy have no end, so this lists those that do not.
import { createRequire } from 'node:module';
import { equal } from '../../values/compare.js';
import { clone } from '../../values/copy.js';
import { quote } from '../../values/text/escape.js';
import { suggest } from '../../values/text/nearest.js';
import { ValueBag } from '../../values/value-bag.js';
import { ValueSet } from '../../values/value-set.js';
import { describe, refuse, requireFunction } from '../arguments.js';
import { assignments, quorums, range, subsets } from '../domains.js';
import { byId, ids } from '../ids.js';
import { become } from '../next-state.js';
import { nextStep, placeAfter, valueOfStep } from '../processes/replay.js';
import { recordActor, recordEvent } from '../record.js';
import { isAbstractStart, isAbstractStep } from '../refinement/abstract.js';
import { textOf } from './source.js';

const words = (text: string): string[] => text.split(' ');

/** Each class is listed with its static functions and its methods. */
const CLASSES = words('Array Set Map String Number Boolean BigInt Uint8Array Int32Array');
const METHODS_ONLY = words('Object Function RegExp');
const GLOBALS = words('parseInt parseFloat isNaN isFinite');
const STATICS = {
  Object: words('keys values entries fromEntries groupBy hasOwn is assign freeze'),
  JSON: words('stringify parse'),
  Math: Object.getOwnPropertyNames(Math).filter((name) => name !== 'random'),
};
/** Loggers do look inside a proxy, but return nothing. A test runner may have replaced them with its own. */
const LOGGERS = words('log error warn info debug dir table trace');
const ASSERTIONS = words('ok strict equal strictEqual notEqual notStrictEqual fail');
const LEFT_OUT = /^(constructor|fromAsync|__.*)$/;

/** The methods that change nothing, whichever built-in class they belong to, and the static functions likewise. */
const READERS = new Set([
  ...words('at concat count entries every filter find findIndex findLast findLastIndex flat flatMap forEach get has'),
  ...words(
    'hasOwnProperty includes indexOf join keys lastIndexOf map reduce reduceRight slice some toReversed toSorted',
  ),
  ...words('toSpliced values with union intersection difference isSubsetOf isSupersetOf isDisjointFrom'),
  ...words('charAt charCodeAt endsWith localeCompare padEnd padStart repeat split startsWith substring toFixed'),
  ...words('toLowerCase toString toUpperCase trim'),
  ...words('from fromEntries groupBy hasOwn is isArray isInteger isSafeInteger of parse stringify'),
  ...CLASSES,
  ...GLOBALS,
  ...STATICS.Math,
]);

/** By the name of a built-in that calls one of its arguments: which. */
const CALLS_ARGUMENT = new Map([
  ...words('every filter find findIndex findLast findLastIndex flatMap forEach map').map((name) => [name, 0] as const),
  ...words('reduce reduceRight some sort toSorted').map((name) => [name, 0] as const),
  ...words('from groupBy parse replace replaceAll stringify byId').map((name) => [name, 1] as const),
]);

/** The first row is public, and the second serves our errors. */
const SELF_CONTAINED = {
  ...{ assignments, byId, clone, equal, ids, quorums, range, recordActor, recordEvent, subsets, ValueBag, ValueSet },
  ...{ describe, quote, refuse, requireFunction, suggest },
};
/** The others run a process's body, which they are handed and which is therefore vetted, or step another spec on real copies. */
const OURS = new Set<unknown>([
  ...Object.values(SELF_CONTAINED),
  nextStep,
  placeAfter,
  valueOfStep,
  isAbstractStart,
  isAbstractStep,
]);

type Realm = Record<string, Record<string, unknown> & { prototype: object }>;

const listed = new WeakSet<object>();
/** How any thread can find what is listed: as a path from the global object. */
const paths = new WeakMap<object, string>();
const methods = new WeakSet<object>();
const loggers = new WeakSet<object>();
const realms = new WeakSet<object>();
const COLLECTIONS: object[] = [ValueSet.prototype, ValueBag.prototype];
const prototypes = new WeakSet<object>(COLLECTIONS);
/** The classes and prototypes that are listed whole, and what has been found added to them, by name. */
const extendable = [...COLLECTIONS];
const additions = new Map<string, unknown[]>();

export const isNative = (callable: object): boolean => /\{\s*\[native code\]\s*\}$/.test(textOf(callable));

function functionAt(owner: object, name: string): object | undefined {
  const { value, get } = Object.getOwnPropertyDescriptor(owner, name) ?? {};
  return typeof (get ?? value) === 'function' && !LEFT_OUT.test(name) ? (get ?? value) : undefined;
}

function listMembers(
  owner: object,
  path: string | undefined,
  names: readonly string[] = Object.getOwnPropertyNames(owner),
): void {
  for (const name of names) {
    const member = functionAt(owner, name);
    if (!member || !(COLLECTIONS.includes(owner) || isNative(member))) continue;
    listed.add(member);
    if (path && Object.getOwnPropertyDescriptor(owner, name)!.value) paths.set(member, `${path}.${name}`);
    if (prototypes.has(owner)) methods.add(member);
  }
}

// No program has had the chance to add to these yet.
for (const prototype of COLLECTIONS) listMembers(prototype, undefined);

/** Lists the built-ins of a global object. Under a test runner a spec may have another than we have. */
export function addRealm(global: object): void {
  if (realms.has(global)) return;
  realms.add(global);
  const realm = global as Realm;
  for (const name of [...CLASSES, ...METHODS_ONLY]) prototypes.add(realm[name]!.prototype);
  for (const name of [...CLASSES, ...METHODS_ONLY]) listMembers(realm[name]!.prototype, `${name}.prototype`);
  for (const name of CLASSES) listMembers(realm[name]!, name);
  for (const name of [...CLASSES, ...GLOBALS].filter((each) => isNative(realm[each]!))) {
    listed.add(realm[name]!);
    paths.set(realm[name]!, name);
  }
  for (const [owner, names] of Object.entries(STATICS)) listMembers(realm[owner]!, owner, names);
  for (const name of LOGGERS) if (typeof realm.console?.[name] === 'function') loggers.add(realm.console[name]);
  extendable.push(...[...CLASSES, ...METHODS_ONLY].map((name) => realm[name]!.prototype));
  extendable.push(...CLASSES.map((name) => realm[name]!));
  forgetAdditions();
}

function isAssertion(callable: { name: string }): boolean {
  if (!ASSERTIONS.includes(callable.name)) return false;
  const assert = createRequire(import.meta.url)('node:assert');
  return ASSERTIONS.some((name) => assert[name] === callable);
}

/** Ours, a logger or a plain assertion. None of them changes a value. */
const isHelper = (callable: { name: string }): boolean =>
  OURS.has(callable) || loggers.has(callable) || isAssertion(callable);

export const isBuiltIn = (callable: { name: string }): boolean =>
  listed.has(callable) || isHelper(callable) || callable === become;

const roots = (): Record<string, unknown> => ({
  ...SELF_CONTAINED,
  become,
  assert: createRequire(import.meta.url)('node:assert'),
});

/** A name by which another thread can find its own copy of a built-in, if it has one that does just the same. */
export function sharedNameOf(callable: { name: string }): string | undefined {
  const { assert, ...ours } = roots();
  const own = Object.keys(ours).find((name) => ours[name] === callable);
  const assertion = ASSERTIONS.find((name) => Reflect.get(assert as object, name) === callable);
  return paths.get(callable) ?? own ?? (assertion && `assert.${assertion}`);
}

export function sharedNamed(name: string): unknown {
  const [first, ...rest] = name.split('.');
  return rest.reduce(
    (owner, key) => Reflect.get(owner as object, key),
    roots()[first!] ?? Reflect.get(globalThis, first!),
  );
}

/** For a function of ours that takes the place of the built-in method of its name. */
export function listAsBuiltInMethod<F extends object>(method: F): F {
  listed.add(method);
  methods.add(method);
  return method;
}

export const isBuiltInMethod = (callable: object): boolean => methods.has(callable);
export const isBuiltInPrototype = (value: object): boolean => prototypes.has(value);
/** Whether it is a plain `ValueSet` or `ValueBag`. A subclass's instance or prototype has code of its own. */
export const isOurCollection = (value: object): boolean =>
  COLLECTIONS.includes(Object.getPrototypeOf(value)) && !Object.hasOwn(value, 'constructor');

/** The functions that a program or a polyfill has added to a built-in class, or put in a method's place. */
export function additionsNamed(name: string): readonly unknown[] {
  if (!additions.has(name)) {
    const members = extendable.map((owner) => Object.hasOwn(owner, name) && functionAt(owner, name));
    additions.set(
      name,
      members.filter((member) => member && !listed.has(member)),
    );
  }
  return additions.get(name)!;
}

export const forgetAdditions = (): void => additions.clear();

/** Whether a built-in, or whichever built-in method has this name, changes nothing. */
export function isReader(builtIn: { name: string } | string): boolean {
  return typeof builtIn === 'string' ? READERS.has(builtIn) : READERS.has(builtIn.name) || isHelper(builtIn);
}

export const argumentCalledBy = (name: string): number | undefined => CALLS_ARGUMENT.get(name);
