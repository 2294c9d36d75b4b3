import { quote } from '../../values/text/escape.js';
import { describe, refuse } from '../arguments.js';
import { SpecError } from '../errors.js';
import { here } from '../site.js';
import { isSpec, type Param, type Params, requireHeading, type Settable, type Spec, type SpecHelp } from '../spec.js';

/** The two properties that every scenario has. */
export const ASSERTION = 'assertion';
export const NO_DEADLOCK = 'no deadlock';

type Deferred<F> = F extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : F;
type DeferredMembers<T> = { [K in keyof T]: Deferred<T[K]> };
type AllDeferred<T> = T extends (...args: never) => unknown ? Deferred<T> & DeferredMembers<T> : DeferredMembers<T>;

/** The target's own type, if all of its methods return promises. Otherwise the same methods, which now do. */
export type Wrapped<T> = T extends AllDeferred<T> ? T : AllDeferred<T>;

export interface WrapOptions {
  /** Up to this many calls reject, before their effect or after it. */
  failures?: number | undefined;
}

/** What a scenario marks its steps with. */
export interface ScenarioControls {
  /** Starts `run` in a step of its own, and gives its promise. */
  task<T>(name: string, run: () => T): Promise<Awaited<T>>;
  /** Goes on in a step of its own. */
  step(label: string): Promise<void>;
  /** Makes each call two steps: it takes effect, and its reply arrives. */
  wrap<T extends object>(name: string, target: T, options?: WrapOptions): Wrapped<T>;
  /** Each value is tried. */
  choose<const T>(label: string, values: Iterable<T>): T;
  /** Declares a property, which is tested after this step and every later one. */
  always(name: string, test: () => boolean): void;
}

/** What a trace shows after each step. The data of real code is out of our sight. */
export interface ScenarioState {
  tasks: Record<string, 'new' | 'waiting' | 'done' | 'failed'>;
  /** Virtual milliseconds since the start. */
  time: number;
}

export interface Scenario<P = Params> extends Spec<unknown, P> {
  run(t: ScenarioControls, params: P): unknown;
}

/** Declares a scenario: its name, the defaults of its parameters, and the async code to run in every order. */
export function defineScenario<P extends { [K in keyof P]: Param }>(
  name: string,
  defaults: P,
  run: (t: ScenarioControls, params: Settable<P>) => unknown,
  help: SpecHelp<NoInfer<P>> = {},
): Scenario<Settable<P>> {
  requireHeading('defineScenario()', name, defaults);
  requireRunnable(run, 'The third argument of defineScenario()');
  const site = here();
  function build(): never {
    const problem = `${quote(name)} is a scenario, which has no states to walk through, and this needs a spec.`;
    throw new SpecError(`${problem} A scenario can be checked, fuzzed and replayed.`, { site });
  }
  return { name, defaults: defaults as Settable<P>, help: help as SpecHelp<Settable<P>>, build, run, site };
}

/** It may be async, unlike a function of a spec. */
export function requireRunnable(value: unknown, what: string): void {
  if (typeof value !== 'function')
    refuse(`${what} needs a function, such as async () => { ... }, but got ${describe(value)}.`);
  if (/Generator/.test(Reflect.get(value, Symbol.toStringTag) ?? ''))
    refuse(`${what} is a generator, whose body would never run. Remove the "*".`);
}

export function isScenario(value: unknown): value is Scenario {
  return isSpec(value) && typeof (value as Scenario).run === 'function';
}
