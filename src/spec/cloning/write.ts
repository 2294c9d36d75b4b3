// Writes down functions from their source, with their outer values. It gives up at anything whose copy might behave otherwise.
import { types } from 'node:util';
import { keyOf } from '../../values/key.js';
import { isMember } from '../../values/member.js';
import { isObjectPrototype } from '../../values/realms.js';
import { Model } from '../model.js';
import {
  additionsNamed,
  addRealm,
  isBuiltIn,
  isBuiltInMethod,
  isBuiltInPrototype,
  isOurCollection,
  sharedNameOf,
} from '../vetting/built-ins.js';
import { closureOf, type Func, isReference, propertyOf } from '../vetting/closures.js';
import { textOf } from '../vetting/source.js';
import { isFunction } from '../vetting/syntax.js';
import type { Clone, ClonedNode, Reference } from './format.js';

const MAX_NODES = 100_000;
/** These need their class, count for a coverage tool, or are methods with a computed name. */
const NEEDS_SURROUNDINGS = /^[*\s]*\[|\bsuper\b|\.#|\bcov_\w+\(/;

type ObjectNode = Extract<ClonedNode, { properties: unknown }>;

class Unclonable extends Error {}

function need(condition: unknown): asserts condition {
  if (!condition) throw new Unclonable();
}

const containerOf = (value: object): ObjectNode['kind'] =>
  Array.isArray(value) ? 'array' : types.isSet(value) ? 'set' : types.isMap(value) ? 'map' : 'object';

class Writer {
  readonly nodes: Clone = [];
  readonly #numbers = new Map<object, number>();
  /** The objects that are used as a whole. It is a queue too, since data may be nested deeper than the stack allows. */
  readonly #whole = new Set<object>();
  /** By the others: the properties that are named. */
  readonly #named = new Map<object, Map<string, unknown>>();

  write(root: object): void {
    this.#use(root);
    for (const value of this.#whole) this.nodes[this.#numbers.get(value)!] = this.#describe(value);
    for (const [value, named] of this.#named) {
      if (this.#whole.has(value)) continue;
      const properties = [...named].map(([key, child]) => {
        const { enumerable = true, writable = false } = Object.getOwnPropertyDescriptor(value, key) ?? {};
        return { key: this.#refer(key), value: this.#refer(child), flags: { enumerable, writable } };
      });
      this.nodes[this.#numbers.get(value)!] = { kind: 'object', properties, items: [], isExtensible: false };
    }
  }

  #refer(value: unknown): Reference {
    if (typeof value === 'symbol') {
      const name = value.description?.replace(/^Symbol\./, '') ?? '';
      need(Reflect.get(Symbol, name) === value);
      return { symbol: name };
    }
    if (!isReference(value)) return { primitive: value };
    need(this.#numbers.size < MAX_NODES);
    return { node: this.#numbers.get(value) ?? this.#numbers.set(value, this.#numbers.size).size - 1 };
  }

  #use(value: unknown): Reference {
    if (isReference(value)) this.#whole.add(value);
    return this.#refer(value);
  }

  /** Of a module or a namespace, such as `Math`, a function needs only what it names. */
  #usePath(root: unknown, names: readonly string[]): void {
    let owner = root;
    for (const name of names) {
      if (!isReference(owner) || !this.#isUsedByName(owner, name)) break;
      const { value } = propertyOf(owner, name)!;
      this.#refer(owner);
      this.#named.set(owner, (this.#named.get(owner) ?? new Map()).set(name, value));
      if (typeof value === 'function' && (closureOf(value as Func)?.source.usesThis ?? isBuiltInMethod(value)))
        this.#use(owner);
      owner = value;
    }
    this.#use(owner);
  }

  #isUsedByName(owner: object, name: string): boolean {
    if (typeof owner === 'function' && (closureOf(owner as Func) || isBuiltIn(owner))) {
      // The other thread has its own copy, with only what the language gives it.
      const { value, writable } = Object.getOwnPropertyDescriptor(owner, name) ?? { writable: true };
      need(typeof value === 'function' ? sharedNameOf(value) : !writable || name in Function.prototype);
      return false;
    }
    return (
      containerOf(owner) === 'object' && !isMember(owner) && Object.hasOwn(owner, name) && !!propertyOf(owner, name)
    );
  }

  #describe(value: object): ClonedNode {
    need(!types.isProxy(value));
    if (typeof value === 'function') return this.#describeFunction(value as Func);
    if (isMember(value) || isOurCollection(value))
      return { kind: isMember(value) ? 'member' : 'collection', key: keyOf(value), isFrozen: Object.isFrozen(value) };
    // A model that is being searched refuses to be used.
    return this.#describeObject(value instanceof Model ? {} : value);
  }

  #describeObject(value: object): ObjectNode {
    const kind = containerOf(value);
    const above: object | null = Object.getPrototypeOf(value);
    const isUsual =
      kind === 'object'
        ? above !== null && isObjectPrototype(above) && isBuiltInPrototype(above)
        : above !== null && isBuiltInPrototype(above);
    need(isUsual || (kind === 'object' && !(above && isBuiltInPrototype(above))));
    // Vetted code cannot look at a constructor, so an instance can do without its class. A function in place of a class
    // could be cloned too, and `instanceof` would then miss the link.
    const made: unknown = Object.getOwnPropertyDescriptor(value, 'constructor')?.value;
    need(typeof made !== 'function' || /^class\b/.test(textOf(made)));
    const properties = Reflect.ownKeys(value)
      .filter((key) => key !== 'constructor' || typeof made !== 'function')
      .map((key) => {
        const { value: child, get, set, ...flags } = Object.getOwnPropertyDescriptor(value, key)!;
        need(!get && !set);
        return { key: this.#refer(key), value: this.#use(child), flags };
      });
    const items =
      kind === 'set'
        ? [...(value as Set<unknown>)]
        : kind === 'map'
          ? [...(value as Map<unknown, unknown>)].flat()
          : [];
    return {
      kind,
      ...(!isUsual && { prototype: this.#use(above) }),
      properties,
      items: items.map((item) => this.#use(item)),
      isExtensible: Object.isExtensible(value),
    };
  }

  #describeFunction(callable: Func): ClonedNode {
    const closure = closureOf(callable);
    const name = !closure && sharedNameOf(callable);
    if (name) return { kind: 'shared', name };
    need(closure?.isVisible && closure.isStrict && !closure.hiddenVariable);
    const { syntax, obstacle, assignsOuterVariable, paths, properties } = closure.source;
    const text = textOf(callable);
    need(isFunction(syntax.root) && !obstacle && !assignsOuterVariable && !NEEDS_SURROUNDINGS.test(text));
    need([...properties].every((property) => additionsNamed(property).length === 0));
    need(Reflect.ownKeys(callable).every((key) => key === 'length' || key === 'name' || key === 'prototype'));
    const prototype: object = callable.prototype ?? {};
    need(Reflect.ownKeys(prototype).every((key) => key === 'constructor'));
    need(syntax.root.generator || isObjectPrototype(Object.getPrototypeOf(prototype) ?? prototype));
    const variables = new Map<string, Reference>();
    for (const [variable, ...names] of paths.values()) {
      need(variable !== 'arguments');
      const { value } = closure.find([variable!]);
      variables.set(variable!, this.#refer(value));
      this.#usePath(value, names);
    }
    return { kind: 'function', text, name: callable.name, length: callable.length, variables };
  }
}

/** Gives nothing if some part cannot be copied exactly. */
export function writeClone(root: object): Clone | undefined {
  addRealm(globalThis);
  const writer = new Writer();
  try {
    writer.write(root);
    return writer.nodes;
  } catch (error) {
    if (error instanceof Unclonable) return undefined;
    throw error;
  }
}
