// Puts our functions in the place of Node's, and Node's back.
import { syncBuiltinESMExports } from 'node:module';
import { performance } from 'node:perf_hooks';
import * as timers from 'node:timers';
import * as timerPromises from 'node:timers/promises';
import { asHost, controllingRun } from './context.js';
import { emitterFunctions } from './emitters.js';
import { refusedFunctions } from './escapes.js';
import type { Run } from './run.js';
import { CALLBACK_TIMERS, clockFunctions, timerFunctions } from './timer-functions.js';

type AnyFunction = (...args: unknown[]) => unknown;

export interface Replacement {
  owner: object;
  key: string;
  /** What the function does during a run. */
  call(run: Run, args: unknown[], callOriginal: () => unknown, self: unknown): unknown;
  /** For a class: the arguments that its constructor gets. */
  constructWith?(run: Run, args: unknown[]): unknown[];
  isHarmlessWithArgs?: boolean;
  /** It is the property's getter that is replaced. */
  isValue?: boolean;
}

/** A test's fake function knows its clock, and that keeps the real function. */
interface Faked {
  clock?: Record<string, unknown> & { countTimers(): number };
}

/** Remembers properties as they were. */
export class Changes {
  readonly #undo: (() => void)[] = [];

  define(owner: object, key: string, descriptor: PropertyDescriptor): void {
    const before = Object.getOwnPropertyDescriptor(owner, key);
    this.#undo.push(() => (before ? Object.defineProperty(owner, key, before) : Reflect.deleteProperty(owner, key)));
    Object.defineProperty(owner, key, { configurable: true, ...descriptor });
  }

  set(owner: object, key: string, value: unknown): void {
    this.define(owner, key, { value, writable: true });
  }

  undo(): void {
    while (this.#undo.length > 0) this.#undo.pop()!();
  }
}

/** Takes a test's fake timers away. */
export function setFakesAside(changes: Changes): void {
  function restore(
    owner: object,
    key: string,
    real = (Reflect.get(owner, key) as Faked | undefined)?.clock?.[`_${key}`],
  ): void {
    if (real && real !== Reflect.get(owner, key)) changes.set(owner, key, real);
  }
  for (const key of [...Object.keys(CALLBACK_TIMERS), 'queueMicrotask', 'Date', 'Intl', 'Temporal'])
    restore(globalThis, key);
  for (const key of ['hrtime', 'nextTick']) restore(process, key);
  restore(globalThis, 'performance', performance);
  // The named exports of a built-in module do not follow a change to its default export.
  for (const module of [timers, timerPromises])
    for (const key of Object.keys(CALLBACK_TIMERS))
      restore(Reflect.get(module, 'default'), key, Reflect.get(module, key));
}

/** Outside a run it is the original, since a library may keep it. */
function standIn(original: AnyFunction, { call, constructWith, isHarmlessWithArgs }: Replacement): AnyFunction {
  return new Proxy(original, {
    apply(_, self, args) {
      const run = controllingRun();
      const callOriginal = (): unknown => Reflect.apply(original, self, args);
      return run && !(isHarmlessWithArgs && args[0] !== undefined)
        ? call(run, args, callOriginal, self)
        : callOriginal();
    },
    construct(_, args, newTarget) {
      const run = controllingRun();
      return Reflect.construct(original, run && constructWith ? constructWith(run, args) : args, newTarget);
    },
  });
}

/** Printing may use real timers and I/O, and cannot affect the scenario. */
function printingFunctions(): Replacement[] {
  const call: Replacement['call'] = (_, __, callOriginal) => asHost(callOriginal);
  const methods = Object.keys(console).filter((key) => /^[a-z]/.test(key));
  return [
    ...methods.map((key) => ({ owner: console, key, call })),
    ...[process.stdout, process.stderr].map((owner) => ({ owner, key: 'write', call })),
    { owner: process, key: 'emitWarning', call },
  ];
}

export class Globals {
  readonly #fakes = new Changes();
  readonly #changes = new Changes();
  readonly #installed: { owner: object; key: string; value: unknown }[] = [];
  readonly #testClock = (globalThis.setTimeout as Faked).clock;
  readonly #testTimers = this.#testClock?.countTimers();

  install(): void {
    setFakesAside(this.#fakes);
    // Of two for one property, the first counts.
    const all = [
      ...printingFunctions(),
      ...timerFunctions(),
      ...clockFunctions(),
      ...refusedFunctions(),
      ...emitterFunctions(),
    ];
    for (const each of all) {
      const { owner, key } = each;
      if (this.#installed.some((other) => other.owner === owner && other.key === key)) continue;
      const { get, set } = Object.getOwnPropertyDescriptor(owner, key) ?? {};
      if (get && !set) {
        this.#changes.define(owner, key, {
          get() {
            return each.isValue ? standIn(get, each).call(this) : standIn(get.call(this), each);
          },
        });
      } else if (typeof Reflect.get(owner, key) === 'function') {
        const value = standIn(Reflect.get(owner, key), each);
        this.#changes.set(owner, key, value);
        this.#installed.push({ owner, key, value });
      }
    }
    syncBuiltinESMExports();
  }

  /** Undoes what a run has put in the place of ours. Timers that we do not control are refused. */
  tidyAfter(run: Run): void {
    let hasOtherTimers = this.#testClock?.countTimers() !== this.#testTimers;
    for (const { owner, key, value } of this.#installed) {
      if ((owner as Record<string, unknown>)[key] === value) continue;
      Object.defineProperty(owner, key, { value, writable: true });
      hasOtherTimers ||= Object.hasOwn(CALLBACK_TIMERS, key);
    }
    if (hasOtherTimers)
      run.refuse(
        "The scenario used a test's fake timers, which no schedule controls. Its own timers are virtual already.",
        {},
      );
  }

  restore(): void {
    this.#changes.undo();
    syncBuiltinESMExports();
    this.#fakes.undo();
  }
}
