import type { Renaming } from '../../values/rename.js';

/**
 * The symmetric ids of a model, numbered group after group. Every renaming is built from swaps of neighbours, so
 * that no table is as large as the group: swap `k` exchanges ids `k` and `k + 1`.
 */
export class Group {
  readonly ids: readonly string[];
  /** For each id, the number of the first id that it may be exchanged with. */
  readonly firsts: readonly number[];
  /** The swaps that stay within one declared group. */
  readonly swaps: readonly number[];
  /** How many renamings there are, the identity included. */
  readonly order: number;
  readonly #numbers: Map<unknown, number>;

  constructor(groups: readonly (readonly string[])[]) {
    this.ids = groups.flat();
    this.#numbers = new Map(this.ids.map((id, number) => [id, number]));
    this.firsts = groups.flatMap((group) => group.map(() => this.numberOf(group[0])));
    this.swaps = this.firsts.flatMap((first, number) => (number > first ? [number - 1] : []));
    this.order = this.firsts.reduce((order, first, id) => order * (id - first + 1), 1);
  }

  /** -1 for anything but a symmetric id. */
  numberOf(value: unknown): number {
    return this.#numbers.get(value) ?? -1;
  }

  /** The renaming made by these swaps, one after another. */
  renaming(swaps: readonly number[]): Renaming {
    const holders = [...this.ids];
    for (const k of swaps) [holders[k], holders[k + 1]] = [holders[k + 1]!, holders[k]!];
    return new Map(holders.flatMap((id, number) => (id === this.ids[number] ? [] : [[id, this.ids[number]!]])));
  }
}
