import type { Tables } from '../formats/tables.js';
import type { LearnedModel } from '../learning/learned-model.js';
import { now } from '../limits/clock.js';
import type { Snapshot } from './jobs/job.js';
import { writeTables } from './jobs/snapshot.js';
import type { Directory } from './storage/directory.js';
import { closing, randomName, Writer } from './storage/files.js';

/** Copies of the tables, for jobs. The main thread goes on learning meanwhile, since jobs never see its own. */
export class Snapshots {
  readonly #model = randomName();
  #serial = 0;
  #latest: { snapshot: Snapshot; tables: Tables } | undefined;
  /** By snapshot: the jobs that need it, and one more for the latest. */
  readonly #users = new Map<Snapshot, number>();
  /** In milliseconds: what writing the latest took, less what its gaps have cost since. */
  #credit = 0;

  constructor(
    private readonly model: LearnedModel,
    private readonly directory: Directory,
  ) {}

  /** The main thread has spent this long on states that jobs deferred. */
  noteDeferred(milliseconds: number): void {
    this.#credit -= milliseconds;
  }

  /** Release it once the job is done. */
  take(): Snapshot {
    const tables = this.model.tables();
    if (!this.#latest || (this.#latest.tables !== tables && this.#credit <= 0)) {
      this.expire();
      const started = now();
      const extent = closing(new Writer(this.directory.folder), (writer) => writeTables(writer, tables));
      this.#latest = { snapshot: { model: this.#model, serial: ++this.#serial, extent }, tables };
      this.#users.set(this.#latest.snapshot, 1);
      this.#credit = now() - started;
    }
    const { snapshot } = this.#latest;
    this.#users.set(snapshot, this.#users.get(snapshot)! + 1);
    return snapshot;
  }

  release(snapshot: Snapshot): void {
    this.#users.set(snapshot, this.#users.get(snapshot)! - 1);
    if (this.#users.get(snapshot)! > 0) return;
    this.#users.delete(snapshot);
    this.directory.remove(snapshot.extent.file);
  }

  /** Call it between levels: the next one's states may hold values that the latest snapshot lacks. */
  expire(): void {
    if (this.#latest) this.release(this.#latest.snapshot);
    this.#latest = undefined;
  }
}
