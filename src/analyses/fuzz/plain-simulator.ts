import type { Limits } from '../../engine/limits/limits.js';
import type { Definition } from '../../spec/definition.js';
import { argsOf } from '../../spec/semantics/clauses.js';
import { isWithinBounds } from '../../spec/semantics/faults.js';
import { enabledPoints, stepAt } from '../../spec/semantics/plain.js';
import type { Step, Trace } from '../../spec/trace.js';
import { keyOf } from '../../values/key.js';
import { type Expansion, moveOf, type Simulator, type Walk } from './simulator.js';

/** Walks in the plain semantics. Steps that change nothing are moves too, since real code may differ just there. */
export class PlainSimulator implements Simulator<Step> {
  constructor(
    readonly definition: Definition,
    private readonly limits?: Limits,
    private readonly take: typeof stepAt = stepAt,
  ) {}

  start(initial: number): Step {
    return { action: '', args: {}, state: this.definition.initials[initial] };
  }

  visit({ state }: Step): Expansion<Step> {
    const { actions } = this.definition;
    const points = actions.flatMap((action) => [...enabledPoints(action, state)]);
    return {
      faulty: false,
      moves: points.map((point) => moveOf(actions.indexOf(point.action), keyOf(argsOf(point)))),
      follow: (at) => {
        const step = this.take(points[at]!, state);
        return isWithinBounds(this.definition, step.state) ? step : undefined;
      },
    };
  }

  keyOf({ state }: Step): string {
    return keyOf(state);
  }

  attempt<T>(work: () => T): T {
    return this.limits ? this.limits.watch(work) : work();
  }
}

export function traceOf({ positions: [first, ...steps] }: Walk<Step>): Trace {
  return { initial: first!.state, steps };
}
