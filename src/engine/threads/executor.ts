import { Batch, type Stepper } from '../formats/batch.js';
import { flagsOf, THROWN } from '../formats/findings.js';
import { lowestBit } from '../formats/ints.js';
import { parentRowOf, ROWS } from '../formats/rows.js';
import { now } from '../limits/clock.js';
import { doChore } from '../liveness/chores.js';
import { FrozenLayout } from '../packing/restart.js';
import type { Expander } from '../stepping/expander.js';
import { addAndLink, link } from '../store/graph.js';
import { hashOf } from '../store/hash.js';
import { CHUNK_STATES, type Visited } from '../store/visited.js';
import { filterWord, type Job, NEXT_BLOCK, type RoundResult, STOP, type Task } from './job.js';

/** Deferred states wait for one thread, and most of them for the same few leaves, so a round ends after this many. */
const MAX_DEFERRED = 512;

type Expansion = Exclude<Task, { kind: 'grow' | 'chore' }>;

/** One thread's part in a round. The main thread and each worker have one. */
export class Executor {
  private batch: Batch | undefined;
  private readonly arrivals = new Uint8Array(ROWS);
  private added = 0;
  /** A clone of a function lacks what it needs only for its errors, so the original has the last word on those. */
  defersErrors = false;

  constructor(
    readonly expander: Expander,
    private readonly visited: Visited,
    /** How many states to expand together. */
    private readonly rows: number = ROWS,
    /** Those of the batch. */
    private readonly indexes: Int32Array = new Int32Array(ROWS),
  ) {}

  work(job: Job, stepper?: Stepper): RoundResult {
    const { task, blocks, control } = job;
    const plan = 'plan' in task ? task.plan : undefined;
    const result: RoundResult = {
      expanded: 0,
      runs: 0,
      added: [],
      undone: [],
      deferred: [],
      fired: new Array(plan?.actionCount ?? 0).fill(0),
      cut: new Array(plan?.checks.length ?? 0).fill(0),
      moved: [],
      found: [],
      steps: [],
    };
    const deadline = now() + job.milliseconds;
    this.added = 0;
    let size = 0;
    while (Atomics.load(control, STOP) === 0) {
      const block = Atomics.add(control, NEXT_BLOCK, 2);
      if (block >= blocks.length) break;
      const end = blocks[block + 1]!;
      if (task.kind === 'grow') {
        this.visited[task.step](blocks[block]!, end);
        continue;
      }
      if (task.kind === 'chore') {
        doChore(task.chore, blocks[block]!);
        break;
      }
      for (let index = blocks[block]!; index < end; ) {
        this.indexes[size++] = index++;
        if (size < this.rows) continue;
        const hadRoom = this.expand(task, size, result, stepper);
        size = 0;
        if (hadRoom && this.added < job.quota && result.deferred.length < 2 * MAX_DEFERRED && now() < deadline)
          continue;
        Atomics.store(control, STOP, 1);
        if (index < end) result.undone.push(index, end);
        break;
      }
    }
    if (size > 0) this.expand(task as Expansion, size, result, stepper);
    if (result.expanded > 0) result.moved = [...this.batch!.moved];
    result.added = this.visited.takeAdded();
    return result;
  }

  /** Returns false if the store had no room. */
  private expand(task: Expansion, size: number, result: RoundResult, stepper: Stepper | undefined): boolean {
    const { indexes, visited } = this;
    if (this.batch?.plan !== task.plan) this.batch = new Batch(task.plan);
    const { batch } = this;
    batch.size = 0;
    this.expander.refresh(batch);
    batch.size = size;
    for (let row = 0, end = 1; row < size; row = end++) {
      while (end < size && indexes[end] === indexes[end - 1]! + 1 && indexes[end]! % CHUNK_STATES !== 0) end++;
      visited.loadRun(indexes[row]!, end - row, batch.states, this.arrivals, row, batch.words);
    }
    batch.arrivals = task.kind === 'explore' && !task.graph ? this.arrivals : undefined;
    this.tryToExpand(batch, stepper);
    if (batch.deferred === batch.rows) {
      this.list(batch.rows, result.deferred);
      return true;
    }
    if (task.kind === 'traceBack') this.listSteps(batch, task.filter, result);
    else if (task.kind === 'link') link(task.graph, batch, indexes, visited);
    else if (task.store) {
      const added = task.graph
        ? addAndLink(task.graph, batch, indexes, visited)
        : visited.addAll(batch.successors, batch.origins, batch.count, batch.words);
      if (added < 0) {
        this.list(batch.rows, result.undone);
        return false;
      }
      this.added += added;
    }
    this.list(batch.deferred, result.deferred);
    this.tally(batch, result);
    return true;
  }

  private tryToExpand(batch: Batch, stepper: Stepper | undefined): void {
    try {
      this.expander.expand(batch, stepper);
    } catch (error) {
      if (!(error instanceof FrozenLayout)) throw error;
      batch.deferred = batch.rows;
    }
    if (this.defersErrors && batch.found.some((rows, finding) => rows !== 0 && flagsOf(finding) & THROWN))
      batch.deferred = batch.rows;
  }

  private list(rows: number, ranges: number[]): void {
    for (let rest = rows; rest !== 0; rest &= rest - 1) {
      const index = this.indexes[lowestBit(rest)]!;
      ranges.push(index, index + 1);
    }
  }

  private tally({ fired, cut, found, deferred, size }: Batch, result: RoundResult): void {
    result.expanded += size;
    for (let action = 0; action < fired.length; action++) result.fired[action]! += fired[action]!;
    for (let check = 0; check < cut.length; check++) result.cut[check]! += cut[check]!;
    for (let finding = 0; finding < found.length; finding++) {
      for (let rows = found[finding]! & ~deferred; rows !== 0; rows &= rows - 1) {
        result.found.push(finding, this.indexes[lowestBit(rows)]!);
      }
    }
  }

  private listSteps({ successors, origins, count, words }: Batch, filter: Int32Array, result: RoundResult): void {
    for (let at = 0; at < count; at++) {
      const hash = hashOf(successors, at * words, words);
      if (((filter[filterWord(filter, hash)]! >>> hash) & 1) === 0) continue;
      const successor = this.visited.indexOf(successors, at * words, words);
      if (successor >= 0) result.steps.push(this.indexes[parentRowOf(origins[at]!)]!, successor);
    }
  }
}
