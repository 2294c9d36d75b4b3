// While a function that could not be vetted runs, the clock and the sources of chance throw, and async work is noticed.
import { createRequire } from 'node:module';
import { type Context, Script } from 'node:vm';
import { type Ambient, ASYNC_WORK, ambientFunctions, isSynchronous, languageFunctions } from './ambient.js';
import { BadAnswer } from './blame.js';
import { Breakpoints } from './breakpoints.js';

interface Replacement extends Pick<Ambient, 'owner' | 'key'> {
  original: PropertyDescriptor;
  sealed: PropertyDescriptor;
}

let isSealed = false;
/** The replacements that are in place. Between calls they only pass calls on. */
let installed: Replacement[] | undefined;
let isHeld = false;
/** The first thing that the running function did and must not. It stands even if the function catches the error. */
let breach: BadAnswer | undefined;
/** Set until the event loop's next turn. */
let replacements: Replacement[] | undefined;

const breakpoints = new Breakpoints('$hustingsOnBreakpoint', ({ complaint }) => note(complaint));

/** Printing reads the clock and queues work under some test runners, and that cannot affect the function. */
const FOR_LOGGING = /node:(internal\/(console|streams|process\/warning)|net:|tty:)/;

function isHarmless(): boolean {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 40;
  const { stack = '' } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return FOR_LOGGING.test(stack) || isSynchronous(stack);
}

/** Notes a forbidden call and returns the error to throw, unless the call is harmless. */
function note(complaint: string): BadAnswer | undefined {
  return isSealed && !unsealed(isHarmless) ? (breach ??= new BadAnswer(complaint)) : undefined;
}

function guarded(original: Ambient['owner'][string], { key, complaint, takesDate }: Ambient): unknown {
  function refuse(args: readonly unknown[]): void {
    const error = takesDate && args[0] !== undefined ? undefined : note(complaint);
    if (error) throw error;
  }
  return new Proxy(original, {
    apply(target, self, args) {
      // Without `new`, `Date` ignores its arguments.
      refuse(key === 'Date' ? [] : args);
      return Reflect.apply(target, self, args);
    },
    construct(target, args, newTarget) {
      refuse(args);
      return Reflect.construct(target, args, newTarget);
    },
  });
}

/** Gives the property as it is, and as it is while a function is sealed. */
function replacementFor(ambient: Ambient): Replacement {
  const original = Object.getOwnPropertyDescriptor(ambient.owner, ambient.key)!;
  if (ambient.isValue)
    return { ...ambient, original, sealed: { get: guarded(original.get!, ambient) as () => unknown } };
  function get(this: unknown): unknown {
    return guarded(original.get!.call(this), ambient);
  }
  return {
    ...ambient,
    original,
    sealed: { ...original, ...(original.get ? { get } : { value: guarded(original.value, ambient) }) },
  };
}

/** A hook slows every promise down, and a breakpoint every call of its function, so they last only until the event loop's next turn. */
function beginTurn(): Replacement[] {
  const { createHook } = createRequire(import.meta.url)('node:async_hooks') as typeof import('node:async_hooks');
  const hook = createHook({ init: () => void note(ASYNC_WORK) });
  const all = ambientFunctions();
  const stopWatching = breakpoints.watch(all);
  void Promise.resolve().then(() => {
    hook.disable();
    stopWatching();
    replacements = undefined;
  });
  hook.enable();
  return all.map(replacementFor);
}

function put(more: readonly Replacement[]): void {
  installed!.push(...more);
  for (const each of more) Object.defineProperty(each.owner, each.key, each.sealed);
}

const { runInContext } = Script.prototype;

/** All of `node:vm` runs code in another realm through this method. That realm's clock is sealed first. */
const ENTERING_REALM: Replacement = {
  owner: Script.prototype as never,
  key: 'runInContext',
  original: { value: runInContext },
  sealed: {
    value(this: Script, context: Context, options: object): unknown {
      if (isSealed) put(languageFunctions(runInContext.call(new Script('globalThis'), context)).map(replacementFor));
      return runInContext.call(this, context, options);
    },
  },
};

function install(): void {
  // A test may have put its own function in the place of one since the last call.
  if (replacements?.some(({ owner, key, original }) => 'value' in original && owner[key] !== original.value))
    replacements = ambientFunctions().map(replacementFor);
  replacements ??= beginTurn();
  installed = [];
  put([...replacements, ENTERING_REALM]);
}

/** Puts the globals back. */
export function unseal(): void {
  for (const { owner, key, original } of installed?.reverse() ?? []) Object.defineProperty(owner, key, original);
  installed = undefined;
  isSealed = isHeld = false;
}

/** Replacing the globals costs far more than a call. So work that runs no other code of the user's replaces them once. */
export function holdingSeal<T>(work: () => T): T {
  if (isHeld || isSealed) return work();
  isHeld = true;
  try {
    return work();
  } finally {
    unseal();
  }
}

export function sealed<T>(call: () => T): T {
  // A spec's function may step another spec.
  if (isSealed) return call();
  if (!installed) install();
  breach = undefined;
  isSealed = true;
  try {
    const answer = call();
    if (breach) throw breach;
    return answer;
  } catch (thrown) {
    throw breach && !(thrown instanceof BadAnswer) ? breach : thrown;
  } finally {
    if (isHeld) isSealed = false;
    else unseal();
  }
}

/** Lifts the seal for work of our own. */
export function unsealed<T>(work: () => T): T {
  const was = isSealed;
  isSealed = false;
  try {
    return work();
  } finally {
    isSealed = was;
  }
}
