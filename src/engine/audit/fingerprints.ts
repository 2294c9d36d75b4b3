import { combine } from '../ints.js';
import type { Labels } from '../labels.js';
import type { Batch } from '../stepping/batch.js';
import { hashOf } from '../store/hash.js';

/**
 * Sums up what a batch found for each lane: a number for each check, one for the actions' errors, and one for each
 * action's successors. `sameAs` says which actions count as one.
 */
export function fingerprints(batch: Batch, { list }: Labels, sameAs: readonly number[]): Int32Array[] {
  const { found, successors, origins, words } = batch;
  const firstAction = found.length / 4;
  const prints = Array.from({ length: batch.size }, (_, lane) => {
    const print = new Int32Array(firstAction + sameAs.length);
    for (let finding = 0; finding < found.length; finding++)
      print[finding >> 2]! |= ((found[finding]! >>> lane) & 1) << (finding & 3);
    for (const [check, lanes] of batch.truths.entries()) print[check]! |= (lanes >>> lane) << 31;
    return print;
  });
  for (let at = 0; at < batch.count; at++) {
    const label = origins[at]! >> 5;
    const { action, tags } = list[label]!;
    const print = prints[origins[at]! & 31]!;
    print[firstAction + sameAs[action]!]! += combine(hashOf(successors, at * words, words), tags.length && label);
  }
  return prints;
}

export function differences(one: Int32Array, other: Int32Array): number[] {
  const found: number[] = [];
  for (let at = 0; at < one.length; at++) if (one[at] !== other[at]) found.push(at);
  return found;
}
