// One run of one user function, on lazy views that log its reads or in the plain semantics.

import { Replacement } from '../../spec/next-state.js';
import { refusePromise, requireBoolean } from '../../spec/semantics/blame.js';
import { calling, functionOf, type Subject, vettingOf } from '../../spec/semantics/calling.js';
import { nextClause, outcomesOf, runClause } from '../../spec/semantics/clauses.js';
import { hasSameFields, looksLikeState } from '../../spec/semantics/effects.js';
import { applyEffect, outcomesAt, runCheck } from '../../spec/semantics/plain.js';
import { quote } from '../../values/text/escape.js';
import type { Example } from '../formats/batch.js';
import { BEFORE, NOW } from '../formats/nodes.js';
import type { Packed } from '../formats/packed.js';
import { unpack, writesFor } from '../packing/codec.js';
import type { Layout } from '../packing/layout.js';
import { type Fallbacks, Restart } from '../packing/restart.js';
import type { Cell } from '../packing/shape.js';
import type { Writes } from '../packing/writes.js';
import { quantifying } from './views/quantifiers.js';
import { ReadLog } from './views/read-log.js';
import { Selection } from './views/selection.js';
import { SetView } from './views/set-view.js';
import { behind } from './views/stand-in.js';
import { StateView } from './views/state-view.js';
import { ViewWrites } from './views/view-writes.js';

export type Outcome =
  | { kind: 'answer'; yes: boolean }
  | { kind: 'choices'; values: readonly unknown[] }
  | { kind: 'writes'; writes: Writes }
  | { kind: 'throws' };

export interface LoggedRun {
  log: ReadLog;
  outcome: Outcome;
  /** Why the run counts as reading more than the function may need, if it does. */
  slowed?: string | undefined;
}

/** One example serves many functions in a row. */
const unpacked = new WeakMap<Packed, unknown>();

/** The states that a subject's function is called with. */
export function inputsOf(subject: Subject, { now, before }: Example, layout: Layout): unknown[] {
  return (functionOf(subject).kind === 'everyStep' ? [before, now] : [now]).map(
    (state) => unpacked.get(state) ?? unpacked.set(state, unpack(layout, state)).get(state),
  );
}

/** Gives an effect's next state, and any other function's outcome. */
export function callPlainly(subject: Subject, [state, after]: readonly unknown[]): Outcome | { next: unknown } {
  if ('test' in subject) return { kind: 'answer', yes: runCheck(subject, state, after) };
  if (nextClause(subject).kind !== 'do') return { kind: 'choices', values: outcomesAt(subject, state) };
  return { next: applyEffect(subject, state) };
}

export function runPlainly(subject: Subject, inputs: readonly unknown[], layout: Layout): Outcome {
  let result: ReturnType<typeof callPlainly>;
  try {
    result = callPlainly(subject, inputs);
  } catch {
    // The search finds the shortest way here, and runs the function again for its message.
    return { kind: 'throws' };
  }
  return 'next' in result ? { kind: 'writes', writes: writesFor(layout, result.next) } : result;
}

interface Views {
  log: ReadLog;
  now: StateView;
  before: StateView | undefined;
}

function callOn(subject: Subject, { now, before }: Views): unknown {
  const { root } = now.layout;
  if (!('test' in subject)) return runClause(subject, now.open(root));
  return before ? subject.test(before.open(root), now.open(root)) : subject.test(now.open(root));
}

function runOnViews(subject: Subject, views: Views): Outcome {
  const { now } = views;
  const { root } = now.layout;
  const answer = callOn(subject, views);
  if ('test' in subject) return { kind: 'answer', yes: requireBoolean(answer) };
  const clause = nextClause(subject);
  if (clause.kind === 'do') {
    refusePromise(answer);
    if (answer instanceof Replacement) now.log.giveUp();
    const state = now.open(root);
    const writes = new ViewWrites(now);
    const idle = !now.assigned && writes.isEmpty;
    // Whether that is a mistake is for the plain semantics to say.
    if (idle && !behind(answer) && (root.kind === 'whole' || looksLikeState(answer, state as object))) now.log.giveUp();
    if (!behind(answer) && hasSameFields(answer, state)) now.log.giveUp();
    return { kind: 'writes', writes };
  }
  const view = clause.kind === 'for' && behind(answer);
  const selection = view instanceof SetView ? view.select() : view;
  const isFork = selection instanceof Selection && selection.fork();
  return { kind: 'choices', values: isFork ? selection.peek() : outcomesOf(clause, answer) };
}

/** Runs a function on views if it was vetted for them. Otherwise, or if anything goes wrong there, it runs on real values. */
export function runLogged(
  subject: Subject,
  example: Example,
  layout: Layout,
  fallbacks: Fallbacks,
  quantifies = false,
): LoggedRun {
  const run = functionOf(subject);
  const vetting = vettingOf(subject);
  function newViews(): Views {
    const log = new ReadLog(fallbacks.unscanned.has(run) ? undefined : vetting.callbacks);
    return {
      log,
      now: new StateView(layout, log, example.now, NOW, run.kind === 'do'),
      before: run.kind === 'everyStep' ? new StateView(layout, log, example.before, BEFORE, false) : undefined,
    };
  }
  const views = newViews();
  const { log } = views;
  try {
    if (!vetting.obstacle && !fallbacks.unviewed.has(run)) {
      const outcome = calling(
        subject,
        vetting,
        () => (quantifies ? quantifying(log, () => runOnViews(subject, views)) : runOnViews(subject, views)),
        () => callOn(subject, newViews()),
      );
      log.settle();
      if (!log.unfaithful) return { log, outcome, slowed: log.slowed };
    }
  } catch (thrown) {
    if (thrown instanceof Restart) throw thrown;
  }
  if (log.scanFailed) {
    // If a callback threw, it may have been on a member that `some` or `find` would never have reached.
    fallbacks[quantifies ? 'unquantified' : 'unscanned'].add(run);
    throw new Restart();
  }
  const fields = layout.root.kind === 'record' && vetting.obstacle ? vetting.fields() : undefined;
  const isReached = ({ path }: Cell): boolean => !fields || path.length === 0 || fields.has(path[0]);
  for (const view of [views.now, views.before]) view?.readAll(layout.cells.filter(isReached));
  const outcome = runPlainly(subject, inputsOf(subject, example, layout), layout);
  if (outcome.kind === 'throws') return { log, outcome };
  if (outcome.kind === 'writes') outcome.writes.keepOnly(isReached);
  const what = fields
    ? `all of ${[...fields].map((field) => quote(field as string)).join(', ') || 'its bindings'}`
    : 'the whole state';
  const why = vetting.obstacle ?? 'it does something that only a real value can do';
  return { log, outcome, slowed: `it counts as reading ${what}, since ${why}` };
}
