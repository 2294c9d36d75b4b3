/** Something that happened in a step, such as a message being sent. */
export interface StepEvent {
  kind: string;
  [detail: string]: unknown;
}

export interface Step<S = unknown> {
  action: string;
  /** The action's `for` bindings. */
  args: Record<string, unknown>;
  /** What the effect recorded, if anything. */
  actor?: string;
  events?: StepEvent[];
  /** The state after the step. */
  state: S;
}

export interface Trace<S = unknown> {
  initial: S;
  steps: Step<S>[];
}
