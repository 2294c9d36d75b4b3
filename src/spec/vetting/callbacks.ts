// A set's callback can be learned member by member only if the answer for one cannot depend on the others, as it does
// in `votes.some(() => ++n >= 2)`. That is so if no call of it can change anything that outlives the call.
import { nextStep } from '../processes/replay.js';
import { argumentCalledBy, isBuiltIn, isReader } from './built-ins.js';
import { type Closure, closureOf, type Func } from './closures.js';
import { takesOnlySteps } from './process-bodies.js';
import type { Reach } from './reach.js';
import { type Body, type Call, type Callee, textOf } from './source.js';
import { isFunction } from './syntax.js';

const isMethodName = (name: string): boolean =>
  isReader(name) || [Array, Set, Map].some(({ prototype }) => name in prototype);

/** Looks for a write among all that some functions may call. */
class WriteSearch {
  readonly #seen = new Map<Closure, Set<Body>>();

  constructor(
    /** The names under which a function may be found that is not the one that is there now, or not a built-in. */
    private readonly rebinds: ReadonlySet<PropertyKey>,
    private readonly keys: ReadonlySet<PropertyKey>,
    /** What to assume of a call that could be of any function. */
    private readonly unknownWrites: boolean,
  ) {}

  finds(closure: Closure, body: Body): boolean {
    const seen = this.#seen.get(closure) ?? this.#seen.set(closure, new Set()).get(closure)!;
    if (seen.has(body)) return false;
    seen.add(body);
    return body.writes || body.calls.some((call) => this.#inCall(closure, body, call));
  }

  #inCall(closure: Closure, caller: Body, { callee, args }: Call): boolean {
    const inArgument = (builtIn: string): boolean => {
      const at = argumentCalledBy(builtIn);
      const arg: Callee | null = at === undefined ? null : args[at];
      // Given a `this` too, an unknown function may be a built-in that changes it.
      if (arg === undefined && at === 0 && args[1] !== null && !builtIn.startsWith('reduce')) return true;
      return arg !== null && this.#inCall(closure, caller, { callee: arg, args: [undefined, undefined] });
    };
    const inMethod = (name: string, isOwn: boolean): boolean =>
      !(isOwn || isReader(name)) ||
      (this.unknownWrites && (!isMethodName(name) || this.rebinds.has(name) || this.keys.has(name))) ||
      inArgument(name);

    if (!callee) return this.unknownWrites;
    if ('body' in callee) return this.finds(closure, callee.body);
    if ('method' in callee) return inMethod(callee.method, (callee.ownerStart ?? -1) >= caller.node.start);
    const { path } = callee;
    const { value, isWhole } = closure.find(path);
    const isRebound = path.some((name) => this.rebinds.has(name));
    if (isRebound && this.unknownWrites) return true;
    if (!isWhole || typeof value !== 'function') return path.length > 1 && inMethod(path.at(-1)!, false);
    const called = closureOf(value as Func);
    if (called) return this.finds(called, called.source.bodies[0]!);
    return !isBuiltIn(value) || !isReader(value) || inArgument(value.name);
  }
}

/** Judges the callbacks that a function can make, by their text. */
export class Callbacks {
  readonly #closures: Closure[];
  readonly #rebinds: Set<string>;
  readonly #verdicts = new Map<string, string | undefined>();
  #anyWrites: boolean | undefined;

  constructor(
    private readonly reach: Reach,
    /** The functions that are domains of `.for`. What they return is used up at once. */
    private readonly domains: readonly unknown[],
  ) {
    this.#closures = [...reach.closures];
    this.#rebinds = new Set(this.#closures.flatMap(({ source }) => [...source.rebinds]));
  }

  /** Why a callback cannot be learned member by member, if it cannot. It completes "its callback ...". */
  objection(callback: Func): string | undefined {
    const text = textOf(callback);
    if (!this.#verdicts.has(text)) this.#verdicts.set(text, this.#judge(text));
    return this.#verdicts.get(text);
  }

  #judge(text: string): string | undefined {
    const closures = this.#closures;
    const alike = closures.flatMap((closure) => {
      const { bodies, syntax } = closure.source;
      return bodies.filter(({ node }) => syntax.textOf(node) === text).map((body) => ({ closure, body }));
    });
    if (alike.length === 0 || !alike.every(({ body }) => takesOneArgument(body, text)))
      return 'is not a plain function of one argument';
    if (closures.some((closure) => this.#keepsIterator(closure))) return 'may share an iterator';
    // Where no function changes anything, it does not matter which of them is called.
    const anyWrites = (this.#anyWrites ??= this.#findAnyWrite());
    if (anyWrites && (this.reach.hasHooks || closures.some(hasHooks))) return 'may run a getter that changes something';
    const search = new WriteSearch(this.#rebinds, this.reach.keys, anyWrites);
    return alike.some(({ closure, body }) => search.finds(closure, body)) ? 'may change something' : undefined;
  }

  #findAnyWrite(): boolean {
    const search = new WriteSearch(this.#rebinds, this.reach.keys, false);
    return (
      [...this.reach.builtIns].some((builtIn) => !isReader(builtIn)) ||
      this.#closures.some((closure) => closure.source.bodies.some((body) => search.finds(closure, body)))
    );
  }

  #keepsIterator(closure: Closure): boolean {
    const { looseIterators, syntax } = closure.source;
    const isDomain = this.domains.some((domain) => closureOf(domain as Func) === closure);
    // A process's generators yield only through `t`, which throws if a set's callback calls it.
    const isProcess = this.reach.builtIns.has(nextStep as Func);
    return looseIterators.some(
      (node) => !(isDomain && node === syntax.root.body) && !(isProcess && takesOnlySteps(closure, node)),
    );
  }
}

function hasHooks(closure: Closure): boolean {
  const { hasHooks, storedPaths } = closure.source;
  return hasHooks || storedPaths.some((path) => typeof closure.find(path).value === 'function');
}

/** Whether a callback uses only its first argument. An array would also pass an index, itself and a `this`. */
function takesOneArgument({ node }: Body, text: string): boolean {
  if (!isFunction(node) || node.params.length > 1 || node.params[0]?.type === 'RestElement') return false;
  return node.type === 'ArrowFunctionExpression' || !/\b(this|arguments)\b/.test(text);
}
