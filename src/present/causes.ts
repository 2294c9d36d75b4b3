// Why a counterexample to refinement or linearizability is one, and where stuck processes are.
import { PROCESSES } from '../spec/bookkeeping.js';
import { CALLED, RETURNED } from '../spec/linearizability.js';
import type { WithProcesses } from '../spec/processes/types.js';
import { type StepEvent, statesOf, type Trace } from '../spec/trace.js';
import type { AbstractTrace } from '../traces/abstract-trace.js';
import { atMost } from '../values/text/abridge.js';
import { quote } from '../values/text/escape.js';
import { showKey, showStep, showValue } from '../values/text/values.js';
import type { Finding } from './report.js';
import { withAbstractStates } from './shown.js';

type Cause = Required<Pick<Finding, 'remarks' | 'code'>>;

function whyNoRefinement({ spec, states, allowed }: AbstractTrace): Cause {
  const [name, last] = [quote(spec), showValue(states.at(-1))];
  if (states.length === 1) {
    const remark = `The initial state maps to ${last}, but ${name} starts only from:`;
    return { remarks: [remark], code: atMost(allowed.map(({ state }) => showValue(state))) };
  }
  const change = `The last step takes the abstract state from ${showValue(states.at(-2))} to ${last}`;
  const steps = allowed.map(({ action, args, state }) => `${showStep(action!, args!)} to ${showValue(state)}`);
  const remark = `${change}, but ${name} has ${steps.length > 0 ? 'only these steps from there:' : 'no step from there.'}`;
  return { remarks: [remark], code: atMost(steps) };
}

export const showResult = (result: unknown): string => (result === undefined ? 'nothing' : showValue(result));

const callerOf = ({ who }: StepEvent): string => (typeof who === 'number' ? `caller ${who}` : showValue(who));

/** The calls up to the first reply that no order explains, if there is one. */
function whyNotLinearizable({ steps }: Trace): Cause | undefined {
  const events = steps.flatMap(({ events = [] }, at) => events.map((event) => ({ event, step: at + 1 })));
  const fault = events.findIndex(({ event }) => event.kind === RETURNED && event.allowed);
  if (fault < 0) return undefined;
  const calls: { call: StepEvent; start: number; reply?: StepEvent; end?: number }[] = [];
  for (const { event, step } of events.slice(0, fault + 1)) {
    if (event.kind === CALLED) calls.push({ call: event, start: step });
    if (event.kind !== RETURNED) continue;
    const open = calls.findLast(({ call, reply }) => !reply && call.who === event.who);
    // A trace that starts midway may lack the call.
    Object.assign(open ?? calls[calls.push({ call: event, start: 0 }) - 1]!, { reply: event, end: step });
  }
  const code = calls.map(({ call, start, reply, end }) => {
    const when = !reply ? `from step ${start}` : start === end ? `in step ${end}` : `in steps ${start} to ${end}`;
    const outcome = reply ? `returns ${showResult(reply.result)}` : 'has no reply yet';
    return `${callerOf(call)} calls ${showValue(call.op)} ${when}, and it ${outcome}`;
  });
  const { result, allowed } = events[fault]!.event;
  const could = Array.from(allowed as Iterable<{ result?: unknown }>, (each) => showResult(each.result));
  const last = `In step ${events[fault]!.step}, ${callerOf(events[fault]!.event)} got ${showResult(result)}, but could only have got ${atMost(could).join(' or ')}.`;
  return { remarks: [`${last} No order of these calls, one at a time, explains their replies:`], code };
}

/** The trace to show for a violation, and what to say after it. */
export function withCause(
  trace: Trace | undefined,
  abstract: AbstractTrace | undefined,
): Pick<Finding, 'trace'> & Cause {
  if (trace && abstract) return { trace: withAbstractStates(trace, abstract.states), ...whyNoRefinement(abstract) };
  return { trace, ...((trace && whyNotLinearizable(trace)) ?? { remarks: [], code: [] }) };
}

/** By process and id: the label of each next step at the end of a trace. */
export function labelsAfter(trace: Trace): WithProcesses[typeof PROCESSES]['labels'] {
  return (statesOf(trace).at(-1) as Partial<WithProcesses>)[PROCESSES]?.labels ?? {};
}

/** A sentence on where the processes are at the end of a trace, if any has not ended. */
export function whereProcessesWait(trace: Trace): string[] {
  const waiting = Object.entries(labelsAfter(trace)).flatMap(([name, byId]) =>
    Object.entries(byId).flatMap(([id, label]) =>
      label === null ? [] : `${showValue(name)} ${showKey(id)} at ${quote(label)}`,
    ),
  );
  return waiting.length > 0 ? [`These processes have not ended: ${atMost(waiting).join(', ')}.`] : [];
}
