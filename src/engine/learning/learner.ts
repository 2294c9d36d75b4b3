import type { Action, Check } from '../../spec/definition.js';
import { functionOf, type Subject } from '../../spec/semantics/calling.js';
import { isDetached, nextClause, type Point } from '../../spec/semantics/clauses.js';
import { type Example, judgesSteps } from '../formats/batch.js';
import { lowestBit } from '../formats/ints.js';
import { FIRST_ROOT, NO, THROWS, type TreeTables, YES } from '../formats/nodes.js';
import { choicesPart, effectPart, forEachPart, type PartCounts } from '../formats/parts.js';
import { now } from '../limits/clock.js';
import type { Profile } from '../limits/profile.js';
import type { Layout } from '../packing/layout.js';
import type { Fallbacks } from '../packing/restart.js';
import { Writes } from '../packing/writes.js';
import type { Labels } from '../stepping/labels.js';
import { Conflict, Forest } from '../trees/forest.js';
import { addFamilies } from '../trees/reads.js';
import type { Walker } from '../trees/walker.js';
import { Commuting, type Footprint } from './commuting.js';
import type { LeafAudit } from './leaf-audit.js';
import { type LoggedRun, runLogged } from './logged-run.js';

/** Stands for a binding that is computed afresh in each run. */
const ATTACHED = Object.freeze({});
/** Roughly what a tree's subject takes on the heap. */
const TREE_BYTES = 300;

export interface Tree {
  root: number;
  subject: Subject;
  /** The number of the action. */
  action: number;
  part: number;
  /** The trees of the next clause, by the value chosen or, where that cannot stand alone, by its position. */
  byValue?: Map<unknown, Tree>;
  byPosition?: Tree[];
  footprint?: Footprint | undefined;
  /** Where a walk goes, in place of the root. */
  stop?: number;
  /** How many paths it has been given, and whether it takes the quantifiers over arrays item by item. */
  runs?: number;
  quantifies?: boolean;
}

/**
 * Fills the gaps in the trees by running user code. Each clause has a tree of its own for each set of choices before
 * it, so what one clause reads does not multiply what the next one reads.
 */
