import { Auditor, type StoredStates } from '../audit/auditor.js';
import { Batch, type Plan } from '../formats/batch.js';
import { actionThrew } from '../formats/findings.js';
import { append, type Ranges, sizeOf } from '../formats/ranges.js';
import type { LearnedModel } from '../learning/learned-model.js';
import type { Limits } from '../limits/limits.js';
import type { Work } from '../limits/work.js';
import type { StateStore } from '../store/state-store.js';
import type { Horizon } from '../strategy/strategy.js';
import type { RoundResult, Task } from '../threads/job.js';
import type { Scheduler } from '../threads/scheduler.js';
import { Goals } from './goals.js';
import { StepKeeper } from './linking.js';
import { type GoalMarks, Marks } from './marks.js';
import { throwsIn } from './throws.js';

/** The search ran out of states, found a fault or all that it sought, or reached its limit on depth. */
export type Ending = 'complete' | 'answered' | 'depth';

export type Exploration = Extract<Task, { kind: 'explore' }>;

/** What expanding some of a level's states gave. */
export type Expansion = Pick<RoundResult, 'added' | 'fired' | 'moved' | 'cut' | 'found' | 'expanded' | 'runs'> & {
  /** Set if an earlier process did the work, and so has done the audits that go with it. */
  isAudited?: boolean;
};

/** The search, one level at a time. Levels are finished whole, so what it finds does not depend on thread timing. */
export abstract class LevelSearch {
  /** By depth: the states first reached in that many steps. The last may still be growing. */
  readonly levels: Ranges[] = [];
  readonly goals: Goals;
  readonly auditor: Auditor;
  /** By action, and by check. */
  fired: number[];
  cut: number[];
  /** The numbers of the actions that have changed a state. */
  readonly moved = new Set<number>();
  plan: Plan;
  /** The depth being expanded. */
  depth = -1;
  beforeLevel: ((search: LevelSearch) => Work | undefined) | undefined;

  constructor(
    readonly model: LearnedModel,
    readonly store: StoredStates,
    readonly scheduler: Pick<Scheduler, 'threads' | 'pause' | 'onPause'>,
    readonly limits: Limits,
    readonly horizon: Horizon,
  ) {
    const { checks, definition } = model;
    // A renaming would renumber the steps.
    if (definition.groups.length === 0) model.learner.watchCommuting();
    this.goals = new Goals(checks, horizon.continues);
    this.auditor = new Auditor(model, store, limits);
    // The tests of liveness may name ids, so the audit of symmetry must not see them.
    const kinds = checks.map(({ kind }) => (kind === 'observed' && definition.groups.length > 0 ? 'off' : kind));
    this.plan = { checks: kinds, actionCount: definition.actions.length };
    this.fired = definition.actions.map(() => 0);
    this.cut = checks.map(() => 0);
  }

  /** Stores the batch's successors as the first level. */
  protected abstract storeInitial(batch: Batch): Work;

  /** Expands each state of a level once. `onResult` may turn `task.store` off. */
  protected abstract explore(task: Exploration, level: Ranges, onResult: (result: Expansion) => void): Work;

  abstract newMarks(): GoalMarks;

  *run(): Work<Ending> {
    yield* this.#seed();
    for (this.depth = 0; ; this.depth++) {
      const level = this.levels[this.depth]!;
      const tallies = { fired: [...this.fired], cut: [...this.cut] };
      if (level.length > 0) {
        yield* this.beforeLevel?.(this) ?? [];
        yield* this.#expand(level);
      }
      this.plan = this.goals.withoutSettled(this.plan, this.depth);
      const ending = this.#ending();
      if (ending) {
        // How far the next level got is a matter of timing, so it is left out of the counts.
        this.levels.length = this.depth + Number(level.length > 0);
        Object.assign(this, tallies);
        return ending;
      }
    }
  }

