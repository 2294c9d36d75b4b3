// Reads a function's source for anything by which a call of it could change something. Any doubt counts as a yes.
import { createRequire } from 'node:module';
import type { AnyNode, Function as FunctionNode } from 'acorn';

export interface Harmless {
  /** How many arguments it can see. */
  arity: number;
  /** The outer functions that it calls, each as a variable and then property names. They must be harmless too. */
  helpers: string[][];
  /** Outer values that it loops over, which must not be iterators, and methods of outer values that must be built in. */
  iterated: string[][];
  methods: string[][];
}

const words = (text: string): Set<string> => new Set(text.split(' '));

/** Built-in methods that change nothing. */
const READERS = words(
  'has get at includes indexOf lastIndexOf slice concat join keys values entries hasOwn isArray isInteger isFinite ' +
    'startsWith endsWith min max abs floor ceil round trunc sign toReversed flat',
);
/** The same, given a callback that changes nothing. */
const VISITORS = words('some every filter find findIndex findLast findLastIndex map flatMap reduce toSorted');
const FORBIDDEN = words(
  'TaggedTemplateExpression YieldExpression AwaitExpression ImportExpression ThisExpression TryStatement WithStatement',
);

// Loaded on first use, because many specs never need a parser and it would add to every start.
const require = createRequire(import.meta.url);
const walker = (): typeof import('acorn-walk') => require('acorn-walk');

function isFunction(node: AnyNode): node is AnyNode & FunctionNode {
  return (
    node.type === 'ArrowFunctionExpression' || node.type === 'FunctionExpression' || node.type === 'FunctionDeclaration'
  );
}

/** The variables that a function or a block declares for its own extent. */
function declaredBy(node: AnyNode): AnyNode[] {
  if (isFunction(node)) return node.params;
  let statements: (AnyNode | null | undefined)[] = [];
  if (node.type === 'BlockStatement') statements = node.body;
  else if (node.type === 'ForStatement') statements = [node.init];
  else if (node.type === 'ForOfStatement' || node.type === 'ForInStatement') statements = [node.left];
  return statements.flatMap((each) =>
    each?.type === 'VariableDeclaration' ? each.declarations.map(({ id }) => id) : [],
  );
}

function isOwnVariable(target: AnyNode, ancestors: readonly AnyNode[]): boolean {
  const isIt = (id: AnyNode): boolean =>
    id.type === 'Identifier' && target.type === 'Identifier' && id.name === target.name;
  return ancestors.some((ancestor) => declaredBy(ancestor).some(isIt));
}

/** `a.b.c` as ['a', 'b', 'c']. Compilers write a call of an import as `(0, module.name)()`. */
function namesOf(node: AnyNode): string[] | undefined {
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'SequenceExpression') return namesOf(node.expressions.at(-1)!);
  if (node.type !== 'MemberExpression' || node.computed || node.property.type !== 'Identifier') return undefined;
  const owner = namesOf(node.object);
  return owner && [...owner, node.property.name];
}

/** The function that a call runs, other than a built-in method or one written out in place. */
function unseenCallee(callee: AnyNode, [first]: readonly AnyNode[]): AnyNode | undefined {
  const isMethod = callee.type === 'MemberExpression' && !callee.computed && callee.property.type === 'Identifier';
  const method = isMethod ? (callee.property as { name: string }).name : '';
  const called = READERS.has(method) ? undefined : VISITORS.has(method) ? first : callee;
  return called && !isFunction(called) ? called : undefined;
}

function isHarmless(node: AnyNode, ancestors: readonly AnyNode[], helpers: string[][]): boolean {
  switch (node.type) {
    case 'CallExpression':
    case 'NewExpression': {
      const callee = unseenCallee(node.callee, node.arguments);
      const names = callee && namesOf(callee);
      if (names) helpers.push(names);
      return !callee || names !== undefined;
    }
    case 'AssignmentExpression':
      return isOwnVariable(node.left, ancestors);
    case 'UpdateExpression':
      return isOwnVariable(node.argument, ancestors);
    case 'UnaryExpression':
      return node.operator !== 'delete';
    case 'ForOfStatement':
    case 'ForInStatement':
      return node.left.type === 'VariableDeclaration';
    case 'Identifier':
      return node.name !== 'arguments';
    default:
      return !FORBIDDEN.has(node.type);
  }
}

/** What a node takes values from, one by one. */
function iteratedBy(node: AnyNode): AnyNode | null | undefined {
  if (node.type === 'ForOfStatement') return node.right;
  if (node.type === 'SpreadElement') return node.argument;
  if (node.type === 'NewExpression') return node.arguments[0];
  return node.type === 'VariableDeclarator' && node.id.type === 'ArrayPattern' ? node.init : undefined;
}

/** `undefined` if the function might change something, whatever its helpers do. */
export function readSource(source: string): Harmless | undefined {
  let root: AnyNode;
  try {
    root = (require('acorn') as typeof import('acorn')).parseExpressionAt(source, 0, { ecmaVersion: 'latest' });
  } catch {
    return undefined; // A method, or a native or bound function.
  }
  if (!isFunction(root)) return undefined;
  const helpers: string[][] = [];
  const iterated: (string[] | undefined)[] = [];
  const methods: (string[] | undefined)[] = [];
  let harmless = true;
  walker().fullAncestor(root, (node, _, ancestors) => {
    harmless &&= isHarmless(node, ancestors, helpers);
    const source = iteratedBy(node);
    if (source) iterated.push(namesOf(source));
    if (node.type === 'CallExpression' && unseenCallee(node.callee, node.arguments) !== node.callee)
      methods.push(namesOf(node.callee));
  });
  // A call of one of its own variables could be of anything, and must not be taken for a call of an outer one.
  const bound = new Set<string>();
  walker().simple(root, { VariablePattern: ({ name }: { name: string }) => bound.add(name) } as never);
  if (!harmless || helpers.some(([variable]) => bound.has(variable!))) return undefined;
  const outer = (lists: (string[] | undefined)[]): string[][] =>
    lists.filter((names): names is string[] => names !== undefined && !bound.has(names[0]!));
  const arity = root.params.at(-1)?.type === 'RestElement' ? Infinity : root.params.length;
  return { arity, helpers, iterated: outer(iterated), methods: outer(methods) };
}
