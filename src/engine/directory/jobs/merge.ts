// Delayed detection of duplicates: the successors of a whole level are compared with what has been seen, one group of
// hashes at a time, so that every file is read in order and only one group's candidates are in memory.

import type { Work } from '../../limits/work.js';
import { Writer } from '../storage/files.js';
import { rescale } from '../storage/hash.js';
import { type Run, RunReader, RunWriter } from '../storage/runs.js';
import type { MergeInputs, MergeJob } from './job.js';
import { StateTable } from './state-table.js';

/** Moves the states that are not `seen` to the front, and returns how many they are. */
function keepUnseen({ states, size, words }: StateTable, seen: Uint8Array): number {
  let kept = 0;
  for (let each = 0; each < size; each++) {
    for (let word = 0; word < words; word++) states[kept * words + word] = states[each * words + word]!;
    kept += 1 - seen[each]!;
  }
  return kept;
}

function markSeen(table: StateTable, states: Int32Array, count: number, seen: Uint8Array): void {
  const end = table.find(states, count);
  const { hits } = table;
  for (let at = 1; at < end; at += 2) seen[hits[at]!] = 1;
}

/** It calls `heed` often, so that the main thread can heed its limits. Without that, nothing here waits. */
export function* merge(folder: string, job: MergeJob, heed?: () => Work): Work<Run[]> {
  const { inputs, part, words, groupBits, bits } = job;
  const [reader, writer] = [new RunReader(folder), new Writer(folder)];
  try {
    const { candidates, seen }: MergeInputs = JSON.parse(Buffer.from(reader.readExtent(inputs)).toString());
    const table = new StateTable(words);
    const fresh = new RunWriter(writer, words, rescale(part, bits));
    const groups = rescale(part, groupBits);
    for (let first = groups.first; first < groups.first + groups.count; first++) {
      const group = { bits: groupBits, first, count: 1 };
      table.clear();
      for (const run of candidates)
        for (const { states, count } of reader.blocks(run, words, group)) table.add(states, count, group);
      const isSeen = new Uint8Array(table.size);
      for (const run of table.size > 0 ? seen : []) {
        for (const { states, count } of reader.blocks(run, words, group)) {
          markSeen(table, states, count, isSeen);
          if (heed) yield* heed();
        }
      }
      fresh.add(table.states, keepUnseen(table, isSeen), group);
    }
    const runs = fresh.finish();
    writer.sync();
    return runs;
  } finally {
    reader.close();
    writer.close();
  }
}
