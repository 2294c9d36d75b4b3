import { bitCount } from '../../values/bit-count.js';
import { type Batch, type Example, judgesSteps, type Plan, type Stepper } from '../formats/batch.js';
import { AHEAD, actionThrew, findingOf, THROWN } from '../formats/findings.js';
import { lowestBit } from '../formats/ints.js';
import { ACTION, BEFORE, FIRST_ROOT, LABEL, NOW, PATCH, STEP, STEP_WORDS, type TreeTables } from '../formats/nodes.js';
import type { CellTables } from '../formats/packed.js';
import { allRows, originOf, parentRowOf, ROWS } from '../formats/rows.js';
import type { Tuning } from '../formats/tuning.js';
import { Circuit } from '../trees/circuit.js';
import { transpose } from '../trees/transpose.js';
import { Walker } from '../trees/walker.js';
import { changes, emitter } from './emit.js';

/** Learns what a walker missed. It is told while the walker's planes still hold those states. */
export type MissHandler = (walker: Walker, example: (row: number) => Example) => void;

/** Stands in for the trees of some checks and actions. */
export interface Bypass {
  /** By part, and so by check. */
  readonly isPlain: readonly boolean[];
  makesChoices(action: number): boolean;
  /** Where those choices lead to effects that have trees: pairs of (root, rows). */
  readonly effects: readonly number[];
  /** What the other effects gave in the batch's states, and the rows that they change. */
  readonly steps: Batch;
  readonly moving: number;
  /** The rows in which a check is true: of the batch's states, or of its successors from `first` on. */
  ask(check: number, rows: number, batch: Batch, first: number | undefined): number;
  /** The rows in which that threw. */
  readonly failed: number;
}

type Root = Plan['checks'][number] | 'action';

const NONE_ASLEEP = new Int32Array(32 * STEP_WORDS);

/** Expands states by the learned trees. Without `onMiss` and `bypass` it runs no user code, so any thread can do it. */
export class TreeStepper implements Stepper {
  onMiss: MissHandler | undefined;
  bypass: Bypass | undefined;
  private readonly walker = new Walker();
  private readonly onStates: Circuit;
  private readonly onSteps: Circuit;
  private stopsAtEffects = false;
  /** The firings from here on follow choices whose reads are not known, so they commute with nothing. */
  private firstUnnumbered = 0;
  private plan!: Plan;
  private trees!: TreeTables;
  private readonly asleep = new Int32Array(32 * STEP_WORDS);
  private readonly squares = Array.from({ length: STEP_WORDS }, (_, word) =>
    this.asleep.subarray(32 * word, 32 * word + 32),
  );
  private parents: Int32Array = new Int32Array(0);

  constructor({ circuits }: Tuning) {
    const circuitFor = (...kinds: Root[]): Circuit =>
      new Circuit(this.walker, circuits, () => rootsOf(this.plan, kinds));
    this.onStates = circuitFor('action', 'always', 'sometimes', 'observed');
    this.onSteps = circuitFor('bound', 'everyStep');
  }

  use(cells: CellTables, trees: TreeTables): void {
    this.trees = trees;
    this.walker.use(cells, trees);
    this.onStates.use(cells, trees);
    this.onSteps.use(cells, trees);
    if (this.parents.length < ROWS * cells.words) this.parents = new Int32Array(ROWS * cells.words);
  }

  step(batch: Batch): void {
    if (this.walk(batch)) this.takeSteps(batch);
  }

  /** Where walks stop short of effects: judges the states, and sets `stops` to pairs of (label, the effect's root). */
  list(batch: Batch, stops: number[]): void {
    this.stopsAtEffects = true;
    if (!this.walk(batch)) return;
    const { firings, firingEnd } = this.walker;
    stops.length = firingEnd;
    for (let at = 0; at < firingEnd; at += 2) {
      stops[at] = this.trees.code[firings[at]! + LABEL]!;
      stops[at + 1] = this.trees.code[firings[at]! + STEP]!;
    }
  }

  /** Takes the step of one effect alone, and judges it. */
  take(batch: Batch, effect: number): void {
    if (this.walk(batch, effect)) this.takeSteps(batch);
  }

  /** Returns false if it had to learn, and must be called again. */
  private walk(batch: Batch, effect?: number): boolean {
    const { walker } = this;
    this.plan = batch.plan;
    batch.clearResults();
    walker.reset();
    walker.planes.load(NOW, batch.states, 0, batch.size, batch.words);
    if (effect === undefined) this.walkStates(batch);
    else if (walker.run(effect, batch.rows) === 0) batch.found[actionThrew(batch.plan.checks.length)] = walker.failed;
    batch.deferred = walker.missed;
    if (batch.deferred === 0 || !this.onMiss) return true;
    this.onMiss(walker, (row) => ({ now: batch.state(row), before: batch.state(row) }));
    batch.deferred = batch.rows;
    return false;
  }

