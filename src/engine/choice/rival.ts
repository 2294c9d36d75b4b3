import type { Definition } from '../../spec/definition.js';
import { DiagramSearch } from '../diagrams/diagrams.js';
import { UnprovedSymmetry } from '../diagrams/symmetry.js';
import { TooWide } from '../diagrams/workspace.js';
import type { LevelSearch } from '../explicit/breadth-first.js';
import { sizeOf } from '../formats/ranges.js';
import { Stop } from '../limits/limits.js';
import type { Work } from '../limits/work.js';
import type { DiagramStats } from '../strategy/engines.js';
import type { Findings, SearchOptions } from '../strategy/strategy.js';
import { budgetFor } from './budget.js';

/** Of the limit on memory. A table that is doubled takes three times as much for a moment. */
const MOST_MEMORY = 0.25;
/** With wider states, merely setting diagrams up takes more than their share of the memory. */
const MOST_BITS = 640;

/** A search by diagrams that runs on a budget, beside an explicit one. */
export class Rival {
  findings: Findings | undefined;
  /** The states that it has found, unless it has been dropped. */
  lead = 0;
  stats: DiagramStats;
  #search: DiagramSearch | undefined;
  readonly #levels: number[] = [];

  constructor(
    definition: Definition,
    private readonly options: SearchOptions,
  ) {
    this.#search = new DiagramSearch(definition, options);
    this.stats = this.#search.statsFor('ended first');
  }

  *takeTurn({ levels, depth, fired, model: { layout }, scheduler }: LevelSearch): Work {
    const search = this.#search;
    if (!search) return;
    if (layout.cellAt.length > MOST_BITS && search.size === 0) return this.#drop(search.statsFor('too wide'));
    const { limits } = this.options;
    while (this.#levels.length <= depth) this.#levels.push(sizeOf(levels[this.#levels.length]!));
    const budget = budgetFor({
      levels: this.#levels,
      steps: fired.reduce((sum, count) => sum + count, 0),
      bytesPerState: 4 * layout.words,
      renamings: layout.group.order,
    });
    let outcome: DiagramStats['outcome'] = 'ended first';
    function mayGoOn({ size, bytes, effort, endsEarly }: DiagramSearch): boolean {
      if (size > limits.maxStates) outcome = 'too many states';
      else if (bytes > MOST_MEMORY * limits.maxBytes) outcome = 'no memory';
      const allowed = budget(size, endsEarly);
      return outcome === 'ended first' && effort.spent < allowed.operations && bytes < allowed.bytes;
    }
    try {
      yield* search.advance(mayGoOn, () => {
        this.lead = search.size;
        scheduler.onPause();
      });
    } catch (error) {
      if (error instanceof TooWide) outcome = 'too wide';
      else if (error instanceof UnprovedSymmetry) outcome = 'unproved symmetry';
      else if (error instanceof Stop && error.reason === 'memory') outcome = 'no memory';
      else if (error instanceof Stop && error.reason === 'states') outcome = 'too many states';
      else throw error;
    } finally {
      this.stats = search.statsFor(outcome);
    }
    this.findings = search.findings;
    if (outcome !== 'ended first') this.#drop(this.stats);
  }

  #drop(stats: DiagramStats): void {
    [this.#search, this.lead, this.stats] = [undefined, 0, stats];
  }
}
