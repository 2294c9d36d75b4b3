import { Batch, type Plan, type Stepper } from '../../formats/batch.js';
import { lowestBit } from '../../formats/ints.js';
import { ROWS } from '../../formats/rows.js';
import type { Expander } from '../../stepping/expander.js';
import { closing } from '../storage/files.js';
import type { Tally } from '../storage/manifest.js';
import { RunReader } from '../storage/runs.js';
import type { Expanded, Pass } from './job.js';
import type { Slice } from './slice.js';
import type { Spill } from './spill.js';
import { Targets } from './targets.js';

export function emptyTally({ actionCount, checks }: Plan): Tally {
  const zeros = (length: number): number[] => new Array(length).fill(0);
  return { fired: zeros(actionCount), moved: zeros(actionCount), cut: zeros(checks.length), found: [] };
}

type Counts = Record<'fired' | 'moved' | 'cut', ArrayLike<number>>;

export function addCounts(tally: Tally, { fired, moved, cut }: Counts): void {
  for (let action = 0; action < fired.length; action++) {
    tally.fired[action]! += fired[action]!;
    if (moved[action] !== 0) tally.moved[action] = 1;
  }
  for (let check = 0; check < cut.length; check++) tally.cut[check]! += cut[check]!;
}

/** One thread's part in a pass over a level. */
export class Expansion {
  readonly #batch: Batch;
  readonly #indexes = new Float64Array(ROWS);
  #targets: Targets | undefined;

  constructor(
    private readonly pass: Pass,
    private readonly expander: Expander,
    private readonly folder: string,
    private readonly spill: Spill,
    /** How many states to expand together. */
    private readonly rows: number = ROWS,
  ) {
    this.#batch = new Batch(pass.plan);
  }

  /** Takes states from `slice`, until none is left or it has done enough. */
  work(slice: Slice, isEnough: (result: Expanded) => boolean, stepper?: Stepper): Expanded {
    const result: Expanded = { ...emptyTally(this.pass.plan), expanded: 0, deferred: [], done: 0, written: [] };
    const batch = this.#batch;
    do {
      batch.size = 0;
      this.expander.refresh(batch);
      slice.take(batch, this.rows, this.#indexes);
      this.expander.expand(batch, stepper);
      this.#forRows(batch.deferred, (index) => result.deferred.push(index, index + 1));
      if (batch.deferred === batch.rows) continue;
      this.#write();
      result.expanded += batch.size;
      addCounts(result, batch);
      for (let finding = 0; finding < batch.found.length; finding++) {
        if (batch.found[finding] !== 0)
          this.#forRows(batch.found[finding]! & ~batch.deferred, (index) => result.found.push(finding, index));
      }
    } while (!slice.isEmpty && !isEnough(result));
    return { ...result, done: slice.done };
  }

  #write(): void {
    const { pass, spill } = this;
    const batch = this.#batch;
    if (pass.kind === 'explore') {
      if (pass.store) spill.add(batch.successors, batch.count, batch.words);
      return;
    }
    if (this.#targets?.words !== batch.words)
      this.#targets = closing(new RunReader(this.folder), (reader) => new Targets(reader, pass, batch.words));
    this.#targets.markParents(batch, spill);
  }

  #forRows(rows: number, visit: (index: number) => void): void {
    for (let rest = rows; rest !== 0; rest &= rest - 1) visit(this.#indexes[lowestBit(rest)]!);
  }
}
