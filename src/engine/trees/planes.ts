import { lowestBit } from '../formats/ints.js';
import type { CellTables } from '../formats/packed.js';
import { ROWS } from '../formats/rows.js';
import { transpose } from './transpose.js';

/** A cell's lowest bits have their planes side by side, so that reading a narrow cell needs no loop. */
export const NARROW_BITS = 4;

const square = new Int32Array(32);

/** Up to 32 states, turned so that one word holds one bit of them all. A side is NOW or BEFORE. */
export class Planes {
  /** At `2 * bit + side`: the rows in which that bit is on. */
  byBit = new Int32Array(0);
  /** The same, at `NARROW_BITS * source` and after. Bits that a cell lacks are zero. */
  byCell = new Int32Array(0);
  /** At `2 * word + side`: the bits that are on in any row. */
  anywhere = new Int32Array(0);
  /** Likewise: 1 if every row has just those bits on. */
  private uniform = new Uint8Array(0);
  /** By bit: its place in `byCell` for side 0, or a spare one. */
  private places = new Int32Array(0);
  private cells: CellTables | undefined;

  /** What is loaded stays valid, since bits that are new are zero in it. */
  use(cells: CellTables): void {
    if (cells === this.cells) return;
    this.cells = cells;
    const { words, starts, bits } = cells;
    const spare = 2 * NARROW_BITS * starts.length;
    if (this.byCell.length === 0) this.byCell = new Int32Array(spare + 2 * NARROW_BITS);
    if (this.anywhere.length < 2 * words) {
      const { byBit, anywhere } = this;
      (this.byBit = new Int32Array(64 * words)).set(byBit);
      (this.anywhere = new Int32Array(2 * words)).set(anywhere);
      this.uniform = new Uint8Array(2 * words);
      this.places = new Int32Array(32 * words);
    }
    this.places.fill(spare);
    for (let cell = 0; cell + 1 < starts.length; cell++) {
      const count = Math.min(NARROW_BITS, starts[cell + 1]! - starts[cell]!);
      for (let at = 0; at < count; at++) this.places[bits[starts[cell]! + at]!] = 2 * NARROW_BITS * cell + at;
    }
  }

  /** Loads `count` states, from `states[at]`. */
  load(side: number, states: Int32Array, at: number, count: number, words: number): void {
    const { byBit, byCell, places } = this;
    for (let word = 0; word < words; word++) {
      let any = 0;
      let all = -1;
      for (let row = 0; row < count; row++) {
        const value = states[at + row * words + word]!;
        square[row] = value;
        any |= value;
        all &= value;
      }
      const earlier = this.anywhere[2 * word + side]!;
      // In a random walk or a thin search, one state follows another that differs in a few bits.
      const changed = this.uniform[2 * word + side] === 1 ? any ^ earlier : any | earlier;
      this.anywhere[2 * word + side] = any;
      this.uniform[2 * word + side] = any === all ? 1 : 0;
      if (any === all) {
        for (let rest = changed; rest !== 0; rest &= (rest - 1) | 0) {
          const bit = lowestBit(rest);
          byBit[word * 64 + bit * 2 + side] = byCell[places[word * 32 + bit]! + side * NARROW_BITS] =
            (any << (31 - bit)) >> 31;
        }
        continue;
      }
      // What an earlier load left in the other rows would stay in the planes, unknown to `anywhere`.
      if (count < ROWS) square.fill(0, count);
      transpose(square);
      // The other planes were empty, and stay so. In a sparse set those are most.
      for (let rest = any | earlier; rest !== 0; rest &= (rest - 1) | 0) {
        const bit = lowestBit(rest);
        byBit[word * 64 + bit * 2 + side] = byCell[places[word * 32 + bit]! + side * NARROW_BITS] = square[bit]!;
      }
    }
  }
}
