// Notices whatever a run does that no schedule controls, and refuses it.
import { AsyncResource, createHook } from 'node:async_hooks';
import { webcrypto } from 'node:crypto';
import { Socket } from 'node:net';
import { clearImmediate, clearTimeout } from 'node:timers';
import { inspect, types } from 'node:util';
import { promiseHooks } from 'node:v8';
import { MessagePort } from 'node:worker_threads';
import { type Ambient, ambientFunctions, isSynchronous } from '../../spec/semantics/ambient.js';
import { Breakpoints } from '../../spec/semantics/breakpoints.js';
import { deepSite, type Site } from '../../spec/site.js';
import { controllingRun, inherit, taskOf } from './context.js';
import type { Replacement } from './globals.js';
import type { Run } from './run.js';

export const LEFT_OVER = 'Make all that it changes inside its function, so that each run starts afresh.';
const USE_A_FAKE = 'No schedule controls real I/O. Give the code a fake in its place, made with t.wrap().';
const KEPT =
  'The code kept a copy of that function before the run, as promisify(setTimeout) at the top of a file does. ' +
  'Have it look the function up when it is needed, or import it from node:timers/promises.';
const KEPT_COPY = 'The code kept a copy of that function before the run. Have it look the function up each time.';
const IMPORT =
  'The scenario loaded a module with import(), which no schedule controls. ' +
  'Load it before the scenario, and give it to the code.';

