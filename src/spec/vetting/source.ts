// What a function's text says about it, whatever it is closed over. Any doubt counts against it.
import type { AnyNode, CallExpression, NewExpression } from 'acorn';
import {
  type Callable,
  childrenOf,
  isCallable,
  isCounter,
  isFunction,
  keyName,
  namedByTool,
  outerPath,
  parseFunction,
  publicName,
  type Syntax,
  unwrap,
} from './syntax.js';

/** What an expression is, if it is called: a function of this text, an outer value, some object's method, or unknown. */
export type Callee = { body: Body } | { path: string[] } | Method | undefined;

export interface Method {
  method: string;
  /** If the object was certainly made in this text: where the scope that made it starts. */
  ownerStart?: number | undefined;
}

export interface Call {
  callee: Callee;
  /** The first two, which are all that a built-in calls in its turn. One that is left out is `null`. */
  args: (Callee | null)[];
}

/** A function of the text, be it the whole or one inside. It counts as doing all that those inside it do. */
export interface Body {
  node: Callable;
  /** Whether it assigns to anything that outlives one call of it. */
  writes: boolean;
  calls: Call[];
}

export interface Source {
  syntax: Syntax;
  /** The whole function comes first. */
  bodies: Body[];
  /** The outer values that it uses, each as a variable and then property names. */
  paths: Map<string, string[]>;
  /** The properties that it names, and those that the language calls with no name in sight. */
  properties: Set<string>;
  /** The outer variables and the keys under which it may put a function. */
  rebinds: Set<string>;
  /** Syntax by which it could tell a stand-in from a real value. It completes "it ...". */
  obstacle?: string;
  usesThis: boolean;
  assignsOuterVariable: boolean;
  /** Outside strict mode, such a write to a frozen object is dropped. */
  writesProperties: boolean;
  /** Whether it has a `delete` that may be of an array's item. */
  deletesItems: boolean;
  /** Whether it has functions that are called with no call in sight, such as getters. */
  hasHooks: boolean;
  /** The outer values that it puts under a computed key. If one is a function, any method may be that. */
  storedPaths: string[][];
  /** Where it makes an iterator and does not use it up at once, or binds a function. Either may hide a change. */
  looseIterators: AnyNode[];
}

const words = (text: string): Set<string> => new Set(text.split(' '));

/** These lead from any value to every built-in, or show a stand-in's insides. */
const REFLECTIVE = words('constructor __proto__ __lookupGetter__ __lookupSetter__ __defineGetter__ __defineSetter__');
const HOOKS = words('toString valueOf toJSON toLocaleString');
const ITERATOR_MAKERS = words('keys values entries matchAll bind');
const ITERATOR_USERS = words('Array.from Object.fromEntries Object.groupBy Map.groupBy Set Map');
const NOT_FUNCTIONS = words(
  'Literal TemplateLiteral ArrayExpression ObjectExpression BinaryExpression UnaryExpression',
);
const OBSTACLES: Record<string, string> = {
  TryStatement: 'has a try statement',
  WithStatement: 'has a with statement',
  ImportExpression: 'imports a module',
  MetaProperty: 'uses import.meta or new.target',
};

export const isHook = (key: PropertyKey): boolean => typeof key !== 'string' || HOOKS.has(key);

class SourceReader {
  readonly source: Source;
  readonly #bodies = new Map<AnyNode, Body>();
  /** The functions around the node that is being read. */
  readonly #open: Body[] = [];

  constructor(private readonly syntax: Syntax) {
    this.source = {
      syntax,
      bodies: [],
      paths: new Map(),
      properties: new Set(HOOKS),
      rebinds: new Set(),
      usesThis: false,
      assignsOuterVariable: false,
      writesProperties: false,
      deletesItems: false,
      hasHooks: false,
      storedPaths: [],
      looseIterators: [],
    };
    this.#read(syntax.root, undefined);
  }

