import type { Action, Check } from '../../spec/definition.js';
import { calling, type Subject, vettingOf } from '../../spec/semantics/calling.js';
import { nextClause, type Point, runClause } from '../../spec/semantics/clauses.js';
import { isPlainAnswer } from '../../spec/semantics/effects.js';
import { applyEffect, outcomesAt, runCheck } from '../../spec/semantics/plain.js';
import type { Vetting } from '../../spec/vetting/vetting.js';
import { Batch, type Stepper } from '../formats/batch.js';
import { actionThrew } from '../formats/findings.js';
import { lowestBit } from '../formats/ints.js';
import type { Packed } from '../formats/packed.js';
import { choicesPart, effectPart, forEachPart, type PartCounts } from '../formats/parts.js';
import { originOf, parentRowOf } from '../formats/rows.js';
import { now } from '../limits/clock.js';
import { writesFor } from '../packing/codec.js';
import { addChanges, copyAt } from '../packing/copies.js';
import type { Layout } from '../packing/layout.js';
import { Restart } from '../packing/restart.js';
import { Branch } from '../packing/shape.js';
import { Unpacker } from '../packing/unpacker.js';
import { Writes } from '../packing/writes.js';
import type { Expander } from './expander.js';
import type { Labels } from './labels.js';
import type { Bypass } from './tree-stepper.js';

const STEPS_PER_PULSE = 64;

/** The tree of one clause under given choices. There is one for each such point, which so need not be made again. */
interface ClauseTree {
  root: number;
  subject: Subject;
}

/** What the plain path needs of the layer that learns. */
export interface Learning {
  parts: PartCounts;
  first(action: number): ClauseTree;
  next(tree: ClauseTree, value: unknown, position: number): ClauseTree;
  review(point: Point, writes: Writes, state: () => Packed): void;
}

/**
 * Expands states by running some of the checks and actions on each of them, with real values, and leaves the others to the
 * trees. That is cheaper than learning what is never used again.
 */
export class PlainPath implements Stepper, Bypass {
  /** By part: whether it is run here, and the milliseconds that this has taken. An effect here takes its choices with it. */
  readonly isPlain: boolean[];
  readonly milliseconds: number[];
  effects: number[] = [];
  /** What the effects gave. */
  steps!: Batch;
  /** It is not read where nothing is paced. */
  clock: () => number = now;
  moving = 0;
  failed = 0;
  readonly #states: Unpacker;
  readonly #successors: Unpacker;
  readonly #reached = new Map<Vetting, boolean[] | undefined>();
  /** By root: its last place in `effects`. */
  readonly #entries = new Map<number, number>();
  /** The effects that an action has reached, and the row of each. */
  #enabled: { trees: ClauseTree[]; rows: number[] } = { trees: [], rows: [] };
  #rows: unknown[] = [];
  #stepCount = 0;

  constructor(
    private readonly layout: Layout,
    private readonly actions: readonly Action[],
    private readonly checks: readonly Check[],
    private readonly labels: Labels,
    private readonly expander: Expander,
    private readonly learning: Learning,
    /** Called every few steps, so that a limit can stop a long batch. */
    private readonly pulse: () => void,
  ) {
    this.isPlain = forEachPart(learning.parts, () => false);
    this.milliseconds = forEachPart(learning.parts, () => 0);
    this.#states = new Unpacker(layout, true);
    this.#successors = new Unpacker(layout);
  }

  step(batch: Batch): void {
    const { expander } = this;
    if (this.steps?.plan !== batch.plan) this.steps = new Batch(batch.plan);
    this.steps.clearResults();
    this.moving = 0;
    this.#rows = [];
    this.effects = [];
    this.#entries.clear();
    for (let action = 0; action < this.actions.length; action++)
      if (this.makesChoices(action)) this.#expand(batch, action);
    expander.trees.bypass = this;
    try {
      expander.step(batch, expander.trees);
    } finally {
      expander.trees.bypass = undefined;
    }
  }

  makesChoices(action: number): boolean {
    const { parts } = this.learning;
    return this.isPlain[choicesPart(parts, action)]! || this.isPlain[effectPart(parts, action)]!;
  }

  ask(number: number, rows: number, batch: Batch, first: number | undefined): number {
    const check = this.checks[number]!;
    const { successors, origins, words } = batch;
    const started = this.clock();
    let yes = 0;
    this.failed = 0;
    for (let rest = rows; rest !== 0; rest &= rest - 1) {
      const row = lowestBit(rest);
      const state =
        first === undefined
          ? this.#state(batch, row)
          : this.#successors.unpack(successors, (first + row) * words, words);
      const before = check.kind === 'everyStep' && this.#state(batch, parentRowOf(origins[first! + row]!));
      try {
        if (check.kind === 'everyStep' ? runCheck(check, before, state) : runCheck(check, state)) yes |= 1 << row;
      } catch {
        // The search finds the shortest way here, and runs the check again for its message.
        this.failed |= 1 << row;
      }
    }
    this.milliseconds[number]! += this.clock() - started;
    return yes;
  }

