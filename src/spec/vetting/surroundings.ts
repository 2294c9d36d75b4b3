// What neither a function's text nor the inspector shows, so that the script around the function is read for it.
import type { Debugger } from 'node:inspector';
import type { AnyNode } from 'acorn';
import { type Internals, sharedInspector } from './inspector.js';
import { childrenOf, isFunction, parseScript } from './syntax.js';

const GAP = String.raw`(?:\s|/\*(?:[^*]|\*(?!/))*\*/|^[ \t]*//.*\n)*`;
/** `function name(`, unless it plainly starts a statement. A `;` in a comment ends none. */
const NAMED_FUNCTION = new RegExp(
  String.raw`\bfunction\b(?<!(?<!//.{0,300})[;}]${GAP}(?:export )?function)[\s*]*([\p{ID_Continue}$]+)\s*\(`,
  'gmu',
);

class Script {
  readonly #names: Set<string>;
  #parsed: { program: AnyNode | undefined; lines: number[] } | undefined;

  constructor(readonly text: string) {
    this.#names = new Set(Array.from(text.matchAll(NAMED_FUNCTION), (found) => found[1]!));
  }

  mayName(name: string): boolean {
    return this.#names.has(name);
  }

  /** The nodes that hold a place, outermost first. It gives nothing if the script cannot be parsed. */
  around({ lineNumber, columnNumber = 0 }: Debugger.Location): AnyNode[] | undefined {
    const { text } = this;
    const { program, lines } = (this.#parsed ??= {
      program: parseScript(text, {}) ?? parseScript(text, { sourceType: 'module' }),
      lines: [0, ...Array.from(text.matchAll(/\r\n?|[\n\u2028\u2029]/g), (end) => end.index + end[0].length)],
    });
    const offset = (lines[lineNumber] ?? 0) + columnNumber;
    const nodes = program ? [program] : [];
    for (const node of nodes)
      nodes.push(...childrenOf(node).filter(({ start, end }) => start <= offset && offset < end));
    return program && nodes;
  }
}

const scripts = new Map<string, Script>();
let isDebugging = false;

function readScript(scriptId: string): Script {
  const inspector = sharedInspector()!;
  // Turning the debugger on takes some 20 ms, so it stays on for the other scripts that are read in this turn.
  if (!isDebugging) {
    isDebugging = true;
    inspector.ask('Debugger.enable');
    void Promise.resolve().then(() => {
      inspector.ask('Debugger.disable');
      isDebugging = false;
    });
  }
  const reply = inspector.ask<Debugger.GetScriptSourceReturnType | undefined>('Debugger.getScriptSource', { scriptId });
  return new Script(reply?.scriptSource ?? '');
}

function scriptAt({ scriptId }: Debugger.Location): Script {
  return scripts.get(scriptId) ?? scripts.set(scriptId, readScript(scriptId)).get(scriptId)!;
}

/** A loader gives a script's text with any function of that script, which saves asking the debugger for it. */
export function noteScript(witness: object, text: string): void {
  const scriptId = sharedInspector()?.internalsOf(witness)?.location.scriptId;
  if (scriptId) scripts.set(scriptId, new Script(text));
}

/** Our own code is strict, and hides no name from a function that a spec can reach. */
export const noteOwnScript = (witness: object): void => noteScript(witness, "'use strict';");

function turnsStrict(node: AnyNode): boolean {
  const block = isFunction(node) ? node.body : node;
  const statements = block.type === 'Program' || (block.type === 'BlockStatement' && block !== node) ? block.body : [];
  return (
    node.type.startsWith('Class') || statements.some((each) => 'directive' in each && each.directive === 'use strict')
  );
}

/** An arrow function does not show whether it is in strict mode. */
export function isStrict({ scopes, location }: Internals): boolean {
  if (scopes.some(({ description }) => description === 'Module')) return true;
  const script = scriptAt(location);
  return /^(['"])use strict\1;/.test(script.text) || (script.around(location)?.some(turnsStrict) ?? false);
}

/** Inside `const f = function g() {}`, `g` is a variable, but the inspector leaves it out. */
export function hidesVariable({ location }: Internals, name: string): boolean {
  const script = scriptAt(location);
  const hides = (node: AnyNode): boolean => node.type === 'FunctionExpression' && node.id?.name === name;
  return script.mayName(name) && (script.around(location)?.some(hides) ?? true);
}
