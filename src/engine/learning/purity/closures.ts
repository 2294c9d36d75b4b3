// JavaScript cannot see the variables that a function has closed over. V8's inspector can, from within the process:
// it opens no port, and does not slow other code down.
import type { Runtime, Session } from 'node:inspector';
import { createRequire } from 'node:module';

interface Scope {
  object: Record<string, unknown>;
}

/** Values pass between us and the inspector through this. */
const hatch: { callback?: unknown; scopes?: ArrayLike<Scope> } = {};
const OBJECT_GROUP = 'hustings';
let connection: { session: Session; objectId: string } | undefined;

/** A session in the same thread answers at once. */
function ask<T>(session: Session, method: string, params: object): T {
  let reply: unknown;
  session.post(method, params, (_, result) => {
    reply = result;
  });
  return reply as T;
}

function connect(): { session: Session; objectId: string } {
  const inspector: typeof import('node:inspector') = createRequire(import.meta.url)('node:inspector');
  const session = new inspector.Session();
  session.connect();
  Reflect.set(globalThis, Symbol.for(OBJECT_GROUP), hatch);
  const { result } = ask<Runtime.EvaluateReturnType>(session, 'Runtime.evaluate', {
    expression: `globalThis[Symbol.for('${OBJECT_GROUP}')]`,
  });
  Reflect.deleteProperty(globalThis, Symbol.for(OBJECT_GROUP));
  return { session, objectId: result.objectId! };
}

/** Copies of a function's scopes, innermost first. There are none if the inspector is not to be had. */
export function scopesOf(callback: unknown): Record<string, unknown>[] {
  try {
    const { session, objectId } = (connection ??= connect());
    const onHatch = (functionDeclaration: string, ...args: Runtime.CallArgument[]): Runtime.CallFunctionOnReturnType =>
      ask(session, 'Runtime.callFunctionOn', {
        objectId,
        functionDeclaration,
        arguments: args,
        objectGroup: OBJECT_GROUP,
      });
    hatch.callback = callback;
    hatch.scopes = [];
    const { result } = onHatch('function () { return this.callback; }');
    const { internalProperties } = ask<Runtime.GetPropertiesReturnType>(session, 'Runtime.getProperties', {
      objectId: result.objectId,
      ownProperties: true,
    });
    const scopes = internalProperties!.find(({ name }) => name === '[[Scopes]]')!.value!;
    onHatch('function (scopes) { this.scopes = scopes; }', { objectId: scopes.objectId });
    ask(session, 'Runtime.releaseObjectGroup', { objectGroup: OBJECT_GROUP });
    return Array.from(hatch.scopes, (scope) => scope.object);
  } catch {
    return [];
  }
}
