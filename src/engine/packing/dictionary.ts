import { normalize } from '../../values/copy.js';
import { keyOf } from '../../values/key.js';
import { isObject } from '../../values/kinds.js';
import type { Cell } from './shape.js';

/** Numbers the values that a family of cells has held. */
export class Dictionary {
  readonly values: unknown[] = [];
  readonly #primitives = new Map<unknown, number>();
  readonly #objects = new Map<unknown, number>();

  constructor(readonly cells: readonly Cell[]) {}

  numberOf(value: unknown): number {
    const numbers = isObject(value) ? this.#objects : this.#primitives;
    const key = isObject(value) ? keyOf(value) : value;
    let number = numbers.get(key);
    if (number === undefined) {
      number = this.values.push(normalize(value)) - 1;
      numbers.set(key, number);
    }
    return number;
  }
}