export class Learner {
  readonly forest: Forest;
  /** How many times user code has been run to learn something. */
  runs = 0;
  readonly parts: PartCounts;
  /** By part: the time that this has taken. */
  readonly milliseconds: number[];
  /** If set, a walk stops short of each effect: it fires a step that writes nothing, and whose number is the effect's root. */
  stopsAtEffects = false;
  #trees = new Map<number, Tree>();
  readonly #familiesRead = new Map<Check, Set<number>>();
  #commuting: Commuting | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly actions: readonly Action[],
    private readonly checks: readonly Check[],
    private readonly labels: Labels,
    private readonly fallbacks: Fallbacks,
    private readonly audit: LeafAudit,
    private readonly profile: Profile,
    private readonly quantifyAfter: number,
  ) {
    this.forest = new Forest(layout, checks.length + actions.length);
    this.parts = { checks: checks.length, actions: actions.length };
    this.milliseconds = forEachPart(this.parts, () => 0);
    this.forget();
  }

  /** Call it before anything is learned. It lasts until the trees are forgotten, since steps would then be renumbered. */
  watchCommuting(): void {
    const commuting = (this.#commuting = new Commuting(this.layout));
    for (const tree of this.#trees.values()) {
      const { kind } = functionOf(tree.subject);
      if (!('test' in tree.subject)) tree.footprint = commuting.footprint(undefined, kind === 'do');
      else if (judgesSteps(kind)) tree.footprint = commuting.judges;
    }
  }

  tables(): TreeTables {
    const commuting = this.#commuting;
    return {
      ...this.forest.tables(),
      sleepers: commuting && { table: commuting.table, words: (commuting.count >> 5) + 1 },
    };
  }

  /** Under symmetry: the families of the cells that a check has been seen to read. */
  familiesReadBy(check: Check): Set<number> {
    return this.#familiesRead.get(check) ?? this.#familiesRead.set(check, new Set()).get(check)!;
  }

  get bytes(): number {
    return this.forest.bytes + this.#trees.size * TREE_BYTES;
  }

  forget(): void {
    this.forest.clear();
    this.#commuting = undefined;
    const subjects = [...this.checks, ...this.actions.map((action): Point => ({ action, choices: [] }))];
    const trees = subjects.map(
      (subject, at): Tree => ({
        root: FIRST_ROOT + at,
        subject,
        action: at - this.checks.length,
        part: this.#partOf(subject, at - this.checks.length),
      }),
    );
    this.#trees = new Map(trees.map((tree) => [tree.root, tree]));
  }

  /** Learns until the trees that the walker missed in, and those that they lead to, cover its rows. */
  learnMisses(walker: Walker, example: (row: number) => Example): void {
    const pending = [...walker.misses];
    const examples: Example[] = [];
    for (let time = now(); pending.length > 0; ) {
      const rows = pending.pop()!;
      const root = pending.pop()!;
      walker.use(this.layout.tables(), this.forest.tables());
      walker.reset();
      walker.run(root, rows);
      const { misses } = walker;
      let missedHere = 0;
      for (let at = 0; at < misses.length; at += 2) {
        if (misses[at] === root) missedHere |= misses[at + 1]!;
        else pending.push(misses[at]!, misses[at + 1]!);
      }
      if (missedHere === 0) continue;
      const row = lowestBit(missedHere);
      const tree = this.#trees.get(root)!;
      this.#learn(tree, (examples[row] ??= example(row)));
      const started = time;
      time = now();
      this.milliseconds[tree.part]! += time - started;
      pending.push(root, missedHere);
    }
  }

  get treeCount(): number {
    return this.#trees.size;
  }

  /** The tree of an action's first clause. */
  first(action: number): Tree {
    return this.#trees.get(FIRST_ROOT + this.checks.length + action)!;
  }

  #partOf(subject: Subject, action: number): number {
    if ('test' in subject) return this.checks.indexOf(subject);
    return (nextClause(subject).kind === 'do' ? effectPart : choicesPart)(this.parts, action);
  }

  #learn(tree: Tree, example: Example): void {
    this.runs++;
    const logged = this.#run(tree, example);
    this.profile.noteRun(tree.subject, logged.slowed);
    this.audit.review(tree.subject, example, logged);
    if ('test' in tree.subject && this.layout.group.order > 1)
      addFamilies(this.familiesReadBy(tree.subject), logged.log.reads, this.layout);
    if (tree.footprint) this.#commuting!.noteReads(tree.footprint, logged.log.reads);
    try {
      this.forest.insert(tree.root, logged.log.reads, (bit) => this.#leaf(tree, logged, bit));
    } catch (error) {
      if (error instanceof Conflict) this.audit.contradicted(tree.subject);
      throw error;
    }
  }

  /** Quantifiers cost more to learn and to walk than a small tree does, so they are tried as a tree doubles in size. */
  #run(tree: Tree, example: Example): LoggedRun {
    const { subject, quantifies } = tree;
    const doublings = Math.log2((tree.runs = (tree.runs ?? 0) + 1) / this.quantifyAfter);
    if (
      !quantifies &&
      doublings >= 0 &&
      Number.isInteger(doublings) &&
      !this.fallbacks.unquantified.has(functionOf(subject))
    ) {
      const logged = runLogged(subject, example, this.layout, this.fallbacks, true);
      if (logged.log.quantified) {
        tree.quantifies = true;
        this.forest.clearRoot(tree.root);
        return logged;
      }
    }
    return runLogged(subject, example, this.layout, this.fallbacks, quantifies);
  }

  #leaf(tree: Tree, { log, outcome }: LoggedRun, bit: number | undefined): number {
    switch (outcome.kind) {
      case 'throws':
        return THROWS;
      case 'answer':
        return outcome.yes ? YES : NO;
      case 'writes': {
        if (tree.footprint) this.#commuting!.noteWrites(tree.footprint, outcome.writes);
        const label = this.labels.numberOf(tree.action, tree.subject as Point);
        return this.forest.fireLeaf(tree.action, label, tree.footprint?.step ?? 0, outcome.writes);
      }
      case 'choices': {
        const values = bit === undefined ? outcome.values : [this.layout.memberAt[bit]];
        const trees = values.map((value, position) => this.next(tree, value, position));
        if (bit !== undefined && trees[0]!.footprint) this.#commuting!.noteMember(trees[0]!.footprint, bit, log.reads);
        return this.forest.callLeaf(trees.map(({ root, stop }) => stop ?? root));
      }
    }
  }

  /** The tree of the clause that follows one outcome of another. */
  next(tree: Tree, value: unknown, position: number): Tree {
    const point = tree.subject as Point;
    const constant = nextClause(point).kind === 'constants';
    const byValue = !constant && isDetached(value);
    let next = byValue ? tree.byValue?.get(value) : tree.byPosition?.[position];
    if (!next) {
      const choices = [...point.choices, { value: constant || byValue ? value : ATTACHED, position }];
      const subject = { action: point.action, choices, vetting: undefined };
      next = { root: this.forest.newRoot(), subject, action: tree.action, part: this.#partOf(subject, tree.action) };
      const isEffect = point.action.clauses[choices.length]!.kind === 'do';
      next.footprint = tree.footprint && this.#commuting!.footprint(tree.footprint, isEffect);
      if (isEffect && this.stopsAtEffects) {
        const label = this.labels.numberOf(next.action, next.subject as Point);
        next.stop = this.forest.newRoot(this.forest.fireLeaf(next.action, label, next.root, new Writes(this.layout)));
      }
      this.#trees.set(next.root, next);
      if (byValue) (tree.byValue ??= new Map()).set(value, next);
      else (tree.byPosition ??= [])[position] = next;
    }
    return next;
  }
}