  private takeSteps(batch: Batch): void {
    this.emit(batch);
    if (this.bypass) addSteps(batch, this.bypass.steps);
    if (batch.plan.checks.some(judgesSteps)) this.judgeSteps(batch);
  }

  /** Runs a check, and returns the rows in which it gives `answer`. The walker's `failed` has those that throw. */
  private ask(batch: Batch, first: number | undefined, check: number, rows: number, answer: boolean): number {
    const { walker, bypass } = this;
    walker.failed = 0;
    if (rows === 0) return 0;
    let yes = 0;
    if (!bypass?.isPlain[check])
      yes = (first === undefined ? this.onStates : this.onSteps).run(FIRST_ROOT + check, rows);
    // After a miss the batch is stepped again.
    else if (batch.deferred === 0 && walker.missed === 0) {
      yes = bypass.ask(check, rows, batch, first);
      walker.failed = bypass.failed;
    }
    return answer ? yes : rows & ~(yes | walker.failed | walker.missed);
  }

  private walkStates(batch: Batch): void {
    const { plan, found, truths, rows, size } = batch;
    const { walker, onStates, bypass } = this;
    const { checks } = plan;
    onStates.load(size);
    for (let action = 0; action < plan.actionCount; action++)
      if (!bypass?.makesChoices(action)) onStates.run(FIRST_ROOT + checks.length + action, rows);
    this.firstUnnumbered = walker.firingEnd;
    if (bypass) {
      // What a check reads on the plain path is not known, so no step is known to be invisible to it.
      if (checks.some((kind, check) => judgesSteps(kind) && bypass.isPlain[check])) this.firstUnnumbered = 0;
      for (let at = 0; at < bypass.effects.length; at += 2) walker.run(bypass.effects[at]!, bypass.effects[at + 1]!);
      walker.failed |= bypass.steps.found[actionThrew(checks.length)]!;
    }
    const stuck = checks.includes('noDeadlock') ? this.stuckRows(batch) & ~(walker.failed | walker.missed) : 0;
    found[actionThrew(checks.length)] = walker.failed;
    for (let check = 0; check < checks.length; check++) {
      const kind = checks[check];
      if (kind === 'off' || judgesSteps(kind!)) continue;
      if (kind === 'observed') truths[check] = this.ask(batch, undefined, check, rows, true);
      else
        found[findingOf(check)] = this.ask(
          batch,
          undefined,
          check,
          kind === 'noDeadlock' ? stuck : rows,
          kind === 'sometimes',
        );
      found[findingOf(check, THROWN)] = walker.failed;
    }
  }

  /** The rows that no step changes. The first step that is tried mostly does, so this is soon done. */
  private stuckRows({ states, words, rows }: Batch): number {
    const { walker } = this;
    const { code, patches } = this.trees;
    const { firingEnd } = walker;
    let stuck = rows & ~(this.bypass?.moving ?? 0);
    for (let at = 0; at < firingEnd && stuck !== 0; at += 2) {
      let node = walker.firings[at]!;
      let rest = walker.firings[at + 1]! & stuck;
      if (this.stopsAtEffects && rest !== 0) {
        // Such a batch has one state, so the effect fires one step at most.
        rest = walker.run(code[node + STEP]!, rest);
        node = walker.firings[firingEnd]!;
        walker.firingEnd = firingEnd;
      }
      for (; rest !== 0; rest &= rest - 1) {
        const row = lowestBit(rest);
        if (changes(patches, code[node + PATCH]!, states, row, words)) stuck &= ~(1 << row);
      }
    }
    return stuck;
  }

  private emit(batch: Batch): void {
    const { firings, firingEnd } = this.walker;
    const { code, patches } = this.trees;
    const { states, words, fired, moved } = batch;
    const emit = emitter(words);
    const ready = ~batch.deferred;
    const asleep = this.sleepers(batch);
    let count = 0;
    for (let at = 0; at < firingEnd; at += 2) {
      if (count + ROWS > batch.origins.length || (count + ROWS) * words > batch.successors.length)
        batch.makeRoom(count + ROWS);
      const action = code[firings[at]! + ACTION]!;
      const patch = code[firings[at]! + PATCH]! * words * 2;
      const rows = firings[at + 1]! & ready;
      fired[action]! += bitCount(rows);
      const step = at < this.firstUnnumbered ? code[firings[at]! + STEP]! : 0;
      const awake = rows & ~asleep[step]!;
      const origin = originOf(batch.arrivals ? step : code[firings[at]! + LABEL]!, 0);
      if (awake === 0) continue;
      const end = emit(states, awake, patches, patch, batch.successors, batch.origins, origin, count);
      moved[action]! |= end - count;
      count = end;
    }
    batch.count = count;
  }

