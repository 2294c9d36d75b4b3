// A library may have kept the original of a function, as lodash keeps `Math.random` and as a named import does. A
// breakpoint sees such a call too. Its condition is never true, so nothing pauses.
import { clearTimeout, setTimeout } from 'node:timers';
import { type Inspector, lazyInspector, mainGlobal } from '../vetting/inspector.js';
import type { Ambient } from './ambient.js';

/** Breakpoints take long to set, so they are only switched off until nothing has needed them for this long. */
const IDLE_MS = 200;

export class Breakpoints {
  readonly #inspector = lazyInspector();
  #watched: { target: object; ambient: Ambient }[] = [];
  #holders = 0;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    /** The global through which a condition calls `onCall`. */
    private readonly handlerName: string,
    private readonly onCall: (called: Ambient) => void,
  ) {}

  /** Returns what ends the watch. */
  watch(all: readonly Ambient[]): () => void {
    const session = this.#inspector();
    if (!session) return () => {};
    const globals = [mainGlobal(), globalThis];
    const value = (at: number): undefined => void this.onCall(this.#watched[at]!.ambient);
    for (const global of globals) Object.defineProperty(global, this.handlerName, { value, configurable: true });
    this.#holders++;
    clearTimeout(this.#idleTimer);
    session.ask('Debugger.enable');
    session.ask('Debugger.setBreakpointsActive', { active: true });
    for (const ambient of all) if (ambient.mayBeKept) this.#add(session, ambient);
    return () => {
      if (--this.#holders > 0) return;
      for (const global of globals) Reflect.deleteProperty(global, this.handlerName);
      session.ask('Debugger.setBreakpointsActive', { active: false });
      this.#idleTimer = setTimeout(() => {
        session.ask('Debugger.disable');
        this.#watched = [];
      }, IDLE_MS).unref();
    };
  }

  #add(session: Inspector, ambient: Ambient): void {
    const target = ambient.owner[ambient.key]!;
    // All of a test runner's mocks share their code, and would share the breakpoint.
    if ('_isMockFunction' in target || this.#watched.some((each) => each.target === target)) return;
    // The condition has the scope of Node's function, where even `Symbol` may be a variable that is gone.
    const call = `${this.handlerName}(${this.#watched.push({ target, ambient }) - 1})`;
    // `os.uptime` is a wrapper that most of Node's functions share, around one that a few others of `os` share.
    const inner: object | undefined = Reflect.get(target, 'withoutStackTrace');
    const when = inner ? "fn.name === 'getUptime'" : ambient.takesDate ? 'arguments.length === 0' : 'true';
    const objectId = session.idOf(inner ?? target);
    session.ask('Debugger.setBreakpointOnFunctionCall', { objectId, condition: `${when} && ${call}` });
  }
}
