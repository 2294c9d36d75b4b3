import { type Expansion, type Exploration, LevelSearch } from '../explicit/breadth-first.js';
import type { GoalMarks } from '../explicit/marks.js';
import { representativeOf } from '../explicit/tracer.js';
import { Batch } from '../formats/batch.js';
import { append, type Ranges, sizeOf } from '../formats/ranges.js';
import type { LearnedModel } from '../learning/learned-model.js';
import { Stop } from '../limits/limits.js';
import { type Work, wait } from '../limits/work.js';
import { unpack } from '../packing/codec.js';
import { Restart } from '../packing/restart.js';
import type { SearchOptions } from '../strategy/strategy.js';
import { DiskMarks } from './disk-marks.js';
import { Dispatcher } from './dispatcher.js';
import { addCounts, emptyTally } from './jobs/expansion.js';
import type { JobRunner } from './jobs/job.js';
import { Spill } from './jobs/spill.js';
import type { Journal } from './journal.js';
import { Merger } from './merger.js';
import { Passes } from './passes.js';
import { Snapshots } from './snapshots.js';
import type { Directory } from './storage/directory.js';
import { DiskStore } from './storage/disk-store.js';
import { closing, Writer } from './storage/files.js';
import { filesOf, type SavedLevel } from './storage/manifest.js';
import { type Run, RunReader } from './storage/runs.js';
import { type DiskTuning, within } from './tuning.js';

/** A thread's buffers take this many times `bufferBytes`, and all threads' take half of the memory that is left. */
const BUFFERS_PER_THREAD = 4;
const SAMPLED_STATES = 64;

export interface Place {
  directory: Directory;
  runner: JobRunner | undefined;
  /** The threads of this process that the runner has. */
  localThreads: number;
  tuning: DiskTuning;
}

/**
 * The breadth-first search, with its levels on disk. Those that an earlier process finished are not expanded again:
 * their tallies are played back, so all that decides the result runs as it does in memory.
 */
export class DiskSearch extends LevelSearch {
  declare readonly store: DiskStore;
  declare readonly scheduler: Dispatcher;
  readonly passes: Passes;
  readonly reader: RunReader;
  readonly bufferBytes: number;
  readonly #merger: Merger;
  readonly #spill = new Spill();
  /** For what the main thread writes and no commit keeps. */
  #scratch: Writer | undefined;

  constructor(
    model: LearnedModel,
    options: SearchOptions,
    private readonly place: Place,
    private readonly journal: Journal,
  ) {
    const { directory, runner, localThreads, tuning } = place;
    const { limits } = options;
    const [store, dispatcher] = [new DiskStore(directory.folder), new Dispatcher(runner, limits)];
    super(model, store, dispatcher, limits, options);
    const room = limits.maxBytes - process.memoryUsage.rss();
    this.bufferBytes = within(tuning.bufferBytes, room / 2 / (1 + localThreads) / BUFFERS_PER_THREAD);
    this.reader = new RunReader(directory.folder);
    this.passes = new Passes(model, store, dispatcher, new Snapshots(model, directory), tuning, this.bufferBytes);
    this.#merger = new Merger(store, dispatcher, tuning, {
      group: 2 * this.bufferBytes,
      held: room * tuning.heldShare,
    });
    dispatcher.beforeSending = () => {
      journal.writer.sync();
      this.#scratch?.sync();
    };
    for (const check of journal.saved?.naming ?? []) this.auditor.symmetry?.naming.add(check);
  }

  newMarks(): GoalMarks {
    return new DiskMarks(this);
  }

  /** The main thread has one buffer, so this ends the use of the last. */
  newSpill(): Spill {
    return this.#spill.start((this.#scratch ??= new Writer(this.place.directory.folder)), this.bufferBytes);
  }

  /** Commits the levels that are complete, and removes what is left of the work on any other. */
  checkpoint(): void {
    this.#sweep();
    this.journal.commit(this.model.layout, this.auditor.symmetry?.naming ?? []);
  }

  #sweep(): void {
    const { journal } = this;
    this.#scratch?.close();
    this.#scratch = undefined;
    // A file that is open keeps its space.
    for (const reader of [this.reader, this.store.reader]) reader.close();
    this.place.directory.sweep([journal.writer.file, ...filesOf(journal.levels)]);
  }

  /** Gives up the jobs of a level that a limit cut short. */
  *endJobs(): Work {
    if (this.scheduler.open > 0) yield* wait(this.scheduler.cancelJobs());
    this.#sweep();
  }

  close(): void {
    for (const each of [this.reader, this.store.reader, this.#scratch, this.journal.writer]) each?.close();
  }

  protected *storeInitial(batch: Batch): Work {
    if (this.journal.levels.length > 0) yield* this.#verify();
    else {
      const spill = this.newSpill();
      spill.add(batch.successors, batch.count, batch.words);
      yield* this.#addLevel(spill, [], batch.count);
    }
    this.levels[0] = this.store.add(this.journal.levels[0]!.runs);
  }

  protected *explore(task: Exploration, level: Ranges, onResult: (result: Expansion) => void): Work {
    const { levels } = this.journal;
    const next = this.depth + 1;
    const nothing = { ...emptyTally(task.plan), expanded: 0, runs: 0, added: [] };
    if (next < levels.length) {
      // What the last level earned was not yet spent.
      onResult({ ...nothing, ...levels[next]!.tally, expanded: sizeOf(level), isAudited: next + 1 < levels.length });
    } else yield* this.#expand(task, level, onResult);
    if (!task.store) return;
    onResult({ ...nothing, added: this.store.add(levels[next]!.runs) });
    if (task.store && this.store.size > this.limits.maxStates) throw new Stop('states');
  }

  *#expand(task: Exploration, level: Ranges, onResult: (result: Expansion) => void): Work {
    const tally = emptyTally(task.plan);
    const candidates: Run[] = [];
    const spill = this.newSpill();
    yield* this.passes.run(task, level, spill, (result, runs) => {
      addCounts(tally, result);
      append(tally.found, result.found);
      candidates.push(...result.written);
      onResult({ ...result, runs, added: [] });
    });
    if (task.store) yield* this.#addLevel(spill, candidates, sizeOf(level), { tally });
  }

  *#addLevel(spill: Spill, written: Run[], expected: number, rest: Omit<SavedLevel, 'runs'> = {}): Work {
    const { journal } = this;
    const isSmall = written.length + spill.written.length === 0 && this.#merger.prefersMemory(spill);
    const runs = isSmall
      ? this.#merger.inMemory(spill, journal.writer)
      : yield* this.#merger.onDisk([...written, ...spill.flush()], this.model.layout.words, expected);
    journal.levels.push({ runs, ...rest });
    if (!isSmall || journal.isDue) this.checkpoint();
  }

  /** Reads all that was saved, since a level that is played back might never be read otherwise. */
  *#verify(): Work {
    const { model, reader } = this;
    const runs = this.journal.levels.flatMap((level) => level.runs);
    for (const run of runs) for (const _ of reader.blocks(run, run.words)) yield* this.scheduler.heed();

    // A release that chose other representatives would count each orbit twice.
    const all = new DiskStore(reader.folder);
    const batch = new Batch(this.plan);
    all.add(runs);
    closing(all.reader, () => {
      for (let index = 0; index < all.size; index += Math.ceil(all.size / SAMPLED_STATES)) {
        const state = all.state(index, model.layout.words);
        const again = representativeOf(model, batch, unpack(model.layout, state));
        if (again.some((word, at) => word !== (state[at] ?? 0))) throw new Restart();
      }
    });
  }
}
