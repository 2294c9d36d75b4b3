// Runs are made in synchronous slices. No other code gets a turn during one, so none of it sees our globals, and all
// that happens in one is the scenario's doing.
import { executionAsyncId } from 'node:async_hooks';
import { setImmediate } from 'node:timers';
import { runInThisContext } from 'node:vm';
import type { Limits } from '../limits/limits.js';
import type { Suspect } from '../limits/watchdog/overrun.js';
import { controllingRun, setActiveRun } from './context.js';
import { watchResources } from './escapes.js';
import { Changes, Globals } from './globals.js';

/** Under Jest the global `process` is a copy, to which Node reports nothing. */
const nodeProcess: NodeJS.Process & { _tickCallback(): void } = runInThisContext('process');
const FAILURES = ['uncaughtException', 'unhandledRejection'];
const HIDDEN = [...FAILURES, 'uncaughtExceptionMonitor', 'rejectionHandled'];

export interface Slice {
  globals: Globals;
  /** Runs every microtask and tick, and reports the rejections that nothing has handled. */
  settle(): void;
}

/** Neither Node nor a test runner must take what a run throws for a crash of its own. */
function catchFailures(changes: Changes): void {
  const { emit } = nodeProcess;
  changes.set(nodeProcess, 'emit', (event: string, ...args: unknown[]) => {
    if (!HIDDEN.includes(event)) return Reflect.apply(emit, nodeProcess, [event, ...args]);
    if (FAILURES.includes(event)) controllingRun()?.threw(args[0], false);
    return true;
  });
}

/** Node leaves its stack of async contexts unbalanced after an error in a tick, and mends it for an uncaught one. */
function reportUncaught(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}

function drain(): void {
  for (;;) {
    try {
      // Node's own name for the function that it calls after each callback. It has no public one.
      return nodeProcess._tickCallback();
    } catch (error) {
      reportUncaught(error);
    }
  }
}

function slice<T>(work: (slice: Slice) => T, limits: Limits, suspect: Suspect): T {
  const globals = new Globals();
  const changes = new Changes();
  const context = executionAsyncId();
  let stopWatching: (() => void) | undefined;
  try {
    return limits.watchMicrotasks((throwIfEnded) => {
      // Starting the watchdog queues work, which is not the scenario's.
      drain();
      // First, since `globals` puts back after each run the `process.emit` that it found.
      catchFailures(changes);
      globals.install();
      stopWatching = watchResources();
      function settle(): void {
        drain();
        throwIfEnded();
      }
      return work({ globals, settle });
    }, suspect);
  } finally {
    // The watchdog skips the `finally` blocks of the work that it ends.
    setActiveRun(undefined);
    if (executionAsyncId() !== context) {
      reportUncaught(new Error('A step was ended'));
      drain();
    }
    globals.restore();
    changes.undo();
    stopWatching?.();
  }
}

/** Microtasks cannot be run from within one, so a slice starts from the event loop. */
export function inSlice<T>(work: (slice: Slice) => T, limits: Limits, suspect: Suspect): Promise<T> {
  return new Promise((resolve, reject) => {
    setImmediate(() => {
      try {
        resolve(slice(work, limits, suspect));
      } catch (error) {
        reject(error);
      }
    });
  });
}
