import { blame, type Culprit, checkCulprit, clauseCulprit, impure } from '../../semantics/blame.js';
import { isDetached, nextClause } from '../../semantics/clauses.js';
import { applyEffect, outcomesAt, runCheck } from '../../semantics/plain.js';
import type { Check, Clause } from '../../spec/definition.js';
import { equal } from '../../values/compare.js';
import { clone } from '../../values/copy.js';
import { ReadOnlyError } from '../../values/freeze.js';
import { keyOf } from '../../values/key.js';
import { isObject } from '../../values/kinds.js';
import { combine } from '../ints.js';
import type { Supervisor } from '../learning/learner.js';
import {
  functionOf,
  inputsOf,
  type Outcome,
  runPlainly,
  runTrial,
  type Subject,
  type Trial,
} from '../learning/trial.js';
import type { Layout } from '../packing/layout.js';
import type { Packed } from '../packing/packed.js';
import { type Cautions, Restart } from '../restart.js';
import type { Lesson } from '../stepping/tree-stepper.js';
import { BIT } from '../trees/nodes.js';

/** A plain run costs ten times a learning one. So for each function, its first leaves are audited, then a sample. */
const FIRST_LEAVES = 24;
const SAMPLE_EVERY = 256;
/** And the first leaf of each new form, up to this many: a form is the fields read and the kind of outcome. */
const MAX_FORMS = 48;
/** A coin toss agrees with itself half the time, so a function's first leaf is run again this often. */
const FIRST_REPEATS = 12;

export class EngineFault extends Error {}

interface History {
  leaves: number;
  forms: Set<number>;
  scanned: boolean;
}

export function culpritOf(subject: Subject): Culprit {
  return 'test' in subject ? checkCulprit(subject) : clauseCulprit(subject.action, nextClause(subject), {});
}

/** Compares what is about to be learned with the plain semantics. */
export class LeafAudit implements Supervisor {
  /** States in which some function did something new. The other audits take them from here. */
  readonly novelties: Packed[] = [];
  readonly #histories = new Map<Check | Clause, History>();
  readonly #familyNumbers: number[];

  constructor(
    private readonly layout: Layout,
    private readonly cautions: Cautions,
    private readonly pulse: () => void,
  ) {
    this.#familyNumbers = layout.cells.map((cell) => layout.families.get(cell.family)![0]!.id);
  }

  review(subject: Subject, lesson: Lesson, trial: Trial): void {
    const run = functionOf(subject);
    if (run.kind === 'constants') return;
    let history = this.#histories.get(run);
    if (!history) this.#histories.set(run, (history = { leaves: 0, forms: new Set(), scanned: false }));
    history.scanned ||= trial.log.scanned;
    const { forms } = history;
    const known = forms.size;
    const novel = known < MAX_FORMS && forms.add(this.#formOf(trial)).size > known;
    if (novel) this.novelties.push(lesson.before);
    if (novel || history.leaves < FIRST_LEAVES || history.leaves % SAMPLE_EVERY === 0) {
      const inputs = inputsOf(subject, lesson, this.layout);
      for (let runs = history.leaves === 0 ? FIRST_REPEATS : 1; runs > 0; runs--)
        this.#compare(subject, lesson, inputs, trial);
      if (novel && run.kind !== 'do') this.#refuseWrites(subject, inputs, trial);
    }
    if (history.leaves++ % 16 === 0) this.pulse();
  }

  contradicted(subject: Subject): never {
    this.distrustScans([functionOf(subject)]);
    throw impure(culpritOf(subject));
  }

  /** If any of these functions has been learned member by member, restarts the search without doing so. */
  distrustScans(functions: readonly (Check | Clause)[]): void {
    const scanned = functions.filter((run) => this.#histories.get(run)?.scanned);
    for (const run of scanned) this.cautions.unscanned.add(run);
    if (scanned.length > 0) throw new Restart();
  }

  #formOf({ log, outcome }: Trial): number {
    const families = new Set<number>();
    for (const read of log.reads) {
      const cell = read.op === BIT ? this.layout.cellAt[read.source >> 1]!.id : read.source >> 1;
      // A scan's callback is also compared at each new size of its set.
      families.add(combine(this.#familyNumbers[cell]!, 'members' in read && !read.all ? read.members.length + 1 : 0));
    }
    if (outcome.kind === 'writes')
      for (const [cell] of outcome.writes.cells) families.add(~this.#familyNumbers[cell.id]!);
    let form =
      outcome.kind === 'answer'
        ? Number(outcome.yes)
        : outcome.kind === 'choices'
          ? Math.min(outcome.values.length, 2)
          : outcome.kind.length;
    for (const family of families) form = (form + combine(family, 0)) | 0;
    return form;
  }

  #compare(subject: Subject, lesson: Lesson, inputs: readonly unknown[], trial: Trial): void {
    const plainly = (): string => digest(runPlainly(subject, inputs, this.layout), lesson.now);
    const plain = plainly();
    const learned = digest(trial.outcome, lesson.now);
    if (plain === learned) return;
    for (let runs = 0; runs < FIRST_REPEATS; runs++) {
      const again = digest(runTrial(subject, lesson, this.layout, this.cautions).outcome, lesson.now);
      if (plainly() !== plain || again !== learned) throw impure(culpritOf(subject));
    }
    // immer refuses a few things that the views allow.
    if (plain === 'throws') rerun(subject, inputs);
    this.distrustScans([functionOf(subject)]);
    throw new EngineFault(
      `${culpritOf(subject).label} gave one result to the engine and another to the plain semantics`,
    );
  }

  /** Outside strict mode a write to a frozen object is ignored without a word. It shows on a copy that is not frozen. */
  #refuseWrites(subject: Subject, inputs: readonly unknown[], { outcome }: Trial): void {
    if (outcome.kind === 'throws') return;
    const copies = inputs.map((state) => clone(state));
    runPlainly(subject, copies, this.layout);
    if (!equal(copies, inputs)) throw blame(culpritOf(subject), new ReadOnlyError());
  }
}

function rerun(subject: Subject, [state, after]: readonly unknown[]): void {
  if ('test' in subject) runCheck(subject, state, after);
  else if (nextClause(subject).kind === 'do') applyEffect(subject, state);
  else outcomesAt(subject, state);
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
