import { isDetached, nextClause, type Point } from '../../semantics/clauses.js';
import type { Action, Check } from '../../spec/definition.js';
import { lowestBit } from '../ints.js';
import type { Labels } from '../labels.js';
import type { Layout } from '../packing/layout.js';
import type { Cautions } from '../restart.js';
import type { Lesson } from '../stepping/tree-stepper.js';
import { Conflict, Forest } from '../trees/forest.js';
import { FIRST_ROOT, NO, THROWS, YES } from '../trees/nodes.js';
import type { Walker } from '../trees/walker.js';
import { runTrial, type Subject, type Trial } from './trial.js';

/** Stands for a binding that is computed afresh in each run. */
const ATTACHED = Object.freeze({});
/** Roughly what a tree's subject takes on the heap. */
const TREE_BYTES = 300;

interface Tree {
  root: number;
  subject: Subject;
  /** The number of the action. */
  action: number;
  /** The trees of the next clause, by the value chosen or, where that cannot stand alone, by its position. */
  byValue?: Map<unknown, Tree>;
  byPosition?: Tree[];
}

export interface Supervisor {
  /** Sees each run before it is added to a tree. */
  review(subject: Subject, lesson: Lesson, trial: Trial): void;
  /** Told that a run contradicts the tree. */
  contradicted(subject: Subject): never;
}

/**
 * Fills the gaps in the trees by running user code. Each clause has a tree of its own for each set of choices before
 * it, so what one clause reads does not multiply what the next one reads.
 */
export class Learner {
  readonly forest: Forest;
  /** How many times user code has been run to learn something. */
  runs = 0;
  #trees = new Map<number, Tree>();

  constructor(
    private readonly layout: Layout,
    private readonly actions: readonly Action[],
    private readonly checks: readonly Check[],
    private readonly labels: Labels,
    private readonly cautions: Cautions,
    private readonly supervisor: Supervisor,
  ) {
    this.forest = new Forest(layout, checks.length + actions.length);
    this.forget();
  }

  get bytes(): number {
    return this.forest.bytes + this.#trees.size * TREE_BYTES;
  }

  forget(): void {
    this.forest.clear();
    const subjects = [...this.checks, ...this.actions.map((action): Point => ({ action, choices: [] }))];
    const trees = subjects.map(
      (subject, at): Tree => ({ root: FIRST_ROOT + at, subject, action: at - this.checks.length }),
    );
    this.#trees = new Map(trees.map((tree) => [tree.root, tree]));
  }

  /** Learns until the trees that the walker missed in, and those that they lead to, cover its lanes. */
  teach(walker: Walker, lesson: (lane: number) => Lesson): void {
    const pending = [...walker.misses];
    const lessons: Lesson[] = [];
    while (pending.length > 0) {
      const lanes = pending.pop()!;
      const root = pending.pop()!;
      walker.use(this.layout.tables(), this.forest.tables());
      walker.reset();
      walker.run(root, lanes);
      const { misses } = walker;
      let missedHere = 0;
      for (let at = 0; at < misses.length; at += 2) {
        if (misses[at] === root) missedHere |= misses[at + 1]!;
        else pending.push(misses[at]!, misses[at + 1]!);
      }
      if (missedHere === 0) continue;
      const lane = lowestBit(missedHere);
      this.#learn(this.#trees.get(root)!, (lessons[lane] ??= lesson(lane)));
      pending.push(root, missedHere);
    }
  }

  #learn(tree: Tree, lesson: Lesson): void {
    this.runs++;
    const trial = runTrial(tree.subject, lesson, this.layout, this.cautions);
    this.supervisor.review(tree.subject, lesson, trial);
    try {
      this.forest.insert(tree.root, trial.log.reads, (bit) => this.#leaf(tree, trial, bit));
    } catch (error) {
      if (error instanceof Conflict) this.supervisor.contradicted(tree.subject);
      throw error;
    }
  }

  #leaf(tree: Tree, { outcome }: Trial, bit: number | undefined): number {
    switch (outcome.kind) {
      case 'throws':
        return THROWS;
      case 'answer':
        return outcome.yes ? YES : NO;
      case 'writes':
        return this.forest.fireLeaf(
          tree.action,
          this.labels.numberOf(tree.action, tree.subject as Point),
          outcome.writes,
        );
      case 'choices': {
        const values = bit === undefined ? outcome.values : [this.layout.memberAt[bit]];
        return this.forest.callLeaf(values.map((value, position) => this.#next(tree, value, position).root));
      }
    }
  }

  #next(tree: Tree, value: unknown, position: number): Tree {
    const point = tree.subject as Point;
    const constant = nextClause(point).kind === 'constants';
    const byValue = !constant && isDetached(value);
    let next = byValue ? tree.byValue?.get(value) : tree.byPosition?.[position];
    if (!next) {
      const choices = [...point.choices, { value: constant || byValue ? value : ATTACHED, position }];
      next = { root: this.forest.newRoot(), subject: { action: point.action, choices }, action: tree.action };
      this.#trees.set(next.root, next);
      if (byValue) (tree.byValue ??= new Map()).set(value, next);
      else (tree.byPosition ??= [])[position] = next;
    }
    return next;
  }
}