  #ending(): Ending | undefined {
    const { depth, levels, goals, horizon } = this;
    if (this.#hasFault) return 'answered';
    if (levels[depth]!.length === 0) return 'complete';
    if (horizon.untilMet && !this.plan.checks.includes('sometimes')) return 'answered';
    // A limit on depth that hides nothing does not make the search incomplete.
    const hasMore = depth >= horizon.maxDepth && (levels[depth + 1]!.length > 0 || goals.hasAnyBeyond(depth));
    return hasMore ? 'depth' : undefined;
  }

  get #hasFault(): boolean {
    return !this.goals.isEmpty && this.goals.faults(this.depth).length > 0;
  }

  *#seed(): Work {
    const { model } = this;
    const batch = new Batch(this.plan);
    model.expander.expand(batch, { step: () => model.referenceStepper.seed(batch, model.definition.initials) });
    yield* this.storeInitial(batch);
    this.cut = [...batch.cut];
    for (const [finding, rows] of batch.found.entries()) if (rows !== 0) this.goals.add(finding, -1, -1);
  }

  *#expand(level: Ranges): Work {
    const { plan, depth } = this;
    const next: Ranges = (this.levels[depth + 1] = []);
    const task: Exploration = { kind: 'explore', plan, store: true };
    this.auditor.sample(plan, level, sizeOf(level));
    yield* this.explore(task, level, (result) => {
      append(next, result.added);
      this.#tally(result);
      // The rest of the level is still needed, to find every shortest trace, but its successors are not.
      if (task.store && (this.#hasFault || (depth >= this.horizon.maxDepth && next.length > 0))) task.store = false;
      this.auditor.followUp(plan);
      this.model.trimTrees();
    });
  }

  #tally({ fired, moved, cut, found, expanded, runs, isAudited }: Expansion): void {
    let steps = expanded;
    for (let action = 0; action < fired.length; action++) {
      this.fired[action]! += fired[action]!;
      steps += fired[action]!;
      if (moved[action]) this.moved.add(action);
    }
    for (let check = 0; check < cut.length; check++) this.cut[check]! += cut[check]!;
    for (let at = 0; at < found.length; at += 2) {
      if (found[at] === actionThrew(this.model.checks.length)) this.#addThrow(found[at + 1]!);
      else this.goals.add(found[at]!, found[at + 1]!, this.depth);
    }
    if (!isAudited) this.auditor.earn(steps, runs);
  }

  #addThrow(index: number): void {
    const { findings } = throwsIn(this.model, this.store.state(index, this.model.layout.words));
    for (const finding of findings) this.goals.add(finding, index, this.depth);
  }
}

/** That search, with its states in memory. */
export class BreadthFirst extends LevelSearch {
  readonly keeper: StepKeeper;

  constructor(
    model: LearnedModel,
    override readonly store: StateStore,
    override readonly scheduler: Scheduler,
    limits: Limits,
    horizon: Horizon,
  ) {
    super(model, store, scheduler, limits, horizon);
    this.keeper = new StepKeeper(model, store, limits);
  }

  protected *storeInitial(batch: Batch): Work {
    const { model, store, scheduler } = this;
    while (store.visited.addAll(batch.successors.slice(), new Int32Array(batch.count), batch.count, batch.words) < 0) {
      this.#addInitial();
      yield* store.makeRoom(model.layout.words, scheduler.threads, scheduler.share);
    }
    this.#addInitial();
  }

  #addInitial(): void {
    const added = this.store.visited.takeAdded();
    this.store.record(added);
    append((this.levels[0] ??= []), added);
  }

  protected *explore(task: Exploration, level: Ranges, onResult: (result: Expansion) => void): Work {
    const isGrowing = sizeOf(level) > 1.05 * sizeOf(this.levels[this.depth - 1] ?? []);
    yield* this.store.anticipate(isGrowing, this.scheduler.share);
    task.graph = this.keeper.graphFor(this.depth, sizeOf(level));
    yield* this.scheduler.run(task, level, onResult);
  }

  newMarks(): GoalMarks {
    return new Marks(this);
  }
}
