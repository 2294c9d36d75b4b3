import { type Inspector, mainGlobal } from '../vetting/inspector.js';
import type { Ambient } from './ambient.js';

/**
 * A library may have kept the original of a function, as lodash keeps `Math.random` and as a named import does. A
 * breakpoint sees such a call too. Its condition is never true, so nothing pauses. Returns what ends it.
 */
export function breakOnCalls(
  session: Inspector,
  all: readonly Ambient[],
  handlerName: string,
  onCall: (called: Ambient) => void,
): () => void {
  const globals = [mainGlobal(), globalThis];
  const value = (at: number): undefined => void onCall(all[at]!);
  for (const global of globals) Object.defineProperty(global, handlerName, { value, configurable: true });
  session.ask('Debugger.enable');
  for (const [at, { owner, key, takesDate, mayBeKept }] of all.entries()) {
    // All of a test runner's mocks share their code, and would share the breakpoint.
    if (!mayBeKept || '_isMockFunction' in owner[key]!) continue;
    // The condition has the scope of Node's function, where even `Symbol` may be a variable that is gone.
    const call = `${handlerName}(${at})`;
    // `os.uptime` is a wrapper that most of Node's functions share, around one that a few others of `os` share.
    const inner: object | undefined = Reflect.get(owner[key]!, 'withoutStackTrace');
    const when = inner ? "fn.name === 'getUptime'" : takesDate ? 'arguments.length === 0' : 'true';
    const objectId = session.idOf(inner ?? owner[key]!);
    session.ask('Debugger.setBreakpointOnFunctionCall', { objectId, condition: `${when} && ${call}` });
  }
  return () => {
    session.ask('Debugger.disable');
    for (const global of globals) Reflect.deleteProperty(global, handlerName);
  };
}
