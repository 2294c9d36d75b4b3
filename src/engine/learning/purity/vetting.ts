import { WRAPS } from '../../../values/value-bag.js';
import { isPerMember, sourceOf } from './callbacks.js';

const FIRST_LOOKS = 4;
/** In place of a count: it is looked at each time, or it has failed and is not looked at again. */
const ALIASED = -1;
const FAILED = -2;

/** By clause or check, then by a callback's source, then by its turn in a run: how often it has passed. */
const passes = new WeakMap<object, Map<string, number[]>>();

/**
 * Judges the callbacks of one run. Each run makes new closures, and looking up their helpers costs ten times the run.
 * So where a callback calls each helper by its own name, and has passed at that point before, a sample is looked at.
 */
export class Vetting {
  #turns: Map<string, number> | undefined;

  constructor(private readonly run: object) {}

  judge(given: unknown): 'per member' | 'whole set' | 'trust misplaced' {
    const callback = (given as { [WRAPS]?: unknown } | undefined)?.[WRAPS] ?? given;
    if (typeof callback !== 'function') return 'whole set';
    const source = sourceOf(callback);
    const turn = (this.#turns ??= new Map()).get(source) ?? 0;
    this.#turns.set(source, turn + 1);
    const counts = this.#countsFor(source);
    const passed = counts[turn] ?? 0;
    if (passed === FAILED) return 'whole set';
    let aliased = passed === ALIASED;
    const isDue = passed <= FIRST_LOOKS || (passed & (passed - 1)) === 0;
    const harmless = !isDue || isPerMember(callback, () => (aliased = true));
    if (!harmless && passed > FIRST_LOOKS) return 'trust misplaced';
    counts[turn] = !harmless ? FAILED : aliased ? ALIASED : passed + 1;
    return harmless ? 'per member' : 'whole set';
  }

  #countsFor(source: string): number[] {
    if (!passes.has(this.run)) passes.set(this.run, new Map());
    const bySource = passes.get(this.run)!;
    if (!bySource.has(source)) bySource.set(source, []);
    return bySource.get(source)!;
  }
}