/** The outermost of Node's functions in the innermost stretch of them: what the user's code called. */
function nodeCallIn({ stack = '' }: Site): string | undefined {
  const frames = stack.split('\n');
  const isNodes = (frame: string): boolean => /[( ]node:/.test(frame);
  const first = frames.findIndex(isNodes);
  const end = frames.findIndex((frame, at) => at > first && !isNodes(frame) && !frame.includes('<anonymous>)'));
  return /at (?:async |new )?(?:Object\.|Module\.)?(\S+) .*\(/.exec(frames.at(end < 0 ? -1 : end - 1)!)?.[1];
}

function refuseResource(run: Run, type: string): void {
  const site = deepSite();
  if (isSynchronous(site.stack ?? '')) return;
  const call = `${nodeCallIn(site) ?? type}()`;
  if (type === 'Timeout' || type === 'Immediate')
    run.refuse(`The scenario set a real timer, with ${call}. ${KEPT}`, site);
  else if (site.stack?.includes('node:internal/modules/esm/')) run.refuse(IMPORT, site);
  else run.refuse(`The scenario started real I/O, with ${call}. ${USE_A_FAKE}`, site);
}

const settled = new WeakSet<object>();

function isPending(promise: Promise<unknown>): boolean {
  if (settled.has(promise)) return false;
  if (/^[^{]*\{\s*<pending>/.test(inspect(promise, { depth: 0, customInspect: false }))) return true;
  settled.add(promise);
  return false;
}

/** Gives each new async resource its task, and looks at what it is. Returns what ends that. */
export function watchResources(): () => void {
  const realTimers: (() => void)[] = [];
  const hook = createHook({
    init(_, type, __, resource) {
      const task = inherit(resource);
      if (!task) return;
      if (task.run.isOver) controllingRun()!.refuse(`Code that an earlier run left waiting has gone on. ${LEFT_OVER}`);
      if (type === 'PROMISE' || type === 'TickObject' || resource instanceof AsyncResource) return;
      if (type === 'Timeout') realTimers.push(() => clearTimeout(resource as NodeJS.Timeout));
      if (type === 'Immediate') realTimers.push(() => clearImmediate(resource as NodeJS.Immediate));
      refuseResource(task.run, type);
    },
  }).enable();
  const stopWatchingParents = promiseHooks.onInit((_, parent) => {
    const run = parent === undefined ? undefined : controllingRun();
    if (!run || taskOf(parent)?.run === run || !isPending(parent)) return;
    run.refuse(
      `The scenario waits for a promise that was made outside this run, which no schedule controls. ${LEFT_OVER}`,
    );
  });
  return () => {
    hook.disable();
    stopWatchingParents();
    for (const cancel of realTimers) cancel();
  };
}

function chanceComplaint(name: string, wasKept: boolean): string {
  const problem = `The scenario called ${name}(). No schedule controls chance.`;
  if (wasKept) return `${problem} ${KEPT_COPY}`;
  const example =
    name === 'Math.random' ? "Math.random = () => t.choose('random', [0, 0.5])" : `${name} = () => nextFakeValue()`;
  return `${problem} Replace the function inside the scenario, as in: ${example}. That is undone after the run.`;
}

/** A named import from `node:crypto` is our function, whatever the run has put in its place. So ours passes the call on. */
function replaceable({ owner, key, name }: Ambient): Replacement {
  let isPassingOn = false;
  function call(run: Run, args: unknown[]): unknown {
    if (isPassingOn || types.isProxy(owner[key])) throw run.refuse(chanceComplaint(name, false), deepSite());
    isPassingOn = true;
    try {
      return owner[key]!(...args);
    } finally {
      isPassingOn = false;
    }
  }
  return { owner, key, call };
}

function ambientComplaint({ name, kind, isValue }: Ambient, wasKept: boolean): string {
  if (kind === 'chance') return chanceComplaint(name, wasKept);
  const advice = wasKept ? KEPT_COPY : 'Use Date.now(), which is virtual.';
  return `The scenario read the real clock, with ${name}${isValue ? '' : '()'}. ${advice}`;
}

/** V8 settles its promise later, and makes no resource for it. */
function finishedByV8(name: string, key: string): Replacement {
  return {
    owner: Reflect.get(globalThis, name) ?? {},
    key,
    call(run, _, callOriginal) {
      const site = deepSite();
      // The first use of `Response` or `Headers` has Node compile a parser, for which nothing waits.
      if (site.stack?.includes('node:internal/deps/undici')) return callOriginal();
      throw run.refuse(`The scenario started real I/O, with ${name}.${key}(). ${USE_A_FAKE}`, site);
    },
  };
}

/** Chance, the clocks that are not virtual, and the I/O that makes no new resource. Scenarios may replace them. */
export function refusedFunctions(): Replacement[] {
  const refusing = (owner: object, key: string, message: string): Replacement => ({
    owner,
    key,
    call(run) {
      throw run.refuse(message, deepSite());
    },
  });
  const io = (owner: object, key: string, name: string): Replacement =>
    refusing(owner, key, `The scenario started real I/O, with ${name}(). ${USE_A_FAKE}`);
  const ambient = ambientFunctions();
  const chance = ambient.filter(({ kind }) => kind === 'chance');
  // A scenario replaces these on the object, and not on its prototype, so that is where they must be put back.
  const inherited = chance.filter(({ owner }) => owner === Object.getPrototypeOf(webcrypto));
  return [
    ...[...chance, ...inherited.map((each) => ({ ...each, owner: webcrypto as never }))].map(replaceable),
    finishedByV8('WebAssembly', 'compile'),
    finishedByV8('WebAssembly', 'instantiate'),
    finishedByV8('Atomics', 'waitAsync'),
    ...ambient
      .filter(({ kind }) => kind === 'clock')
      .map((each) => ({
        ...refusing(each.owner, each.key, ambientComplaint(each, false)),
        isHarmlessWithArgs: each.takesDate,
        isValue: each.isValue,
      })),
    io(globalThis, 'fetch', 'fetch'),
    io(Socket.prototype, 'write', 'socket.write'),
    io(MessagePort.prototype, 'postMessage', 'postMessage'),
    io(process, 'send', 'process.send'),
    refusing(
      process,
      'exit',
      'The scenario called process.exit(), which would end the search. Throw an error instead.',
    ),
  ];
}

const breakpoints = new Breakpoints('$hustingsOnEscape', (ambient) => {
  controllingRun()?.refuse(ambientComplaint(ambient, true), deepSite());
});

/** A library may have kept the real clock or `Math.random`. Returns what ends the watch. */
export function watchKeptFunctions(): () => void {
  // Asking after the machine is synchronous I/O, which a scenario may do.
  return breakpoints.watch(ambientFunctions().filter(({ kind }) => kind !== 'machine'));
}
