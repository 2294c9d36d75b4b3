import { Canonicaliser } from '../symmetry/canonicaliser.js';
import type { Tables } from '../threads/job.js';
import type { Batch, Stepper } from './batch.js';
import { TreeStepper } from './tree-stepper.js';

/** What only the main thread can do: run user code, so that nothing is deferred for long. */
export interface Tutor {
  tables(): Tables;
  learnImages(missing: readonly number[]): void;
}

/** Takes a batch from states to their canonical successors. */
export class Expander {
  readonly trees = new TreeStepper();
  readonly canonicaliser = new Canonicaliser();
  stepper: Stepper = this.trees;
  private tables!: Tables;

  constructor(private readonly tutor?: Tutor) {}

  use(tables: Tables): void {
    if (tables === this.tables) return;
    this.tables = tables;
    this.trees.use(tables.cells, tables.trees);
    if (tables.symmetry) this.canonicaliser.use(tables.cells, tables.symmetry);
  }

  /** Brings the tables, and the width of the batch, up to date. Returns false if the batch lost its successors. */
  refresh(batch: Batch): boolean {
    if (this.tutor) this.use(this.tutor.tables());
    const { words } = batch;
    batch.widen(this.tables.cells.words);
    return words === batch.words;
  }

  /** Steps without renaming. With a tutor, no lane is left deferred. */
  step(batch: Batch, stepper: Stepper = this.stepper): void {
    do {
      this.refresh(batch);
      stepper.step(batch);
    } while (batch.deferred !== 0 && this.tutor);
  }

  expand(batch: Batch, stepper: Stepper = this.stepper): void {
    for (;;) {
      this.step(batch, stepper);
      if (!this.tables.symmetry || batch.deferred === batch.lanes || this.canonicalise(batch, stepper)) return;
      if (this.tutor) continue;
      batch.deferred = batch.lanes;
      return;
    }
  }

  /** Learns the images that swaps lacked, if it can. Returns whether there were any. */
  lackedImages(): boolean {
    const { missing } = this.canonicaliser.swapper;
    if (missing.length === 0) return false;
    this.tutor?.learnImages(missing);
    missing.length = 0;
    return true;
  }

  /** Returns false if the batch must be stepped again. Plain steps are too costly to repeat, so those are copied. */
  private canonicalise(batch: Batch, stepper: Stepper): boolean {
    const original = stepper === this.trees ? undefined : batch.successors.slice(0, batch.count * batch.words);
    while (this.refresh(batch)) {
      this.canonicaliser.canonicalise(batch);
      if (!this.lackedImages()) return true;
      if (!original) break;
      batch.successors.set(original);
    }
    return false;
  }
}
