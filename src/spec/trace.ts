export interface Step<S = unknown> {
  action: string;
  /** The action's `for` bindings. */
  args: Record<string, unknown>;
  /** The state after the step. */
  state: S;
}

export interface Trace<S = unknown> {
  initial: S;
  steps: Step<S>[];
}
