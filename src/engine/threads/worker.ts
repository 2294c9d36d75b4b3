import { parentPort } from 'node:worker_threads';
import { Expander } from '../stepping/expander.js';
import type { StoreTables } from '../store/visited.js';
import { Hand } from './hand.js';
import type { Job, Tables } from './job.js';

export interface Order {
  job: Job;
  /** Absent if they have not changed. */
  tables: Tables | undefined;
  /** Its `chunks` and `arrivals` leave out the first `knownChunks`, which the worker already has. */
  store: StoreTables;
  knownChunks: number;
}

const hand = new Hand(new Expander());
let chunks: Int32Array[] = [];
let arrivals: Uint8Array[] = [];

parentPort!.on('message', ({ job, tables, store, knownChunks }: Order) => {
  chunks = chunks.slice(0, knownChunks).concat(store.chunks);
  arrivals = arrivals.slice(0, knownChunks).concat(store.arrivals);
  hand.visited.use({ ...store, chunks, arrivals });
  if (tables) hand.expander.use(tables);
  parentPort!.postMessage(hand.work(job));
});
parentPort!.postMessage('ready');