  #read(node: AnyNode, parent: AnyNode | undefined): void {
    // Nothing catches, so a run that throws is of no account, however its error was made.
    if (isCounter(node) || node.type === 'ThrowStatement') return;
    const named = namedByTool(node);
    if (named) return this.#read(named, parent);
    const body = isCallable(node) && this.#bodyOf(node);
    if (body) this.#open.push(body);
    this.#note(node, parent);
    for (const child of childrenOf(node)) this.#read(child, node);
    if (body) this.#open.pop();
  }

  #note(node: AnyNode, parent: AnyNode | undefined): void {
    const { source } = this;
    source.obstacle ??= 'async' in node && node.async ? 'is async' : OBSTACLES[node.type];
    if ('generator' in node && node.generator) source.looseIterators.push(node);
    switch (node.type) {
      case 'Identifier':
      case 'MemberExpression': {
        const isInner =
          parent?.type === 'MemberExpression' && parent.object === node && publicName(parent) !== undefined;
        const path = !isInner && outerPath(node, this.syntax);
        if (path) source.paths.set(path.join(), path);
        return this.#noteProperty(keyName(node));
      }
      case 'Literal':
        // It may become a key.
        if (typeof node.value === 'string') source.rebinds.add(node.value);
        return this.#noteProperty(typeof node.value === 'string' ? node.value : undefined);
      case 'Property':
      case 'MethodDefinition':
      case 'PropertyDefinition':
        if (node.type === 'Property') this.#noteProperty(keyName(node));
        if ('static' in node && node.static && node.key.type === 'PrivateIdentifier')
          source.obstacle ??= 'has private fields';
        if ('kind' in node && (node.kind === 'get' || node.kind === 'set')) source.hasHooks = true;
        if (parent?.type !== 'ObjectPattern' && node.value) this.#noteStore(keyName(node), node.value);
        return;
      case 'ThisExpression':
      case 'Super':
        if (this.#open.every((body) => body.node.type === 'ArrowFunctionExpression'))
          source.obstacle ??= 'is an arrow function that uses "this"';
        if (node.type === 'Super' && isFunction(this.syntax.root)) source.obstacle ??= 'uses "super"';
        source.usesThis = true;
        return;
      case 'AssignmentExpression':
        if (node.left.type === 'MemberExpression') this.#noteStore(keyName(node.left), node.right);
        return this.#noteWrite(node.left);
      case 'UpdateExpression':
        return this.#noteWrite(node.argument);
      case 'UnaryExpression':
        if (node.operator !== 'delete') return;
        source.deletesItems ||= /^\d*$/.test(keyName(unwrap(node.argument)) ?? '');
        return this.#noteWrite(unwrap(node.argument));
      case 'ForOfStatement':
      case 'ForInStatement':
        return node.left.type === 'VariableDeclaration' ? undefined : this.#noteWrite(node.left);
      case 'ClassDeclaration':
      case 'ClassExpression':
        // One with no constructor still calls its parent's, and the inspector may not show what the name stood for.
        if (node.superClass) this.#noteCall({ callee: undefined, args: [undefined, undefined] });
        return;
      case 'TaggedTemplateExpression':
        return this.#noteCall({ callee: this.#calleeOf(node.tag), args: [undefined, undefined] });
      case 'CallExpression':
      case 'NewExpression':
        if (this.#makesIterator(node) && !usesUp(parent!, node)) source.looseIterators.push(node);
        return this.#noteCall({ callee: this.#calleeOf(node.callee), args: this.#argumentsOf(node) });
    }
  }

  #noteProperty(name: string | undefined): void {
    if (name === undefined) return;
    this.source.properties.add(name);
    if (REFLECTIVE.has(name)) this.source.obstacle ??= `looks at "${name}"`;
  }

  #noteStore(key: string | undefined, value: AnyNode): void {
    if (NOT_FUNCTIONS.has(unwrap(value).type)) return;
    if (key !== undefined) this.source.rebinds.add(key);
    const stored = key === undefined ? this.#calleeOf(value) : undefined;
    if (stored && 'path' in stored) this.source.storedPaths.push(stored.path);
    if (key !== undefined ? isHook(key) : stored && 'body' in stored) this.source.hasHooks = true;
  }

  #noteWrite(target: AnyNode): void {
    if (target.type !== 'Identifier' && target.type !== 'MemberExpression') {
      // A pattern. Its keys and defaults are not written to.
      const parts = target.type === 'Property' ? [target.value] : childrenOf(target);
      for (const part of target.type === 'AssignmentPattern' ? [target.left] : parts) this.#noteWrite(part);
      return;
    }
    const isProperty = target.type === 'MemberExpression';
    const variable = isProperty ? this.#freshObject(target.object) : this.syntax.variables.get(target);
    if (isProperty && !variable) this.source.writesProperties = true;
    if (!isProperty && !variable) {
      this.source.rebinds.add(target.name);
      this.source.assignsOuterVariable = true;
    }
    for (const body of this.#open) body.writes ||= !variable || variable.start < body.node.start;
  }

  #noteCall(call: Call): void {
    for (const body of this.#open) body.calls.push(call);
  }

  /** Where the scope starts that owns an object, if the expression is certainly one that was made there. */
  #freshObject(expression: AnyNode): { start: number } | undefined {
    const node = unwrap(expression);
    if (node.type === 'ArrayExpression') return node;
    const variable = this.syntax.variables.get(node);
    const made = variable?.value;
    if (made?.type === 'ArrayExpression' || made?.type === 'ObjectExpression') return variable!;
    const path = made?.type === 'NewExpression' ? outerPath(made.callee, this.syntax)?.join() : undefined;
    return path === 'Set' || path === 'Map' ? variable! : undefined;
  }

  #calleeOf(expression: AnyNode): Callee {
    const node = unwrap(expression);
    const declared = this.syntax.variables.get(node)?.value ?? node;
    if (isCallable(declared)) return { body: this.#bodyOf(declared) };
    const path = outerPath(node, this.syntax);
    if (path) return { path };
    if (node.type !== 'MemberExpression') return undefined;
    const method = keyName(node);
    return method === undefined ? { method: '' } : { method, ownerStart: this.#freshObject(node.object)?.start };
  }

  #argumentsOf({ arguments: args }: CallExpression | NewExpression): Call['args'] {
    if (args.some(({ type }) => type === 'SpreadElement')) return [undefined, undefined];
    return [0, 1].map((at) => (!args[at] || NOT_FUNCTIONS.has(args[at].type) ? null : this.#calleeOf(args[at])));
  }

  #makesIterator({ callee, arguments: args }: CallExpression | NewExpression): boolean {
    const node = unwrap(callee);
    if (node.type !== 'MemberExpression' || outerPath(node.object, this.syntax)?.join() === 'Object') return false;
    const name = keyName(node);
    // Those of the language take no argument, except for `matchAll`.
    if (name === undefined) return args.length === 0 || outerPath(node.property, this.syntax)?.[0] === 'Symbol';
    return ITERATOR_MAKERS.has(name) || ((name === 'call' || name === 'apply') && args.length <= 2);
  }

  #bodyOf(node: Callable): Body {
    if (!this.#bodies.has(node)) {
      this.#bodies.set(node, { node, writes: false, calls: [] });
      this.source.bodies.push(this.#bodies.get(node)!);
    }
    return this.#bodies.get(node)!;
  }
}

function usesUp(parent: AnyNode, iterator: AnyNode): boolean {
  if (parent.type === 'SpreadElement' || parent.type === 'ForOfStatement') return true;
  if (parent.type === 'VariableDeclarator') return parent.id.type === 'ArrayPattern';
  if ((parent.type !== 'CallExpression' && parent.type !== 'NewExpression') || parent.arguments[0] !== iterator)
    return false;
  const { callee } = parent;
  const [owner, name] = callee.type === 'MemberExpression' ? [callee.object, `.${keyName(callee)}`] : [callee, ''];
  return owner.type === 'Identifier' && ITERATOR_USERS.has(owner.name + name);
}

const byText = new Map<string, Source | undefined>();

export const textOf = (callable: object): string => Function.prototype.toString.call(callable);

/** Analyses a function's text. A native or a bound function has no text, and gives `undefined`. */
export function sourceOf(callable: object): Source | undefined {
  const text = textOf(callable);
  if (!byText.has(text)) {
    const syntax = parseFunction(text);
    byText.set(text, syntax && new SourceReader(syntax).source);
  }
  return byText.get(text);
}
