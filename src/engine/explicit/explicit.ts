import { ASSERTION } from '../../spec/semantics/assertions.js';
import { noStateInBounds } from '../../spec/semantics/faults.js';
import { sizeOf } from '../formats/ranges.js';
import { type Limits, untilStopped } from '../limits/limits.js';
import type { Work } from '../limits/work.js';
import { widestFields } from '../packing/widest.js';
import { StateStore } from '../store/state-store.js';
import type { Findings, SearchOptions, Strategy } from '../strategy/strategy.js';
import { Scheduler } from '../threads/scheduler.js';
import { BreadthFirst, type Ending, type LevelSearch } from './breadth-first.js';
import { judgeLiveness } from './linking.js';
import { findSoonerWitnesses, requireSymmetricChecks } from './symmetric-checks.js';
import { requireTrace, traceGoals } from './tracer.js';

/** After a limit, what is left to do gets this long, and this share of the time so far. */
const GRACE_SECONDS = 1;
const GRACE_SHARE = 0.1;
const graceAfter = ({ seconds }: Limits): number => GRACE_SECONDS + GRACE_SHARE * seconds;

/** The explicit strategy, with some other work before each level. */
export function explicitWith(beforeLevel?: (search: LevelSearch) => Work | undefined): Strategy {
  return async (model, options) => {
    const { limits, maxThreads } = options;
    const store = new StateStore(limits, model.tuning.compression);
    const scheduler = new Scheduler(model, store, limits, maxThreads);
    try {
      const bfs = new BreadthFirst(model, store, scheduler, limits, options);
      bfs.beforeLevel = beforeLevel;
      return await settle(bfs, options, (findings) => judgeLiveness(findings.live, bfs));
    } finally {
      await scheduler.close();
    }
  };
}

/** The explicit strategy: it stores each state, and expands them breadth-first. */
export const explicit = explicitWith();

/** Runs a search to its end, with its traces and proofs. `judgeLive` fills in `live`, if the search gets that far. */
export async function settle(
  bfs: LevelSearch,
  options: SearchOptions,
  judgeLive: (findings: Findings) => Promise<void>,
): Promise<Findings> {
  const { model, store, scheduler, limits } = bfs;
  const depthReached = (): number =>
    Math.max(
      0,
      bfs.levels.findLastIndex((level) => level.length > 0),
    );
  let phase: 'search' | 'trace' | 'liveness' = 'search';
  scheduler.onPause = () => options.onProgress({ states: store.size, depth: depthReached(), phase });

  let ending: Ending | undefined;
  const limit = await untilStopped(async () => (ending = await limits.run(bfs.run())));
  const findings: Findings = {
    complete: ending === 'complete',
    stopped: ending === 'depth' ? 'depth' : limit,
    safeDepth: undefined,
    states: bfs.levels.reduce((sum, level) => sum + sizeOf(level), 0),
    depth: depthReached(),
    levels: bfs.levels.slice(0, depthReached() + 1).map(sizeOf),
    fired: bfs.fired,
    moved: bfs.moved,
    cut: bfs.cut.slice(model.definition.properties.length),
    traces: new Map(),
    naming: new Set([...(bfs.auditor.symmetry?.naming ?? [])].map((check) => model.checks[check]!)),
    live: new Map(),
    widest: widestFields(model.layout),
    threads: scheduler.threads,
    words: model.layout.words,
  };
  options.profile.enter((phase = 'trace'));
  const untraced = await untilStopped(() => addTraces(findings, bfs, limit !== undefined));
  findings.stopped ??= untraced;
  if (untraced) findings.complete = false;
  const isViolated = [...findings.traces.keys()].some(({ kind }) => kind !== 'sometimes');
  if (!untraced && ending !== 'answered' && (options.continues || !isViolated)) {
    options.profile.enter('audit');
    phase = 'search';
    await findSafeDepth(findings, bfs, limit !== undefined);
  }
  options.profile.enter((phase = 'liveness'));
  // A step that fails an assertion leads nowhere, so the behaviours through it are not known.
  if (findings.complete && model.definition.liveness.length > 0 && !findings.traces.has(ASSERTION))
    findings.stopped = await untilStopped(() => judgeLive(findings));
  return findings;
}

/** Settles how far the properties that have no counterexample are known to hold. */
async function findSafeDepth(findings: Findings, bfs: LevelSearch, isMidLevel: boolean): Promise<void> {
  const { model, limits } = bfs;
  let safeLevels = isMidLevel ? bfs.depth : bfs.levels.length;
  if (model.definition.groups.length > 0 && safeLevels > 0) {
    const searched = safeLevels;
    safeLevels = 0;
    const work = requireSymmetricChecks(bfs, searched, findings.traces, (covered) => (safeLevels = covered));
    const stopped = await untilStopped(() =>
      isMidLevel ? limits.lifted(graceAfter(limits), () => limits.run(work)) : limits.run(work),
    );
    if (stopped && !isMidLevel) Object.assign(findings, { stopped, complete: false });
  }
  if (findings.stopped && safeLevels > 0) findings.safeDepth = safeLevels - 1;
}

async function addTraces(findings: Findings, bfs: LevelSearch, isMidLevel: boolean): Promise<void> {
  const { model, limits } = bfs;
  const { checks } = model;
  const within = bfs.depth + Number(isMidLevel);
  const faults = bfs.goals.reported(within);
  const witnesses = bfs.goals.witnesses(within).filter((goal) => !findings.naming.has(checks[goal.check]!));
  const goals = faults[0]?.thrown ? faults : [...faults, ...witnesses];
  const seconds = isMidLevel && faults.length === 0 ? graceAfter(limits) : Infinity;
  const followed = await limits.lifted(seconds, () => traceGoals(goals, bfs));
  for (const [at, each] of followed.entries()) {
    const goal = goals[at]!;
    const check = checks[goal.check] ?? ASSERTION;
    if (!each.reached && witnesses.includes(goal) && model.definition.groups.length > 0) findings.naming.add(check);
    else
      findings.traces.set(
        check,
        limits.watch(() => requireTrace(model, goal, each)),
      );
  }
  if (model.definition.groups.length > 0 && !isMidLevel)
    await limits.run(findSoonerWitnesses(bfs, findings.traces, findings.naming));
  if (findings.complete && findings.states === 0)
    throw noStateInBounds(model.definition.bounds.find((_, at) => findings.cut[at]! > 0)!);
}
