import { describe } from '../spec/arguments.js';
import { SpecError } from '../spec/errors.js';
import type { Model } from '../spec/model.js';
import { stepsFrom } from '../spec/semantics/plain.js';
import { instantiate, type Spec } from '../spec/spec.js';
import type { Step, Trace } from '../spec/trace.js';
import { equal } from '../values/compare.js';
import { atMost } from '../values/text/abridge.js';
import { printable, quote } from '../values/text/escape.js';
import { suggest } from '../values/text/nearest.js';
import { showArgs } from '../values/text/values.js';
import type { Frozen } from '../values/types.js';
import { matches } from './matching.js';

/** A step of a script. `args` need hold only enough bindings, and enough fields of each, to single out one step. */
export interface ScriptStep {
  action: string;
  args?: Record<string, unknown>;
}

export interface ScriptedRun<S, P> {
  trace: Trace<Frozen<S>>;
  /** Where the script ends, and the steps that are enabled there. */
  state: Frozen<S>;
  enabled: Step<Frozen<S>>[];
  /** The same spec, starting where the script ends, to give to `check`. `declare` may add properties to it. */
  onward(declare?: (m: Model<S>) => void): Spec<S, P>;
}

function listed(steps: readonly Step[]): string {
  const lines = steps.map(({ action, args }) => `${printable(action)}  ${showArgs(args)}`.trimEnd());
  return ['', ...atMost(lines)].join('\n  ');
}

/** The one step that `wanted` describes, or what is wrong with it. */
function choose(enabled: readonly Step[], wanted: ScriptStep, actions: readonly string[]): Step | string {
  if (!actions.includes(wanted.action)) return `names no action. ${suggest(wanted.action, actions, 'actions')}`;
  const named = enabled.filter((step) => step.action === wanted.action);
  const fitting = named.filter((step) => matches(step.args, wanted.args ?? {}));
  if (fitting.some((step) => !equal(step.state, fitting[0]!.state)))
    return `could be any of these. Give more args:${listed(fitting)}`;
  if (enabled.length === 0) return 'is not enabled. No step is.';
  return fitting[0] ?? `is not enabled. These are:${listed(named.length > 0 ? named : enabled)}`;
}

/** The same spec with another initial state, and perhaps more properties. */
export function startingFrom<S, P>(spec: Spec<S, P>, state: unknown, declare?: (m: Model<S>) => void): Spec<S, P> {
  return {
    ...spec,
    build(params) {
      const m = spec.build(params);
      m.startFrom(state);
      declare?.(m);
      return m;
    },
  };
}

/** Takes the given steps through a spec, in the plain semantics, from the first initial state that allows them all. */
export function follow<S, P>(
  spec: Spec<S, P>,
  script: readonly ScriptStep[],
  params: Partial<NoInfer<P>> = {},
): ScriptedRun<S, P> {
  const { definition, params: defaults } = instantiate(spec, params);
  if (!Array.isArray(script) || !script.every((step) => typeof step?.action === 'string'))
    throw new SpecError(`A script is an array of { action, args }, but got ${describe(script)}.`);
  const actions = [...new Set(definition.actions.map((action) => action.name))];
  let furthest: SpecError | undefined;
  for (const initial of definition.initials) {
    const steps: Step[] = [];
    let enabled = [...stepsFrom(definition.actions, initial)];
    for (const wanted of script) {
      const step = choose(enabled, wanted, actions);
      if (typeof step === 'string') {
        if (furthest && furthest.trace!.steps.length >= steps.length) break;
        furthest = new SpecError(`Step ${steps.length + 1} of the script, ${quote(wanted.action)}, ${step}`);
        furthest.trace = { initial, steps };
        break;
      }
      steps.push(step);
      enabled = [...stepsFrom(definition.actions, step.state)];
    }
    if (steps.length < script.length) continue;
    const state = steps.at(-1)?.state ?? initial;
    const onward = (declare?: (m: Model<S>) => void): Spec<S, P> =>
      startingFrom({ ...spec, defaults: defaults as P }, state, declare);
    return { trace: { initial, steps }, state, enabled, onward } as ScriptedRun<S, P>;
  }
  throw furthest;
}
