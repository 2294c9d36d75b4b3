// A thread that does jobs. It has none of the spec's code.

import { parentPort, workerData } from 'node:worker_threads';
import type { Tuning } from '../../formats/tuning.js';
import { Stop } from '../../limits/limits.js';
import { Expander } from '../../stepping/expander.js';
import { DiskStore } from '../storage/disk-store.js';
import { DirectoryError } from '../storage/errors.js';
import { closing, type FileReader, Writer } from '../storage/files.js';
import type { Run } from '../storage/runs.js';
import { Expansion } from './expansion.js';
import type { Expanded, ExpandJob, Job, MergeJob, Outcome, Snapshot } from './job.js';
import { merge } from './merge.js';
import { Slice } from './slice.js';
import { readTables } from './snapshot.js';
import { Spill } from './spill.js';

/** A job ends early once it has this many states to report, or has deferred this many more than half of the rest. */
const MOST = { reported: 2 ** 15, deferred: 1024 };

const { folder, tuning } = workerData as { folder: string; tuning: Tuning };
const spill = new Spill();
const slice = new Slice();
let learned: { snapshot: Snapshot; expander: Expander } | undefined;

const hasEnough = ({ found, deferred, expanded }: Expanded): boolean =>
  found.length + deferred.length > 2 * MOST.reported || deferred.length > 2 * MOST.deferred + expanded;

/** An expander keeps what it has compiled, so it may be given only later tables of the same model. */
function expanderFor(snapshot: Snapshot, reader: FileReader): Expander {
  const known = learned?.snapshot.model === snapshot.model ? learned : undefined;
  if (known && known.snapshot.serial >= snapshot.serial) return known.expander;
  const expander = known?.expander ?? new Expander(tuning);
  expander.use(readTables(reader, snapshot.extent));
  learned = { snapshot, expander };
  return expander;
}

function doExpand({ pass, snapshot, run, start, from, to, done, bufferBytes }: ExpandJob): Expanded {
  const store = new DiskStore(folder, start);
  store.add([run]);
  return closing(store.reader, (reader) => {
    const expander = expanderFor(snapshot, reader);
    return closing(new Writer(folder), (writer) => {
      spill.start(writer, bufferBytes);
      slice.load(store, [from, to], run.words, done);
      const result = new Expansion(pass, expander, folder, spill).work(slice, hasEnough);
      return { ...result, written: spill.flush() };
    });
  });
}

function doMerge(job: MergeJob): Run[] {
  // The width is written into the source of generated functions.
  if (!Number.isInteger(job.words)) throw new DirectoryError('The width of the states in a job is not a number.');
  return merge(folder, job).next().value as Run[];
}

function outcomeOf(job: Job): Outcome {
  try {
    return { value: job.kind === 'expand' ? doExpand(job) : doMerge(job) };
  } catch (error) {
    if (error instanceof Stop) return { isFull: true };
    if (error instanceof DirectoryError) return { refusal: error.message };
    throw error;
  }
}

parentPort!.on('message', (job: Job) => parentPort!.postMessage(outcomeOf(job)));
