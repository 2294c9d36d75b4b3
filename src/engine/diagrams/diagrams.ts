import { setImmediate } from 'node:timers/promises';
import type { Definition } from '../../spec/definition.js';
import { SpecError } from '../../spec/errors.js';
import { noStateInBounds } from '../../spec/semantics/faults.js';
import type { Ending } from '../explicit/breadth-first.js';
import { ROWS } from '../formats/rows.js';
import { LearnedModel } from '../learning/learned-model.js';
import { now } from '../limits/clock.js';
import { type StopReason, untilStopped } from '../limits/limits.js';
import { type Work, wait } from '../limits/work.js';
import { Fallbacks, Restart } from '../packing/restart.js';
import { widestFields } from '../packing/widest.js';
import { type DiagramStats, whyNotDiagrams } from '../strategy/engines.js';
import type { Findings, SearchOptions, Strategy } from '../strategy/strategy.js';
import { Effort, type Steps } from './effort.js';
import { SetSearch } from './set-search.js';
import { auditSymmetry, requireProvedChecks } from './symmetry.js';
import { movers, type Tally, tally } from './tally.js';
import { TooWide } from './workspace.js';

const PAUSE_MS = 25;
/** A tree that tests the items of an array one after another is far larger as a tree than as a diagram. */
const QUANTIFY_AFTER = 16;
/** In nodes. Nothing can stop the counting that follows a limit, so it has to be brief. */
const MOST_COUNTED_AFTER_STOP = 2 ** 21;

/** A search by diagrams that can be run a little at a time. It learns a model of its own, with no symmetry. */
export class DiagramSearch {
  readonly effort: Effort;
  /** Set once it has ended. */
  findings: Findings | undefined;
  #search: SetSearch | undefined;
  readonly #steps: Steps<Findings>;
  #seconds = 0;

  constructor(
    private readonly definition: Definition,
    private readonly options: SearchOptions,
  ) {
    this.effort = new Effort(options.limits);
    this.#steps = this.#run();
  }

  get bytes(): number {
    const search = this.#search;
    return this.effort.table.bytes + (search?.model.learner.bytes ?? 0) + (search?.pass?.reachable.bytes ?? 0);
  }

  /** The states that it has found. */
  get size(): number {
    return this.#search?.size ?? 0;
  }

  /** Whether a violation, an error or a limit on depth is known to end the search. */
  get endsEarly(): boolean {
    return this.#search?.byLevels ?? false;
  }

  /** How deep the search by levels has got. */
  get depth(): number {
    return this.#search?.pass?.levels.judged ?? 0;
  }

  statsFor(outcome: DiagramStats['outcome']): DiagramStats {
    const { mostNodes, table, spent } = this.effort;
    const [nodes, operations] = [Math.max(mostNodes, table.size), Math.round(spent)];
    return { outcome, states: this.size, nodes, operations, seconds: this.#seconds };
  }

  /** Goes on until it ends, or `mayGoOn` is false. */
  *advance(mayGoOn: (search: this) => boolean, onPause: () => void): Work {
    for (let pausedAt = now(); !this.findings && mayGoOn(this); ) {
      if (now() > pausedAt + PAUSE_MS) {
        yield* wait(setImmediate());
        pausedAt = now();
        onPause();
      }
      this.options.limits.check();
      const started = now();
      const step = this.#steps.next();
      this.#seconds += (now() - started) / 1000;
      if (step.done) this.findings = { ...step.value, diagrams: this.statsFor('used') };
    }
  }

  /** What is known once a limit has ended the search. */
  stoppedBy(reason: StopReason): Findings {
    this.effort.heedsLimits = false;
    const steps = this.#findings(reason);
    for (let step = steps.next(); ; step = steps.next())
      if (step.done) return { ...step.value, diagrams: this.statsFor('used') };
  }

  *#run(): Steps<Findings> {
    const { limits, profile, tuning: given } = this.options;
    const tuning = {
      ...given,
      quantifyAfter: Math.min(given.quantifyAfter, QUANTIFY_AFTER),
      // Too few states are walked for a circuit to pay.
      circuits: { ...given.circuits, leastRows: ROWS + 1 },
    };
    for (const fallbacks = new Fallbacks(); ; profile.restarts++) {
      try {
        const model = new LearnedModel({ ...this.definition, groups: [] }, false, fallbacks, limits, profile, tuning);
        this.#search = new SetSearch(model, this.effort, this.options);
        // Most proofs that fail do so at once. Others fail on a value that only the search finds.
        requireProvedChecks(this.definition, model);
        const ending = yield* this.#search.run();
        requireProvedChecks(this.definition, model);
        return yield* this.#findings(ending);
      } catch (error) {
        // The spec's own overflows are reported as its errors, so this one is from a path of a tree that is as long as a state.
        if (error instanceof RangeError && /call stack/.test(error.message)) throw new TooWide();
        if (!(error instanceof Restart)) throw error;
      }
    }
  }

  *#findings(ending: Ending | StopReason): Steps<Findings> {
    const { actions, bounds } = this.definition;
    const search = this.#search;
    const { workspace, levels } = search?.pass ?? {};
    const complete = ending === 'complete';
    const stopped = complete || ending === 'answered' ? undefined : ending;
    const isCutShort = stopped !== undefined && stopped !== 'depth';
    const exact: Tally =
      workspace && !(isCutShort && workspace.table.size > MOST_COUNTED_AFTER_STOP)
        ? yield* tally(workspace, ...search!.counted)
        : { states: 0n, fired: actions.map(() => 0n), cut: bounds.map(() => 0n) };
    if (complete && exact.states === 0n) throw noStateInBounds(bounds.find((_, at) => exact.cut[at]! > 0)!);
    if (isCutShort) {
      // Saturation, and the walks, may have got further than the last whole set.
      const more = Math.min(this.size, Number.MAX_SAFE_INTEGER);
      if (more > exact.states) exact.states = BigInt(more);
      for (const action of search?.scout.fired ?? []) exact.fired[action] ||= 1n;
    }
    const sizes = search?.byLevels ? levels?.sizes.filter((size) => size > 0) : undefined;
    return {
      engine: 'diagrams',
      complete,
      stopped,
      safeDepth: stopped && levels?.judged ? levels.judged - 1 : undefined,
      states: Number(exact.states),
      depth: sizes ? Math.max(0, sizes.length - 1) : null,
      levels: sizes ?? null,
      fired: exact.fired.map(Number),
      cut: exact.cut.map(Number),
      exact,
      moved: complete ? yield* movers(workspace!, search!.counted[0]) : new Set(),
      traces: search?.traces ?? new Map(),
      naming: new Set(),
      live: new Map(),
      widest: search ? widestFields(search.model.layout) : [],
      threads: 1,
      words: search?.model.layout.words ?? 1,
    };
  }
}

/** The strategy that searches sets of states. */
export const diagrams: Strategy = async (model, options) => {
  const { definition } = model;
  const obstacle = whyNotDiagrams(definition, options);
  if (obstacle) throw new SpecError(`Diagrams cannot ${obstacle.task}. ${obstacle.advice}`, { site: obstacle.site });
  const isTested = definition.groups.length === 0 || (await auditSymmetry(model, options));
  const search = new DiagramSearch(isTested ? { ...definition, groups: [] } : definition, options);
  const work = search.advance(
    () => true,
    () => options.onProgress({ states: search.size, depth: search.depth, phase: 'search' }),
  );
  const stopped = await untilStopped(() => options.limits.run(work));
  return stopped ? search.stoppedBy(stopped) : search.findings!;
};
