import type { StopReason } from '../engine/limits.js';
import type { FieldWidth } from '../engine/search/widest.js';
import type { Params } from '../spec/spec.js';
import type { Trace } from '../spec/trace.js';
import type { Frozen } from '../values/types.js';

export interface PropertyResult<S = unknown> {
  name: string;
  kind: 'always' | 'sometimes' | 'everyStep' | 'noDeadlock';
  verdict: 'holds' | 'violated' | 'unknown';
  /** A shortest counterexample, or the witness of a `sometimes`. An unmet `sometimes` has none. */
  trace?: Trace<Frozen<S>>;
}

export interface CheckResult<S = unknown, P = Params> {
  spec: string;
  params: P;
  verdict: 'holds' | 'violated' | 'incomplete';
  /** Distinct states. With symmetry, exactly the number of orbits. */
  states: number;
  /** Steps on the longest shortest path. */
  depth: number;
  /** Steps taken, from the states counted. */
  transitions: number;
  /** The groups of ids that were treated as interchangeable. */
  symmetry: string[][];
  /** `cut` counts the steps, and initial states, that were outside the bound. */
  bounds: { name: string; cut: number }[];
  actions: { name: string; fired: number }[];
  properties: PropertyResult<S>[];
  /** Present when the verdict is `incomplete`. */
  stopped?: { reason: StopReason; widestFields: FieldWidth[] };
  /** These vary from run to run. `learned` counts the runs of the spec's functions that the engine needed. */
  stats: { seconds: number; threads: number; learned: number; peakMiB: number };
}
