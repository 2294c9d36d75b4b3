import type { Check } from '../../spec/definition.js';
import { withRoom } from '../ints.js';
import type { Packed } from '../packing/packed.js';
import { allLanes, LANES } from '../trees/planes.js';

/** What to look for, as plain data. */
export interface Plan {
  /** The kinds of the properties and then of the bounds. A `sometimes` that has been met is switched off. */
  checks: (Check['kind'] | 'off')[];
  actionCount: number;
}

// A finding is numbered 4 * check, plus these flags. The actions, which can only throw, count as one more check.
/** It is about a step from the state, or a state outside the bounds that the step leads to. */
export const AHEAD = 1;
/** User code threw. Without this flag, a property was violated or a `sometimes` was met. */
export const THROWN = 2;

/** Up to 32 states, and what expanding them gave. */
export class Batch {
  words = 1;
  size = 0;
  states: Int32Array = new Int32Array(LANES);
  /**
   * If only new states are wanted: by lane, the step that first found the state, or 0. Steps that can lead to nothing new
   * are then counted but not taken, and `origins` has steps' numbers in place of labels.
   */
  arrivals: Uint8Array | undefined;

  /** The lanes that need something learned first. Nothing below covers them. */
  deferred = 0;
  /** The successors that differ from their parents and are within the bounds. */
  count = 0;
  successors: Int32Array = new Int32Array(1024);
  /** For each successor: 32 * its label + its parent's lane. */
  origins: Int32Array = new Int32Array(1024);
  /** By finding: a mask of lanes. */
  readonly found: Int32Array;
  /** By check: the lanes in which one that is `observed` is true. */
  readonly truths: Int32Array;
  /** By action: steps taken. */
  readonly fired: Int32Array;
  /** By action: not 0 once a step of it has changed a state. It is never cleared. */
  readonly moved: Int32Array;
  /** By check: steps that a bound cut. */
  readonly cut: Int32Array;

  constructor(readonly plan: Plan) {
    this.found = new Int32Array(4 * (plan.checks.length + 1));
    this.truths = new Int32Array(plan.checks.length);
    this.fired = new Int32Array(plan.actionCount);
    this.moved = new Int32Array(plan.actionCount);
    this.cut = new Int32Array(plan.checks.length);
  }

  get lanes(): number {
    return allLanes(this.size);
  }

  state(lane: number): Packed {
    return this.states.slice(lane * this.words, (lane + 1) * this.words);
  }

  successor(at: number): Packed {
    return this.successors.slice(at * this.words, (at + 1) * this.words);
  }

  /** Replaces the states. */
  load(states: readonly Packed[]): void {
    this.states.fill(0);
    this.size = states.length;
    for (const [lane, state] of states.entries()) this.states.set(state, lane * this.words);
  }

  /** Follows the layout to a greater width. The states are kept, and the successors are not. */
  widen(words: number): void {
    if (words === this.words) return;
    const states = Array.from({ length: this.size }, (_, lane) => this.state(lane));
    this.words = words;
    this.states = new Int32Array(LANES * words);
    this.count = 0;
    this.load(states);
  }

  clearResults(): void {
    this.deferred = this.count = 0;
    this.found.fill(0);
    this.truths.fill(0);
    this.fired.fill(0);
    this.cut.fill(0);
  }

  makeRoom(successors: number): void {
    this.origins = withRoom(this.origins, successors);
    this.successors = withRoom(this.successors, successors * this.words);
  }

  addSuccessor(state: Packed, origin: number): void {
    this.makeRoom(this.count + 1);
    const at = this.count * this.words;
    for (let word = 0; word < this.words; word++) this.successors[at + word] = state[word] ?? 0;
    this.origins[this.count++] = origin;
  }
}

/** Fills in the results of a batch. */
export interface Stepper {
  step(batch: Batch): void;
}
