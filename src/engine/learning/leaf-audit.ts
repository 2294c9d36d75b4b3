import type { Check, Clause } from '../../spec/definition.js';
import { impure } from '../../spec/semantics/blame.js';
import { culpritOf, functionOf, type Subject } from '../../spec/semantics/calling.js';
import { isDetached, nextClause, type Point } from '../../spec/semantics/clauses.js';
import { keyOf } from '../../values/key.js';
import { isObject } from '../../values/kinds.js';
import type { Example } from '../formats/batch.js';
import type { Packed } from '../formats/packed.js';
import type { Layout } from '../packing/layout.js';
import { type Fallbacks, Restart } from '../packing/restart.js';
import type { Writes } from '../packing/writes.js';
import { Coverage } from './coverage.js';
import { callPlainly, inputsOf, type LoggedRun, type Outcome, runLogged, runPlainly } from './logged-run.js';

/** A plain run costs ten times a learning one. So for each function, its first leaves are audited, the novel ones, and a sample. */
const FIRST_LEAVES = 4;
const SAMPLE_EVERY = 256;
/** A function that counts its calls may agree with itself now and then, so its first leaf is run again this often. */
const FIRST_REPEATS = 3;

interface History {
  leaves: number;
  coverage: Coverage;
  scanned: boolean;
}

/** Compares what is about to be learned with the plain semantics. */
export class LeafAudit {
  /** States in which some function did something new. The symmetry audit takes them from here. */
  readonly novelties: Packed[] = [];
  readonly #histories = new Map<Check | Clause, History>();

  constructor(
    private readonly layout: Layout,
    private readonly fallbacks: Fallbacks,
    private readonly pulse: () => void,
  ) {}

  /** Sees each run before it is added to a tree. */
  review(subject: Subject, example: Example, logged: LoggedRun): void {
    const run = functionOf(subject);
    if (run.kind === 'constants') return;
    const history = this.#historyOf(run);
    history.scanned ||= logged.log.scanned || logged.log.quantified;
    const novel = history.coverage.isNewForm(logged);
    if (this.layout.group.ids.length > 0 && (history.coverage.hasNewValue(logged) || novel))
      this.novelties.push(example.before);
    if (novel || history.leaves < FIRST_LEAVES || history.leaves % SAMPLE_EVERY === 0) {
      const inputs = inputsOf(subject, example, this.layout);
      for (let runs = history.leaves === 0 ? FIRST_REPEATS : 1; runs > 0; runs--)
        this.#compare(subject, example, inputs, logged);
    }
    if (history.leaves++ % 16 === 0) this.pulse();
  }

  /** Sees what each effect on the plain path wrote. */
  reviewPlain(point: Point, writes: Writes, state: () => Packed): void {
    if (!this.#historyOf(nextClause(point)).coverage.writesNewFields(writes)) return;
    const now = state();
    if (this.layout.group.ids.length > 0) this.novelties.push(now);
    const again = runPlainly(point, inputsOf(point, { now, before: now }, this.layout), this.layout);
    if (digest(again, now) !== digest({ kind: 'writes', writes }, now)) throw impure(culpritOf(point));
  }

  #historyOf(run: Check | Clause): History {
    let history = this.#histories.get(run);
    if (!history)
      this.#histories.set(run, (history = { leaves: 0, coverage: new Coverage(this.layout), scanned: false }));
    return history;
  }

  /** Is told that a run contradicts the tree. */
  contradicted(subject: Subject): never {
    this.distrustScans([functionOf(subject)]);
    throw impure(culpritOf(subject));
  }

  /** If any of these functions has been learned member by member, restarts the search without doing so. */
  distrustScans(functions: readonly (Check | Clause)[]): void {
    const scanned = functions.filter((run) => this.#histories.get(run)?.scanned);
    for (const run of scanned) this.fallbacks.unscanned.add(run);
    if (scanned.length > 0) throw new Restart();
  }

  #compare(subject: Subject, example: Example, inputs: readonly unknown[], logged: LoggedRun): void {
    const plainly = (): string => digest(runPlainly(subject, inputs, this.layout), example.now);
    const plain = plainly();
    const learned = digest(logged.outcome, example.now);
    if (plain === learned) return;
    const onViews = (): string => digest(runLogged(subject, example, this.layout, this.fallbacks).outcome, example.now);
    if (!staysAt(plain, plainly) || !staysAt(learned, onViews)) throw impure(culpritOf(subject));
    // The plain semantics refuses a few things that the views allow.
    if (plain === 'throws') callPlainly(subject, inputs);
    this.distrustScans([functionOf(subject)]);
    if (this.fallbacks.unviewed.has(functionOf(subject))) throw impure(culpritOf(subject));
    this.fallbacks.unviewed.add(functionOf(subject));
    throw new Restart();
  }
}

function staysAt(expected: string, run: () => string): boolean {
  return Array.from({ length: FIRST_REPEATS }).every(() => run() === expected);
}

/** Equal for two outcomes that mean the same in `state`. */
function digest(outcome: Outcome, state: Packed): string {
  switch (outcome.kind) {
    case 'throws':
      return outcome.kind;
    case 'answer':
      return String(outcome.yes);
    case 'writes':
      return outcome.writes
        .applyTo(state)
        .join()
        .replace(/(,0)+$/, '');
    case 'choices':
      return keyOf(
        outcome.values.map((value) =>
          !isDetached(value) ? null : isObject(value) ? value : `${typeof value} ${String(value)}`,
        ),
      );
  }
}
