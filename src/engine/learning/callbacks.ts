// A set's callback can be learned member by member only if the answer for one cannot depend on the others, as it does
// in `votes.some(() => ++n >= 2)`. No run can show that, so the callback's source is read, and any doubt means no.
import { createRequire } from 'node:module';
import type { AnyNode, CallExpression, NewExpression } from 'acorn';

const words = (text: string): Set<string> => new Set(text.split(' '));

/** Built-in methods that change nothing. */
const READERS = words(
  'has get at includes indexOf lastIndexOf slice concat join keys values entries hasOwn isArray isInteger isFinite ' +
    'startsWith endsWith min max abs floor ceil round trunc sign toReversed flat equal',
);
/** The same, given a callback that changes nothing. */
const VISITORS = words('some every filter find findIndex findLast findLastIndex map flatMap reduce toSorted');
const FUNCTIONS = words('equal Number String Boolean Set');
const EFFECTS = words(
  'AssignmentExpression UpdateExpression TaggedTemplateExpression YieldExpression AwaitExpression ImportExpression ' +
    'ThisExpression TryStatement',
);

const verdicts = new Map<string, boolean>();

function isHarmlessCall({ callee, arguments: args }: CallExpression | NewExpression): boolean {
  // Compilers write a call of an import as `(0, module.equal)(a, b)`.
  const target = callee.type === 'SequenceExpression' ? callee.expressions.at(-1)! : callee;
  if (target.type === 'Identifier') return FUNCTIONS.has(target.name);
  if (target.type !== 'MemberExpression' || target.computed || target.property.type !== 'Identifier') return false;
  const { name } = target.property;
  return (
    READERS.has(name) || (VISITORS.has(name) && (args.length === 0 || args[0]!.type === 'ArrowFunctionExpression'))
  );
}

function isHarmless(node: AnyNode): boolean {
  switch (node.type) {
    case 'CallExpression':
    case 'NewExpression':
      return isHarmlessCall(node);
    case 'UnaryExpression':
      return node.operator !== 'delete';
    case 'ForOfStatement':
    case 'ForInStatement':
      return node.left.type === 'VariableDeclaration';
    case 'Identifier':
      return node.name !== 'arguments';
    default:
      return !EFFECTS.has(node.type);
  }
}

function judge(source: string): boolean {
  // Loaded here because most specs never need it, and it would add to every start.
  const require = createRequire(import.meta.url);
  const acorn: typeof import('acorn') = require('acorn');
  const walk: typeof import('acorn-walk') = require('acorn-walk');
  let callback: AnyNode;
  try {
    callback = acorn.parseExpressionAt(source, 0, { ecmaVersion: 'latest' });
  } catch {
    return false; // A method, or a native or bound function.
  }
  if (callback.type !== 'ArrowFunctionExpression' && callback.type !== 'FunctionExpression') return false;
  // A second parameter would be given a position.
  let harmless = callback.params.length <= 1 && callback.params[0]?.type !== 'RestElement';
  walk.full(callback, (node) => {
    harmless &&= isHarmless(node);
  });
  return harmless;
}

/** Whether calling this function certainly changes nothing. */
export function isPerMember(callback: unknown): callback is (member: unknown) => unknown {
  if (typeof callback !== 'function') return false;
  const source = Function.prototype.toString.call(callback);
  let verdict = verdicts.get(source);
  if (verdict === undefined) verdicts.set(source, (verdict = judge(source)));
  return verdict;
}
