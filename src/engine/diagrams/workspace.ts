import { SpecError } from '../../spec/errors.js';
import { EngineFault } from '../audit/state-audit.js';
import { throwsIn } from '../explicit/throws.js';
import type { Plan } from '../formats/batch.js';
import { actionThrew } from '../formats/findings.js';
import type { Packed } from '../formats/packed.js';
import type { LearnedModel } from '../learning/learned-model.js';
import { COST, type Effort, type Steps } from './effort.js';
import { Encoding } from './encoding.js';
import { type Diagram, EMPTY, type NodeTable } from './node-table.js';
import { orderOf } from './order.js';
import type { Reach, Scout } from './scout.js';
import { and, joinAll, or, without } from './sets.js';
import { SymbolicModel } from './symbolic-model.js';

/** The layout has gained a bit, or a tree has been begun afresh, so the diagrams must be made again. The trees are kept. */
export class Outgrown extends Error {}

/** Operations on diagrams recurse once or twice for each bit, and Node's stack has room for some thousands of calls. */
const MAX_BITS = 2048;

export class TooWide extends SpecError {
  constructor() {
    super(`This spec's states are too wide for diagrams, which take ${MAX_BITS} bits at most. Use --engine explicit.`);
  }
}

/** In nodes. It is just under a size at which the table would double. */
const FIRST_COLLECTION = 1_000_000;
const SAMPLES = { first: 256, most: 2 ** 13 };

/** The diagrams of one layout, with the means to learn what they lack. */
export class Workspace {
  readonly table: NodeTable;
  /** Each gives diagrams that the collector must keep. */
  readonly holders = new Set<{ roots(): Iterable<Diagram> }>();
  readonly #generation: number;
  #collectAt = FIRST_COLLECTION;

  private constructor(
    readonly model: LearnedModel,
    readonly effort: Effort,
    readonly scout: Scout,
    readonly encoding: Encoding,
    public symbolic: SymbolicModel,
    readonly initial: Diagram,
  ) {
    this.table = encoding.table;
    this.#generation = model.tables().trees.generation;
  }

  static *open(model: LearnedModel, effort: Effort, scout: Scout): Steps<Workspace> {
    scout.learnBoundsOfInitials();
    if (model.layout.cellAt.length > MAX_BITS) throw new TooWide();
    const order = yield* effort.metered(orderOf(model));
    const encoding = new Encoding(effort.newTable(order.length), order);
    const symbolic = yield* SymbolicModel.of(model, encoding, effort);
    const initials = scout.initials.map((state) => encoding.setOf(state));
    const initial = yield* effort.perform(() => joinAll(encoding.table, initials));
    return new Workspace(model, effort, scout, encoding, symbolic, initial);
  }

  pick(set: Diagram): Packed {
    return this.encoding.pick(set, () => this.scout.chance.below(2));
  }

  get isCollectionDue(): boolean {
    return this.table.size >= this.#collectAt;
  }

  /** Call it only where every diagram that is still needed has a holder. Returns whether it collected. */
  collectIfDue(): boolean {
    const { table } = this;
    if (!this.isCollectionDue) return false;
    this.effort.charge(table.limit);
    const holders = [this.symbolic, ...this.holders];
    table.collect([this.initial, ...holders.flatMap((holder) => [...holder.roots()])]);
    while (this.#collectAt < 3 * table.size) this.#collectAt *= 2;
    return true;
  }

  /** Learns from some of these reachable states, which the trees do not cover. `attempt` counts earlier calls for them. */
  *learn(missed: Diagram, plan: Plan, attempt: number, reach: Reach): Steps {
    const { model, effort, encoding } = this;
    const samples = new Map<string, Packed>();
    const count = Math.min(SAMPLES.first * 2 ** attempt, SAMPLES.most);
    // A small set is soon used up.
    for (let picks = 0; picks < count && picks < 8 + 4 * samples.size; picks++) {
      const state = this.pick(missed);
      samples.set(state.join(), state);
      effort.charge(encoding.order.length / 4);
    }
    yield* this.scout.roam(plan, [...samples.values()], reach);
    if (model.learner.runs === this.symbolic.runs)
      throw new EngineFault('The diagrams lack something that the trees have');
    this.requireFit();
    this.symbolic = yield* SymbolicModel.of(model, encoding, effort);
  }

  requireFit(): void {
    const { model, encoding } = this;
    if (model.layout.cellAt.length > encoding.order.length || model.tables().trees.generation !== this.#generation)
      throw new Outgrown();
  }

  /** As `SymbolicModel.examine`, with the failed assertions told from the other things that actions throw. */
  *examine(states: Diagram, plan: Plan): Steps<{ missed: Diagram; found: Map<number, Diagram> }> {
    const { table, effort } = this;
    const { missed, found } = yield* this.symbolic.examine(states, plan);
    const threw = actionThrew(plan.checks.length);
    const throwing = found.get(threw);
    if (throwing === undefined) return { missed, found };
    found.delete(threw);
    for (const path of this.symbolic.throws) {
      let rest = yield* effort.perform(() => and(table, throwing, path));
      while (rest !== EMPTY) {
        const state = this.pick(rest);
        const { findings, stepsTaken } = throwsIn(this.model, state);
        effort.charge((1 + stepsTaken) * COST.plainStep);
        // One state speaks for its whole path, unless it throws both kinds of thing.
        const settled = findings.length === 1 ? rest : this.encoding.setOf(state);
        for (const finding of findings)
          found.set(finding, yield* effort.perform(() => or(table, found.get(finding) ?? EMPTY, settled)));
        rest = yield* effort.perform(() => without(table, rest, settled));
      }
    }
    return { missed, found };
  }
}
