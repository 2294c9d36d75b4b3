// A function's text together with the outer values that it names.
import { types } from 'node:util';
import { addRealm, forgetAdditions, isBuiltIn } from './built-ins.js';
import { type Internals, sharedInspector } from './inspector.js';
import { type Source, sourceOf, textOf } from './source.js';
import { hidesVariable, isStrict, noteOwnScript } from './surroundings.js';

/** How far a path such as `a.b.c` can be followed without running any code. */
export interface Found {
  value: unknown;
  /** What `value` was a property of. */
  owner: unknown;
  /** Whether that is the end of the path. */
  isWhole: boolean;
}

export type Func = ((...args: never[]) => unknown) & object;

export const isReference = (value: unknown): value is object =>
  typeof value === 'function' || (typeof value === 'object' && value !== null);

/** Loaders and bundlers give a module's exports as getters, or behind a proxy, and those only pass them on. */
function isModule(value: object): boolean {
  const tag = Object.getOwnPropertyDescriptor(value, Symbol.toStringTag)?.value;
  return tag === 'Module' || Object.hasOwn(value, '__esModule');
}

/** A bundler's getter for an export, which only returns the variable of that name. */
function isExport({ get }: PropertyDescriptor, name: string): boolean {
  return (
    get !== undefined &&
    /^(?:function\s*\(\)\s*\{\s*return|\(\)\s*=>)\s*(\w+)(?:\$\d+)?;?\s*\}?$/.exec(textOf(get))?.[1] === name
  );
}

/** `undefined` if reading it would run a getter or a proxy's trap. */
export function propertyOf(value: object, name: string): { value: unknown } | undefined {
  if (isModule(value)) return { value: Reflect.get(value, name) };
  for (let holder: object | null = value; holder; holder = Object.getPrototypeOf(holder)) {
    if (types.isProxy(holder)) return undefined;
    const descriptor = Object.getOwnPropertyDescriptor(holder, name);
    if (descriptor)
      return 'value' in descriptor || isExport(descriptor, name) ? { value: Reflect.get(value, name) } : undefined;
  }
  return { value: undefined };
}

export class Closure {
  readonly #internals: Internals | undefined;

  constructor(
    private readonly callable: Func,
    readonly source: Source,
  ) {
    if (source.paths.size > 0 || source.writesProperties) this.#internals = sharedInspector()?.internalsOf(callable);
    if (this.#internals) addRealm(this.#internals.scopes.at(-1)!.object);
  }

  /** An outer variable that it uses, and whose value cannot be looked up. */
  get hiddenVariable(): string | undefined {
    const internals = this.#internals;
    return (
      internals && [...this.source.paths.values()].map(([name]) => name!).find((name) => hidesVariable(internals, name))
    );
  }

  get isVisible(): boolean {
    return this.#internals !== undefined || this.source.paths.size === 0;
  }

  /** Whether it may write to a frozen object with no error and no effect, as code outside strict mode does. */
  get dropsWrites(): boolean {
    return this.source.writesProperties && !this.isStrict;
  }

  get isStrict(): boolean {
    const internals = this.#internals ?? sharedInspector()?.internalsOf(this.callable);
    return internals !== undefined && isStrict(internals);
  }

  find([variable, ...names]: readonly string[]): Found {
    const scopes = this.#internals?.scopes ?? [];
    const scope = scopes.find(({ object }) => Object.hasOwn(object, variable!)) ?? scopes.at(-1);
    const found: Found = { value: scope?.object[variable!], owner: undefined, isWhole: true };
    for (const name of names) {
      const next = isReference(found.value) ? propertyOf(found.value, name) : undefined;
      if (!next) return { ...found, isWhole: false };
      Object.assign(found, { owner: found.value, value: next.value });
    }
    return found;
  }
}

/** Outer variables may change between one check and the next, so this lasts only until another model is built. */
let closures = new WeakMap<Func, Closure | undefined>();

let knowsOwnScript = false;

export function forgetClosures(): void {
  closures = new WeakMap();
  forgetAdditions();
}

/** `undefined` for a built-in, and for any other function that has no text. */
export function closureOf(callable: Func): Closure | undefined {
  if (!closures.has(callable)) {
    addRealm(globalThis);
    if (!knowsOwnScript) noteOwnScript(closureOf);
    knowsOwnScript = true;
    const source = types.isProxy(callable) || isBuiltIn(callable) ? undefined : sourceOf(callable);
    closures.set(callable, source && new Closure(callable, source));
  }
  return closures.get(callable);
}
