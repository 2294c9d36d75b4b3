import { sharedInts } from '../formats/ints.js';
import { ROWS } from '../formats/rows.js';
import type { Tables } from '../formats/tables.js';
import type { Tuning } from '../formats/tuning.js';
import { Layout } from '../packing/layout.js';
import { type Extent, extentOf, writeLayout } from '../packing/layout-text.js';
import { StoreUpdates } from '../store/updates.js';
import type { StoreTables } from '../store/visited.js';
import type { Job, RoundResult } from './job.js';
import type { ReplicaData } from './replica.js';
import { Thread } from './thread.js';
import type { Order, WorkerData } from './worker.js';

const REPLICA_YOUNG_MIB = 24;

/** One worker thread, and what it has been sent so far. */
class WorkerThread extends Thread<Order, RoundResult> {
  ready = false;
  readonly started: Promise<unknown>;
  #tables: Tables | undefined;
  #extent: Extent | undefined;
  readonly #updates = new StoreUpdates();

  constructor(
    tuning: Tuning,
    replica: ReplicaData | undefined,
    readonly indexes = sharedInts(ROWS),
  ) {
    super('#worker', { tuning, replica, indexes } satisfies WorkerData, replica && REPLICA_YOUNG_MIB);
    // A worker that failed to start counts as ready, so that the next round says why.
    this.started = this.nextReply()
      .catch(() => {})
      .then(() => (this.ready = true));
  }

  run(job: Job, tables: Tables | Layout, store: StoreTables): Promise<RoundResult> {
    return this.ask({ job, news: this.#newsOf(tables), store: this.#updates.next(store) });
  }

  #newsOf(tables: Tables | Layout): Order['news'] {
    if (!(tables instanceof Layout)) return tables === this.#tables ? undefined : (this.#tables = tables);
    const news = writeLayout(tables, this.#extent);
    this.#extent = extentOf(tables);
    return news;
  }
}

/** The worker threads of one search. None is started until it is asked for. */
export class Pool {
  #threads: WorkerThread[] = [];

  constructor(
    private readonly tuning: Tuning,
    private readonly replica?: ReplicaData,
  ) {}

  get size(): number {
    return this.#threads.length;
  }

  get readyCount(): number {
    return this.#threads.filter((thread) => thread.ready).length;
  }

  /** Resolves once that many are ready. Rounds may go on without them until then. */
  grow(size: number): Promise<unknown> {
    while (this.#threads.length < size) this.#threads.push(new WorkerThread(this.tuning, this.replica));
    return Promise.all(this.#threads.map((thread) => thread.started));
  }

  /** The states that the workers are expanding, or were last. */
  indexesUnderWay(): number[] {
    return this.#threads.flatMap((thread) => [...thread.indexes]);
  }

  /** Replicas need only the layout. */
  run(job: Job, tables: Tables | Layout, store: StoreTables): Promise<RoundResult[]> {
    return Promise.all(this.#threads.filter((thread) => thread.ready).map((thread) => thread.run(job, tables, store)));
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.worker.terminate()));
  }
}
