import { normalize } from '../../values/copy.js';
import { toMember } from '../../values/member.js';
import { valueOfKey } from '../../values/parse-key.js';
import { sharedNamed } from '../vetting/built-ins.js';
import { parseScript } from '../vetting/syntax.js';
import type { Clone, ClonedNode, Reference } from './format.js';

const EMPTY = { object: () => ({}), array: () => [], set: () => new Set(), map: () => new Map() };

/** What esbuild calls to keep a function's name. */
const keepName = (callable: object, value: string): object =>
  Object.defineProperty(callable, 'name', { value, configurable: true });

/** Gives the function, and another that sets its outer variables. They may refer to it, so they are set later. */
function compile(node: ClonedNode & { kind: 'function' }): [object, (values: unknown[]) => void] {
  const { text, name, length, variables } = node;
  const names = [...variables.keys()];
  const namers = [...new Set(text.match(/\b__name\d*\b/g))].filter((namer) => !variables.has(namer));
  // A method is an expression only inside an object.
  const expression = parseScript(`(${text})`, {}) ? `(${text})` : `({}).constructor.values({${text}})[0]`;
  const [callable, setVariables] = new Function(
    ...namers,
    `'use strict'; ${names.map((each) => `let ${each};`).join(' ')}
    return [${expression}, function () { [${names}] = arguments[0]; }];`,
  )(...namers.map(() => keepName));
  return [Object.defineProperty(keepName(callable, name), 'length', { value: length }), setVariables];
}

/** The text comes from functions that this process has already loaded. */
export function readClone(nodes: Clone): unknown {
  const setters = new Map<ClonedNode, (values: unknown[]) => void>();
  const objects = nodes.map((node): unknown => {
    if (node.kind === 'shared') return sharedNamed(node.name);
    if ('key' in node)
      return node.kind === 'member'
        ? toMember(valueOfKey(node.key))
        : node.isFrozen
          ? normalize(valueOfKey(node.key))
          : valueOfKey(node.key);
    if (node.kind !== 'function') return EMPTY[node.kind]();
    const [callable, setVariables] = compile(node);
    setters.set(node, setVariables);
    return callable;
  });
  const resolve = (reference: Reference): unknown =>
    'node' in reference
      ? objects[reference.node]
      : 'symbol' in reference
        ? Reflect.get(Symbol, reference.symbol)
        : reference.primitive;

  for (const [at, node] of nodes.entries()) {
    if (node.kind === 'function') setters.get(node)!([...node.variables.values()].map(resolve));
    if (!('properties' in node)) continue;
    const object = objects[at] as Set<unknown> & Map<unknown, unknown>;
    const items = node.items.map(resolve);
    if (node.kind === 'set') for (const item of items) object.add(item);
    else for (let item = 0; item < items.length; item += 2) object.set(items[item], items[item + 1]);
    for (const { key, value, flags } of node.properties)
      Object.defineProperty(object, resolve(key) as PropertyKey, { ...flags, value: resolve(value) });
    if (node.prototype) Object.setPrototypeOf(object, resolve(node.prototype) as object | null);
    if (!node.isExtensible) Object.preventExtensions(object);
  }
  return objects[0];
}
