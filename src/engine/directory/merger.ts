import type { Work } from '../limits/work.js';
import type { Dispatcher } from './dispatcher.js';
import type { MergeInputs, MergeJob } from './jobs/job.js';
import { merge } from './jobs/merge.js';
import { MAX_SPILL_BITS, type Spill } from './jobs/spill.js';
import { StateTable } from './jobs/state-table.js';
import type { DiskStore } from './storage/disk-store.js';
import { closing, Writer } from './storage/files.js';
import { bitsFor } from './storage/hash.js';
import { type Run, RunReader, RunWriter, statesIn } from './storage/runs.js';
import { type DiskTuning, within } from './tuning.js';

/** Entering a state into a large table costs about as much as reading it this many times. */
const READS_PER_ENTRY = 16;

/** Makes the next level, from the successors that are not among the stored states. */
export class Merger {
  /** The states of the store's first `#heldRuns` runs. A deep, narrow search would otherwise read them for each level. */
  #held: StateTable | undefined;
  #heldRuns = 0;
  /** The states that small levels have had to read, since the table was last used. */
  #read = 0;

  constructor(
    private readonly store: DiskStore,
    private readonly dispatcher: Dispatcher,
    private readonly tuning: DiskTuning,
    /** What one thread may take for a table, and what this one may take for all the states. */
    private readonly bytes: { group: number; held: number },
  ) {}

  /** Whether `inMemory` should take the states that a spill holds. */
  prefersMemory({ count, words }: Spill): boolean {
    const fits = (this.store.size + count) * StateTable.bytesPerState(words) <= this.bytes.held;
    if (!fits || count > this.tuning.groupStates) return false;
    // The few small levels at the end of a wide search do not repay entering all its states.
    const missing = this.store.size - (this.#held?.size ?? 0);
    this.#read += this.store.size;
    return missing <= this.tuning.groupStates || this.#read >= READS_PER_ENTRY * missing;
  }

  /** The caller must add the result to the store. */
  inMemory({ states, count, words }: Spill, writer: Writer): Run[] {
    if (count === 0) return [];
    const table = this.#heldTable(words);
    this.#read = 0;
    const known = table.size;
    table.add(states, count);
    const bits = bitsFor(table.size - known, this.tuning.bucketStates);
    const run = new RunWriter(writer, words, { bits, first: 0, count: 2 ** bits });
    const runs = run.add(table.states.subarray(known * words), table.size - known).finish();
    this.#heldRuns += runs.length;
    return runs;
  }

  /** `expected` is a guess at how many will be new. */
  *onDisk(candidates: Run[], words: number, expected: number): Work<Run[]> {
    const { store, dispatcher, tuning } = this;
    const { folder } = store.reader;
    const offered = statesIn(candidates);
    if (store.size * StateTable.bytesPerState(words) > this.bytes.held) this.#held = undefined;
    if (offered === 0) return [];
    const inputs: MergeInputs = { candidates, seen: store.runs };
    const extent = closing(new Writer(folder), (writer) => writer.writeExtent([Buffer.from(JSON.stringify(inputs))]));
    const total = offered + store.size;
    const partBits = bitsFor(total, within(tuning.mergeStates, total / (4 * (dispatcher.runner?.size ?? 0))));
    const groupBits = Math.max(
      partBits,
      // A group that is finer than the candidates' buckets has them read more than once, so only memory may force that.
      Math.min(MAX_SPILL_BITS, bitsFor(offered, tuning.groupStates)),
      bitsFor(offered, this.bytes.group / StateTable.bytesPerState(words)),
    );
    const bits = Math.max(groupBits, bitsFor(Math.min(expected, offered), tuning.bucketStates));

    const parts: Run[][] = [];
    for (let first = 0; first < 2 ** partBits; first++) {
      const part = { bits: partBits, first, count: 1 };
      const job: MergeJob = { kind: 'merge', inputs: extent, part, words, groupBits, bits };
      if (dispatcher.runner && partBits > 0) {
        while (!dispatcher.hasRoom) yield* dispatcher.collect(true);
        dispatcher.send<Run[]>(job, (runs) => (parts[first] = runs));
      } else parts[first] = yield* merge(folder, job, () => dispatcher.heed());
    }
    while (dispatcher.open > 0) yield* dispatcher.collect(true);
    return parts.flat();
  }

  #heldTable(words: number): StateTable {
    if (this.#held?.words !== words) [this.#held, this.#heldRuns] = [new StateTable(words), 0];
    const { runs } = this.store;
    closing(new RunReader(this.store.reader.folder), (reader) => {
      for (; this.#heldRuns < runs.length; this.#heldRuns++)
        for (const { states, count } of reader.blocks(runs[this.#heldRuns]!, words)) this.#held!.add(states, count);
    });
    return this.#held;
  }
}
