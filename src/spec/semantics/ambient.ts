// The functions by which a spec could depend on something other than its state, or go on after its step.
import { createRequire } from 'node:module';

export interface Ambient {
  owner: Record<string, (...args: unknown[]) => unknown>;
  key: string;
  /** As it is written in code. */
  name: string;
  kind: keyof typeof ADVICE;
  /** Whether it is harmless when it is given a date, as in `new Date(0)`. */
  takesDate: boolean;
  /** Whether it is a property whose value is the reading, as in `event.timeStamp`, and not a function. */
  isValue: boolean;
  /** The rest of an error message that starts with the name of the calling function. */
  complaint: string;
  /** Whether code may have kept a reference to it, as in `const { random } = Math`, which must be watched too. */
  mayBeKept: boolean;
}

const CLOCK = 'The time is no part of the state. Write a timeout as an action, or its outcomes as a .for().';
const CHANCE = "Write the outcomes as a choice, such as .for('lost', [true, false]), and each of them is tried.";
const MACHINE = "The machine's load is no part of the state. Write what it may be as a .for().";
const LATER = 'A step happens at once: model a wait as two actions.';

const ADVICE = { clock: CLOCK, chance: CHANCE, machine: MACHINE, timer: LATER };

export const ASYNC_WORK = `started async work, which would end after the step. ${LATER}`;

/** Node also makes an async resource for some work that it finishes at once. */
export const isSynchronous = (stack: string): boolean =>
  /(Sync|\bsyncBufferWrapper) .*\(node:(zlib|internal\/crypto\/(?!random|keygen))/.test(stack);

function methodsOf(label: string, owner: unknown, keys: string, kind: Ambient['kind'], mayBeKept = true): Ambient[] {
  const holder = owner as Ambient['owner'] | undefined;
  return keys
    .split(' ')
    .filter((key) => holder && Object.getOwnPropertyDescriptor(holder, key)?.configurable)
    .map((key) => ({
      owner: holder!,
      key,
      name: label + key,
      kind,
      complaint: `called ${label}${key}(). ${ADVICE[kind]}`,
      mayBeKept,
      takesDate: /^(Date|format)/.test(key),
      isValue: false,
    }));
}

function clockValuesOf(label: string, owner: unknown, keys: string): Ambient[] {
  return methodsOf(label, owner, keys, 'clock', false).map((each) => ({
    ...each,
    isValue: true,
    complaint: `read ${each.name}. ${CLOCK}`,
  }));
}

/** Those of the language, of which each realm has its own. */
export function languageFunctions(global: typeof globalThis): Ambient[] {
  const moments = 'instant plainDateISO plainDateTimeISO plainTimeISO zonedDateTimeISO';
  return [
    ...methodsOf('Math.', global.Math, 'random', 'chance'),
    ...methodsOf('Date.', global.Date, 'now', 'clock'),
    ...methodsOf('', global, 'Date', 'clock'),
    ...methodsOf('Intl.DateTimeFormat.', global.Intl.DateTimeFormat.prototype, 'format formatToParts', 'clock', false),
    ...methodsOf('Temporal.Now.', Reflect.get(global, 'Temporal')?.Now, moments, 'clock'),
  ];
}

export function ambientFunctions(): Ambient[] {
  const require = createRequire(import.meta.url);
  const [crypto, os, v8, perfHooks] = ['crypto', 'os', 'v8', 'perf_hooks'].map((name) => require(`node:${name}`));
  const { performance, PerformanceEntry } = perfHooks;
  return [
    ...languageFunctions(globalThis),
    ...methodsOf('crypto.', crypto, 'randomBytes randomFillSync randomInt randomUUID', 'chance'),
    ...methodsOf('crypto.', crypto, 'generateKeySync generateKeyPairSync generatePrimeSync', 'chance'),
    ...methodsOf('ECDH.', crypto.ECDH.prototype, 'generateKeys', 'chance', false),
    ...methodsOf('DiffieHellman.', crypto.DiffieHellman.prototype, 'generateKeys', 'chance', false),
    ...methodsOf('DiffieHellmanGroup.', crypto.DiffieHellmanGroup.prototype, 'generateKeys', 'chance', false),
    ...methodsOf('crypto.', Object.getPrototypeOf(crypto.webcrypto), 'getRandomValues randomUUID', 'chance'),
    ...methodsOf('performance.', Object.getPrototypeOf(performance), 'now', 'clock'),
    ...methodsOf('performance.', Object.getPrototypeOf(performance), 'mark measure', 'clock', false),
    ...methodsOf('performance.', Object.getPrototypeOf(performance), 'eventLoopUtilization', 'machine'),
    ...clockValuesOf('performance.nodeTiming.', performance.nodeTiming, 'duration idleTime'),
    ...clockValuesOf('PerformanceEntry.', PerformanceEntry.prototype, 'startTime duration'),
    ...methodsOf('PerformanceEntry.', PerformanceEntry.prototype, 'toJSON', 'clock', false),
    ...clockValuesOf('Event.', globalThis.Event?.prototype, 'timeStamp'),
    // A fake clock has `now` as its own property, and not on a prototype.
    ...methodsOf('performance.', globalThis.performance, 'now', 'clock', false),
    ...methodsOf('process.hrtime.', process.hrtime, 'bigint', 'clock'),
    ...methodsOf('process.', process, 'hrtime uptime cpuUsage', 'clock'),
    ...methodsOf('os.', os, 'uptime', 'clock'),
    ...methodsOf('os.', os, 'cpus freemem loadavg', 'machine'),
    ...methodsOf('process.memoryUsage.', process.memoryUsage, 'rss', 'machine', false),
    ...methodsOf('process.', process, 'availableMemory memoryUsage resourceUsage threadCpuUsage', 'machine'),
    ...methodsOf('v8.', v8, 'getHeapStatistics getHeapSpaceStatistics getHeapCodeStatistics', 'machine'),
    ...methodsOf('perf_hooks.', perfHooks, 'createHistogram', 'machine'),
    // An async hook sees the real ones however they are reached, but not a test's fake ones.
    ...methodsOf('', globalThis, 'setTimeout setInterval setImmediate', 'timer', false),
  ];
}