  /** By step: the rows in which it need not be taken. */
  private sleepers({ arrivals, size }: Batch): Int32Array {
    const { asleep } = this;
    const { sleepers } = this.trees;
    if (!arrivals || !sleepers) return NONE_ASLEEP;
    const { table } = sleepers;
    for (let word = 0; word < sleepers.words; word++) {
      const square = this.squares[word]!;
      for (let row = 0; row < size; row++) square[row] = table[arrivals[row]! * STEP_WORDS + word]!;
      transpose(square);
    }
    return asleep;
  }

  /** Runs `everyStep` and the bounds on each step, and drops the successors that are out of bounds. */
  private judgeSteps(batch: Batch): void {
    const { walker } = this;
    const { successors, origins, words } = batch;
    const readsBefore = batch.plan.checks.includes('everyStep');
    let kept = 0;
    for (let first = 0; first < batch.count; first += ROWS) {
      const size = Math.min(ROWS, batch.count - first);
      walker.reset();
      walker.planes.load(NOW, successors, first * words, size, words);
      if (readsBefore) this.loadParents(batch, first, size);
      this.onSteps.load(size);
      const outside = this.judgeRows(batch, first, allRows(size));
      if (walker.missed !== 0) {
        batch.deferred = batch.rows;
        if (!this.onMiss) return;
        this.onMiss(walker, (row) => ({
          now: batch.successor(first + row),
          before: batch.state(parentRowOf(origins[first + row]!)),
        }));
      }
      if (outside === 0 && kept === first) {
        kept += size;
        continue;
      }
      for (let rest = batch.arrivals ? 0 : outside; rest !== 0; rest &= rest - 1)
        batch.leaving.push(origins[first + lowestBit(rest)]!);
      for (let rest = allRows(size) & ~outside; rest !== 0; rest &= rest - 1) {
        const from = first + lowestBit(rest);
        for (let word = 0; word < words; word++) successors[kept * words + word] = successors[from * words + word]!;
        origins[kept++] = origins[from]!;
      }
    }
    batch.count = kept;
  }

  private loadParents({ states, origins, words }: Batch, first: number, size: number): void {
    for (let row = 0; row < size; row++) {
      const parent = parentRowOf(origins[first + row]!) * words;
      for (let word = 0; word < words; word++) this.parents[row * words + word] = states[parent + word]!;
    }
    this.walker.planes.load(BEFORE, this.parents, 0, size, words);
  }

  /** Returns the rows that are out of bounds. No level will hold those, so their invariants are checked here. */
  private judgeRows(batch: Batch, first: number, rows: number): number {
    const { checks } = batch.plan;
    let outside = 0;
    // The bounds are last among the checks.
    for (let check = checks.length - 1; check >= 0; check--) {
      const kind = checks[check]!;
      if (kind === 'off' || kind === 'noDeadlock' || kind === 'observed') continue;
      const hit = this.ask(batch, first, check, judgesSteps(kind) ? rows : outside, kind === 'sometimes');
      const { failed } = this.walker;
      if (kind === 'bound') {
        batch.cut[check]! += bitCount(hit);
        outside |= hit | failed;
      } else if (hit !== 0) batch.found[findingOf(check, AHEAD)]! |= parentRows(batch.origins, first, hit);
      if (failed !== 0) batch.found[findingOf(check, THROWN | AHEAD)]! |= parentRows(batch.origins, first, failed);
    }
    return outside;
  }
}

function addSteps(batch: Batch, steps: Batch): void {
  batch.addSuccessorsOf(steps);
  for (let action = 0; action < batch.fired.length; action++) {
    batch.fired[action]! += steps.fired[action]!;
    batch.moved[action]! |= steps.moved[action]!;
  }
}

function rootsOf({ checks, actionCount }: Plan, kinds: readonly Root[]): number[] {
  const all = [...checks, ...new Array<'action'>(actionCount).fill('action')];
  return all.flatMap((kind, at) => (kinds.includes(kind) ? FIRST_ROOT + at : []));
}

function parentRows(origins: Int32Array, first: number, rows: number): number {
  let parents = 0;
  for (let rest = rows; rest !== 0; rest &= rest - 1) parents |= 1 << parentRowOf(origins[first + lowestBit(rest)]!);
  return parents;
}