  #state({ states, words }: Batch, row: number): unknown {
    return (this.#rows[row] ??= this.#states.unpack(states, row * words, words));
  }

  #expand(batch: Batch, action: number): void {
    const { isPlain, milliseconds, learning } = this;
    const [choices, effect] = [choicesPart(learning.parts, action), effectPart(learning.parts, action)];
    const { trees, rows } = (this.#enabled = { trees: [] as ClauseTree[], rows: [] as number[] });
    const first = learning.first(action);
    const started = this.clock();
    for (let row = 0; row < batch.size; row++) this.#choose(first, this.#state(batch, row), row);
    const chosen = this.clock();
    for (let at = 0; at < trees.length; at++) {
      if (isPlain[effect]) this.#take(batch, rows[at]!, action, trees[at]!.subject as Point);
      else this.#listEffect(trees[at]!.root, rows[at]!);
    }
    milliseconds[isPlain[choices] ? choices : effect]! += chosen - started;
    milliseconds[isPlain[effect] ? effect : choices]! += this.clock() - chosen;
  }

  /** Lists the effects that can be reached from a clause. */
  #choose(tree: ClauseTree, state: unknown, row: number): void {
    const point = tree.subject as Point;
    const clause = nextClause(point);
    let outcomes: readonly unknown[] = [];
    try {
      if (clause.kind === 'do') this.#enabled.rows[this.#enabled.trees.push(tree) - 1] = row;
      else outcomes = clause.kind === 'constants' ? clause.values : outcomesAt(point, state);
    } catch {
      this.#noteError(row);
    }
    for (let at = 0; at < outcomes.length; at++) this.#choose(this.learning.next(tree, outcomes[at], at), state, row);
  }

  /** A domain may give a value twice, and each is a step. */
  #listEffect(root: number, row: number): void {
    const { effects } = this;
    let at = this.#entries.get(root);
    if (at === undefined || (effects[at + 1]! >>> row) & 1) this.#entries.set(root, (at = effects.push(root, 0) - 2));
    effects[at + 1]! |= 1 << row;
  }

  #noteError(row: number): void {
    this.steps.found[actionThrew(this.checks.length)]! |= 1 << row;
  }

  #take(batch: Batch, row: number, action: number, point: Point): void {
    const { steps } = this;
    const state = this.#state(batch, row);
    if (++this.#stepCount % STEPS_PER_PULSE === 0) this.pulse();
    const writes = this.#tryOnCopy(point, state) ?? this.#runPlainly(point, state);
    if (!writes) return this.#noteError(row);
    this.learning.review(point, writes, () => batch.state(row));
    steps.fired[action]!++;
    const origin = originOf(batch.arrivals ? 0 : this.labels.numberOf(action, point), row);
    if (!this.#addSuccessor(batch, row, writes, origin)) return;
    this.moving |= 1 << row;
    steps.moved[action] = 1;
  }

  /** Returns whether the writes change the state. */
  #addSuccessor({ states, words }: Batch, row: number, writes: Writes, origin: number): boolean {
    const { steps } = this;
    if (writes.isEmpty) return false;
    steps.widenSuccessors(this.layout.words);
    const at = steps.count * steps.words;
    steps.addSuccessor(states, origin, row * words, words);
    const { successors } = steps;
    writes.applyAt(successors, at);
    let flips = 0;
    for (let word = 0; word < steps.words; word++)
      flips |= successors[at + word]! ^ (word < words ? states[row * words + word]! : 0);
    if (flips === 0) steps.count--;
    return flips !== 0;
  }

  /** Gives nothing if the effect did anything unusual, which is for the plain semantics to judge. */
  #tryOnCopy(point: Point, state: unknown): Writes | undefined {
    const { root } = this.layout;
    const vetting = vettingOf(point);
    if (vetting.needsDraft) return undefined;
    const reached = this.#reachedBy(vetting);
    try {
      const [copy, answer] = calling(point, vetting, () => {
        const copy = copyAt(root, state, reached);
        return [copy, runClause(point, copy)];
      });
      const writes = new Writes(this.layout);
      addChanges(writes, root, state, copy);
      return isPlainAnswer(answer, state as object, !writes.isEmpty) ? writes : undefined;
    } catch (thrown) {
      if (thrown instanceof Restart) throw thrown;
      return undefined;
    }
  }

  #runPlainly(point: Point, state: unknown): Writes | undefined {
    let next: unknown;
    try {
      next = applyEffect(point, state);
    } catch {
      return undefined;
    }
    return writesFor(this.layout, next);
  }

  /** By field of the state: whether a function can get at it. */
  #reachedBy(vetting: Vetting): boolean[] | undefined {
    const { root } = this.layout;
    if (!this.#reached.has(vetting)) {
      const fields = root instanceof Branch && root.kind === 'record' ? vetting.fields() : undefined;
      this.#reached.set(vetting, fields && (root as Branch).childKeys.map((key) => fields.has(key)));
    }
    return this.#reached.get(vetting);
  }
}
