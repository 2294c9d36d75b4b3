import type { Check } from '../../spec/definition.js';
import { findingOf } from './findings.js';
import { withRoom } from './ints.js';
import type { Packed } from './packed.js';
import { allRows, ROWS } from './rows.js';

/** What to look for, as plain data. */
export interface Plan {
  /** The kinds of the properties and then of the bounds. A `sometimes` that has been met is switched off. */
  checks: (Check['kind'] | 'off')[];
  actionCount: number;
}

export const judgesSteps = (kind: string): boolean => kind === 'bound' || kind === 'everyStep';

/** The packed states that a function is run on: the state in one of a batch's rows, and its parent or itself. */
export interface Example {
  now: Packed;
  before: Packed;
}

/** Up to 32 states, and what expanding them gave. */
export class Batch {
  words = 1;
  size = 0;
  states: Int32Array = new Int32Array(ROWS);
  /**
   * If only new states are wanted: by row, the step that first found the state, or 0. Steps that can lead to nothing new
   * are then counted but not taken, and `origins` has steps' numbers in place of labels.
   */
  arrivals: Uint8Array | undefined;

  /** The rows that need something learned first. Nothing below covers them. */
  deferred = 0;
  /** The successors that differ from their parents and are within the bounds. */
  count = 0;
  successors: Int32Array = new Int32Array(1024);
  /** For each successor: its `originOf`. */
  origins: Int32Array = new Int32Array(1024);
  /** The `originOf` of each step that left the bounds. Liveness needs them, since such a step still counts as enabled. */
  readonly leaving: number[] = [];
  /** By finding: a mask of rows. */
  readonly found: Int32Array;
  /** By check: the rows in which one that is `observed` is true. */
  readonly truths: Int32Array;
  /** By action: steps taken. */
  readonly fired: Int32Array;
  /** By action: not 0 once a step of it has changed a state. It is never cleared. */
  readonly moved: Int32Array;
  /** By check: steps that a bound cut. */
  readonly cut: Int32Array;

  constructor(readonly plan: Plan) {
    this.found = new Int32Array(findingOf(plan.checks.length + 1));
    this.truths = new Int32Array(plan.checks.length);
    this.fired = new Int32Array(plan.actionCount);
    this.moved = new Int32Array(plan.actionCount);
    this.cut = new Int32Array(plan.checks.length);
  }

  get rows(): number {
    return allRows(this.size);
  }

  state(row: number): Packed {
    return this.states.slice(row * this.words, (row + 1) * this.words);
  }

  successor(at: number): Packed {
    return this.successors.slice(at * this.words, (at + 1) * this.words);
  }

  /** Replaces the states. */
  load(states: readonly Packed[]): void {
    this.states.fill(0);
    this.size = states.length;
    for (const [row, state] of states.entries()) this.states.set(state, row * this.words);
  }

  /** Follows the layout to a greater width. The states are kept, and the successors are not. */
  widen(words: number): void {
    if (words === this.words) return;
    const states = Array.from({ length: this.size }, (_, row) => this.state(row));
    this.words = words;
    this.states = new Int32Array(ROWS * words);
    this.count = 0;
    this.load(states);
  }

  /** Follows the layout to a greater width, in a batch that has only successors. */
  widenSuccessors(words: number): void {
    if (words === this.words) return;
    const narrow = Object.assign(new Batch(this.plan), this);
    Object.assign(this, { words, count: 0, successors: new Int32Array(0) });
    this.addSuccessorsOf(narrow);
  }

  /** The other batch must not be wider. */
  addSuccessorsOf({ successors, origins, count, words }: Batch): void {
    for (let each = 0; each < count; each++) this.addSuccessor(successors, origins[each]!, each * words, words);
  }

  clearResults(): void {
    this.deferred = this.count = 0;
    if (this.leaving.length > 0) this.leaving.length = 0;
    this.found.fill(0);
    this.truths.fill(0);
    this.fired.fill(0);
    this.cut.fill(0);
  }

  makeRoom(successors: number): void {
    this.origins = withRoom(this.origins, successors);
    this.successors = withRoom(this.successors, successors * this.words);
  }

  /** Adds the state of this width that starts at `from`. */
  addSuccessor(states: Int32Array, origin: number, from = 0, words: number = states.length): void {
    this.makeRoom(this.count + 1);
    const at = this.count * this.words;
    for (let word = 0; word < this.words; word++) this.successors[at + word] = word < words ? states[from + word]! : 0;
    this.origins[this.count++] = origin;
  }
}

/** Fills in the results of a batch. */
export interface Stepper {
  step(batch: Batch): void;
}
