// An invariant or bound that looks at every node has a tree as large as the product of their values, but few distinct subtrees.
import { BIT, CELL, MISS, NO, YES } from './nodes.js';

const MAX_VISITS = 2 ** 16;
const MAX_DISTINCT = 64;

/** A node that stands for all that are like it, and by value, which child is like which: MISS, NO, YES or an earlier node. */
export interface Merged {
  node: number;
  children: number[];
}

/**
 * The distinct subtrees of a tree that says yes or no, each after its children. It gives nothing for any other
 * tree, or if they are many. `childrenOf` lists the children of a CELL or BIT node by value.
 */
export function merge(code: Int32Array, top: number, childrenOf: (node: number) => number[]): Merged[] | undefined {
  const distinct: Merged[] = [];
  let visits = 0;
  function likeOf(node: number, depth: number): number | undefined {
    if (node === MISS || node === NO || node === YES) return node;
    if ((code[node] !== CELL && code[node] !== BIT) || ++visits > MAX_VISITS || depth > MAX_DISTINCT) return undefined;
    const children = childrenOf(node);
    for (let value = 0; value < children.length; value++) {
      const like = likeOf(children[value]!, depth + 1);
      if (like === undefined) return undefined;
      children[value] = like;
    }
    for (const other of distinct) {
      const readsTheSame = code[other.node + 1] === code[node + 1] && code[other.node] === code[node];
      if (readsTheSame && other.children.every((child, value) => child === children[value])) return other.node;
    }
    return distinct.push({ node, children }) > MAX_DISTINCT ? undefined : node;
  }
  return likeOf(top, 0) !== undefined && distinct.some(({ children }) => children.includes(YES)) ? distinct : undefined;
}
