import { Batch } from '../../engine/formats/batch.js';
import { checkOf, THROWN } from '../../engine/formats/findings.js';
import type { Packed } from '../../engine/formats/packed.js';
import { LearnedModel } from '../../engine/learning/learned-model.js';
import type { Limits } from '../../engine/limits/limits.js';
import { pack, unpack } from '../../engine/packing/codec.js';
import { Fallbacks, Restart } from '../../engine/packing/restart.js';
import type { Definition } from '../../spec/definition.js';
import { withArgumentsTag } from '../../spec/semantics/tags.js';
import { type Expansion, type Move, moveOf, type Simulator } from './simulator.js';

/** For each check: whether one attempt met it, if it is a `sometimes`, and the steps that it cut, if it is a bound. */
export interface CheckCounts {
  met: Uint8Array;
  cut: Float64Array;
}

/** Where a step leads if it violates a property or throws. */
export const FAULT: Packed = new Int32Array(0);

/** Steps by the learned transitions. It runs only the effects that a walk takes, and bars steps that change nothing. */
export class LearnedSimulator implements Simulator<Packed> {
  readonly counts: CheckCounts;
  /** Changes whenever states get a new packing. */
  restarts = 0;
  private readonly fallbacks = new Fallbacks();
  private batch!: Batch;
  private model!: LearnedModel;
  private movesByLabel: Move[] = [];
  /** Of the last visit: pairs of (label, effect). */
  private readonly stops: number[] = [];
  /** Whether the last attempt had to run a function of the spec. */
  private hasLearned = true;
  private starts: Packed[] = [];
  private readonly expansion: Expansion<Packed> & { moves: Move[] };

  /** Every initial state of `definition` must be within its bounds. */
  constructor(
    readonly definition: Definition,
    private readonly limits: Limits,
  ) {
    this.rebuild();
    const { checks } = this.model;
    this.counts = { met: new Uint8Array(checks.length), cut: new Float64Array(checks.length) };
    this.expansion = { faulty: false, moves: [], follow: (at) => this.follow(at) };
  }

  start(initial: number): Packed {
    return (this.starts[initial] ??= pack(this.model.layout, this.definition.initials[initial]));
  }

  visit(position: Packed): Expansion<Packed> {
    const { batch, expansion, stops } = this;
    const { expander } = this.model;
    if (position === FAULT) return { ...expansion, faulty: true, moves: [] };
    expander.refresh(batch);
    batch.size = 1;
    for (let word = 0; word < batch.words; word++) batch.states[word] = word < position.length ? position[word]! : 0;
    expander.step(batch, { step: () => expander.trees.list(batch, stops) });
    expansion.faulty = this.noteFindings();
    expansion.moves.length = stops.length / 2;
    for (let at = 0; at < stops.length; at += 2) expansion.moves[at / 2] = this.moveFor(stops[at]!);
    return expansion;
  }

  private follow(move: number): Packed | undefined {
    const { batch } = this;
    const { expander } = this.model;
    expander.step(batch, { step: () => expander.trees.take(batch, this.stops[2 * move + 1]!) });
    if (this.noteFindings()) return FAULT;
    return batch.count > 0 ? batch.successor(0) : undefined;
  }

  /** Returns whether any is a fault. */
  private noteFindings(): boolean {
    const { batch, counts } = this;
    let faulty = false;
    for (let finding = 0; finding < batch.found.length; finding++) {
      if (batch.found[finding] === 0) continue;
      if (batch.plan.checks[checkOf(finding)] === 'sometimes' && (finding & THROWN) === 0)
        counts.met[checkOf(finding)] = 1;
      else faulty = true;
    }
    for (let check = 0; check < batch.cut.length; check++) counts.cut[check]! += batch.cut[check]!;
    return faulty;
  }

  keyOf(position: Packed): string {
    return position.join().replace(/(,0)+$/, '');
  }

  stateAt(position: Packed): unknown {
    return unpack(this.model.layout, position);
  }

  attempt<T>(work: () => T): T {
    for (;;) {
      this.limits.check();
      this.model.trimTrees();
      this.counts.met.fill(0);
      this.counts.cut.fill(0);
      // Watching costs a tenth of a run, and once all is learned a run calls none of the spec's functions.
      const isLearning = this.hasLearned;
      this.hasLearned = false;
      try {
        return isLearning ? this.limits.watch(work) : work();
      } catch (error) {
        if (!(error instanceof Restart)) throw error;
        this.restarts++;
        this.rebuild();
      }
    }
  }

  private moveFor(label: number): Move {
    const { list } = this.model.labels;
    for (let next = this.movesByLabel.length; next <= label; next++)
      this.movesByLabel.push(moveOf(list[next]!.action, list[next]!.tags.join()));
    return this.movesByLabel[label]!;
  }

  private rebuild(): void {
    const tagged = { ...this.definition, actions: this.definition.actions.map(withArgumentsTag), groups: [] };
    this.model = new LearnedModel(tagged, false, this.fallbacks, this.limits);
    this.batch = new Batch({
      checks: this.model.checks.map((check) => check.kind),
      actionCount: tagged.actions.length,
    });
    this.model.learner.stopsAtEffects = true;
    const { trees } = this.model.expander;
    const learnMisses = trees.onMiss!;
    trees.onMiss = (walker, example) => {
      this.hasLearned = true;
      this.limits.watch(() => learnMisses(walker, example));
    };
    this.movesByLabel = [];
    this.starts = [];
  }
}
