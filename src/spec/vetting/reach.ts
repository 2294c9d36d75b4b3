// Follows a function's outer values to all the code that it could run. If that is all either readable or a listed
// built-in, then whatever it is handed can go nowhere else.
import { types } from 'node:util';
import { quote } from '../../values/text/escape.js';
import { Model } from '../model.js';
import { additionsNamed, isBuiltIn, isBuiltInMethod, isBuiltInPrototype, isOurCollection } from './built-ins.js';
import { type Closure, closureOf, type Found, type Func, isReference } from './closures.js';
import { isHook, sourceOf } from './source.js';

const MAX_FUNCTIONS = 2000;
const MAX_NAMES_SHOWN = 2;
const UNSEEN = 'cannot be looked into';

/** The names by which a value was reached, outermost first. */
type Route = readonly string[];

/** Something that may tell a stand-in from a real value. The message says what, and how it is reached. */
class Obstacle {
  readonly message: string;

  constructor(route: Route, problem: string) {
    const names = route.slice(0, MAX_NAMES_SHOWN).map((name) => `uses ${quote(name)}, which `);
    this.message = `it ${names.join('')}${route.length > MAX_NAMES_SHOWN ? UNSEEN : problem}`;
  }
}

/** Compilers turn an import's name into a path that starts with one of their own. */
const nameOf = (path: readonly string[]): string =>
  path.filter((name, at) => at === path.length - 1 || !/^(__vi\w+|(import|require)_\w+|default)$/.test(name)).join('.');

/** immer's `current` and `original`, from whichever copy of immer. They work on its drafts alone. */
function needsDraft(callable: Func, closure: Closure): boolean {
  const isNamedSo = callable.name === 'current' || callable.name === 'original';
  return isNamedSo && closure.find(['DRAFT_STATE']).value === Symbol.for('immer-state');
}

export class Reach {
  /** Why the function needs real values, if it does. The rest is then incomplete. */
  readonly obstacle: string | undefined;
  readonly closures = new Set<Closure>();
  readonly builtIns = new Set<Func>();
  /** The keys under which outer objects hold functions, and the outer strings, which may become such keys. */
  readonly keys = new Set<PropertyKey>();
  hasHooks = false;
  needsDraft = false;
  readonly #seen = new Set<object>();
  /** A queue, since outer data may be nested deeper than the stack allows. */
  readonly #waiting: [value: object, route: Route][] = [];

  /** Each root is a value, and the names by which the function knows it. */
  constructor(roots: readonly [value: unknown, route: Route][]) {
    try {
      for (const [value, route] of roots) this.#add(value, route);
      for (const [value, route] of this.#waiting) this.#visit(value, route);
    } catch (error) {
      if (!(error instanceof Obstacle)) throw error;
      this.obstacle = error.message;
    }
  }

  #add(value: unknown, route: Route): void {
    if (typeof value === 'string') this.keys.add(value);
    if (!isReference(value) || this.#seen.has(value)) return;
    this.#seen.add(value);
    this.#waiting.push([value, route]);
  }

  #visit(value: object, route: Route): void {
    if (isBuiltInPrototype(value)) return;
    if (types.isProxy(value)) throw new Obstacle(route, 'is a proxy');
    if (typeof value === 'function') return this.#visitFunction(value as Func, route);
    // Members are plain data, and a model that is being searched refuses to be used.
    if (isOurCollection(value) || value instanceof Model) return;
    if (types.isSet(value)) Set.prototype.forEach.call(value, (member) => this.#add(member, route));
    if (types.isMap(value)) for (const part of [...Map.prototype.entries.call(value)].flat()) this.#add(part, route);
    if (hasPrivateFields(value)) throw new Obstacle(route, 'has private fields');
    if (!types.isTypedArray(value)) this.#visitProperties(value, route);
  }

  /** An object with a native class, such as a WeakMap or an iterator, is stopped at that class's functions. */
  #visitProperties(value: object, route: Route): void {
    for (const key of Reflect.ownKeys(value)) {
      if (key === 'prototype' && types.isGeneratorFunction(value)) continue;
      const { value: child, get, set } = Object.getOwnPropertyDescriptor(value, key)!;
      if (typeof child === 'function') this.keys.add(key);
      if (get || set || (typeof child === 'function' && isHook(key))) this.hasHooks = true;
      for (const each of [child, get, set]) this.#add(each, route);
    }
    if (!types.isGeneratorFunction(value)) this.#add(Object.getPrototypeOf(value), route);
  }

  #visitFunction(callable: Func, route: Route): void {
    const closure = closureOf(callable);
    if (!closure && isBuiltIn(callable)) return void this.builtIns.add(callable);
    if (!closure || this.closures.size === MAX_FUNCTIONS) throw new Obstacle(route, UNSEEN);
    if (!closure.isVisible) throw new Obstacle([], "uses outer variables, and Node's inspector is not available");
    if (needsDraft(callable, closure)) return void (this.needsDraft = true);
    const { obstacle, paths, properties } = closure.source;
    if (obstacle) throw new Obstacle(route, obstacle);
    if (closure.source.usesThis && !closure.isStrict)
      throw new Obstacle(route, 'may take the global object for "this"');
    const { hiddenVariable } = closure;
    if (hiddenVariable) throw new Obstacle([...route, hiddenVariable], UNSEEN);
    this.closures.add(closure);
    for (const path of paths.values()) this.#visitFound(closure.find(path), [...route, nameOf(path)]);
    for (const name of properties) for (const added of additionsNamed(name)) this.#addMethod(name, added, route);
    this.#visitProperties(callable, route);
  }

  #addMethod(name: string, method: unknown, route: Route): void {
    this.keys.add(name);
    this.hasHooks ||= isHook(name);
    this.#add(method, [...route, name]);
  }

  /** A method may see the object that it is called on, unless it is a static function such as `Math.max`. */
  #visitFound({ value, owner }: Found, route: Route): void {
    if (owner instanceof Model) return;
    this.#add(value, route);
    if (typeof value !== 'function' || !isReference(owner)) return;
    const closure = closureOf(value as Func);
    if (closure ? closure.source.usesThis : isBuiltInMethod(value)) this.#add(owner, route);
  }
}

/** Whether it is an instance that may hold what no property shows. A class's own `prototype` is no instance. */
function hasPrivateFields(value: object): boolean {
  if (Object.hasOwn(value, 'constructor')) return false;
  for (
    let above = Object.getPrototypeOf(value);
    above && !isBuiltInPrototype(above);
    above = Object.getPrototypeOf(above)
  ) {
    const made: unknown = Object.getOwnPropertyDescriptor(above, 'constructor')?.value;
    const names = typeof made === 'function' ? sourceOf(made)?.properties : undefined;
    if ([...(names ?? [])].some((name) => name.startsWith('#'))) return true;
  }
  return false;
}
