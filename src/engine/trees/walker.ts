import { lowestBit, withRoom } from '../ints.js';
import type { CellTables } from '../packing/packed.js';
import {
  ANY,
  BIT,
  CALL,
  CELL,
  COUNT,
  childOf,
  edgeAt,
  FIRE,
  FORK,
  MAX_NUMBERED_BITS,
  MISS,
  NO,
  OUTCOME,
  REJECTED,
  THROWS,
  type TreeTables,
  WHICH,
  YES,
} from './nodes.js';
import { Planes } from './planes.js';

const EMPTY: Int32Array = new Int32Array(0);
/** Enough for the most members that a set stored as bits can have. */
const COUNT_BITS = 16;

/**
 * Walks the trees for up to 32 states at once. States that are neighbours in a search mostly agree, so they go down a
 * tree together, as a mask of lanes, and part only where their values differ.
 */
export class Walker {
  readonly planes = new Planes();
  /** The lanes that met something not yet learned, and the lanes on which user code throws. The caller resets them. */
  missed = 0;
  failed = 0;
  /** Pairs of (root, lanes), one for each miss. */
  readonly misses: number[] = [];
  /** Pairs of (FIRE node, lanes), up to `firingEnd`. */
  firings: Int32Array = new Int32Array(256);
  firingEnd = 0;

  private code = EMPTY;
  private edges = EMPTY;
  private starts = EMPTY;
  private bits = EMPTY;
  private maskStarts = EMPTY;
  private masks = EMPTY;
  /** Set by `read`: the lanes that have the number that it returned. */
  private alike = 0;
  /** For the scans under way: pairs of (bit, lanes that selected it). */
  private stack: Int32Array = new Int32Array(256);
  private top = 0;

  use(cells: CellTables, trees: TreeTables): void {
    this.code = trees.code;
    this.edges = trees.edges;
    this.starts = cells.starts;
    this.bits = cells.bits;
    this.maskStarts = cells.maskStarts;
    this.masks = cells.masks;
    this.planes.use(cells);
  }

  reset(): void {
    this.missed = this.failed = this.firingEnd = 0;
    if (this.misses.length > 0) this.misses.length = 0;
  }

  /** Returns the lanes for which the tree says yes, or fires a step. */
  run(root: number, lanes: number): number {
    return this.walk(this.code[root]!, lanes, root);
  }

  /** Goes on from a node of the tree at `firstRoot`. */
  walk(from: number, all: number, firstRoot: number): number {
    const { code } = this;
    let node = from;
    let lanes = all;
    let root = firstRoot;
    let yes = 0;
    for (;;) {
      const op = code[node]!;
      if (op === CELL) {
        const number = this.read(code[node + 1]!, lanes);
        const { alike } = this;
        const child = childOf(code, this.edges, node, number);
        if (alike === lanes) node = child;
        else {
          if (child > YES || child === MISS) yes |= this.walk(child, alike, root);
          else yes |= alike & (NO - child);
          lanes ^= alike;
        }
      } else if (op === CALL) {
        let at = node + 2;
        for (const last = at + code[node + 1]! - 1; at < last; at++)
          yes |= this.walk(code[code[at]!]!, lanes, code[at]!);
        root = code[at]!;
        node = code[root]!;
      } else if (op === NO) {
        return yes;
      } else if (op === BIT) {
        const on = lanes & this.planes.byBit[code[node + 1]!]!;
        if (on === lanes) node = code[node + 3]!;
        else {
          if (on !== 0) yes |= this.walk(code[node + 3]!, on, root);
          lanes ^= on;
          node = code[node + 2]!;
        }
      } else if (op === FIRE) {
        if (this.firingEnd === this.firings.length) this.firings = withRoom(this.firings, this.firingEnd + 2);
        this.firings[this.firingEnd++] = node;
        this.firings[this.firingEnd++] = lanes;
        return yes | lanes;
      } else if (op === YES) {
        return yes | lanes;
      } else if (op === MISS) {
        this.missed |= lanes;
        this.misses.push(root, lanes);
        return yes;
      } else if (op === THROWS) {
        this.failed |= lanes;
        return yes;
      } else {
        const trie = op === WHICH && code[node + 2] === 1 ? this.shortcut(node, lanes) : MISS;
        if (trie === MISS) return yes | this.scan(node, lanes, root);
        const { alike } = this;
        if (alike === lanes) node = code[trie]!;
        else {
          yes |= this.walk(code[trie]!, alike, root);
          lanes ^= alike;
        }
      }
    }
  }

  /** A cell's number in the lowest of the lanes. */
  private read(source: number, lanes: number): number {
    const { byCell } = this.planes;
    const lane = lanes & (0 - lanes);
    const a = byCell[source * 4]!;
    const b = byCell[source * 4 + 1]!;
    const c = byCell[source * 4 + 2]!;
    const d = byCell[source * 4 + 3]!;
    const shift = Math.clz32(lane);
    const inA = (a << shift) >> 31;
    const inB = (b << shift) >> 31;
    const inC = (c << shift) >> 31;
    const inD = (d << shift) >> 31;
    let number = (inA & 1) | (inB & 2) | (inC & 4) | (inD & 8);
    let differs = (a ^ inA) | (b ^ inB) | (c ^ inC) | (d ^ inD);
    const first = this.starts[source >> 1]!;
    for (let at = first + 4, end = this.starts[(source >> 1) + 1]!; at < end; at++) {
      const plane = this.planes.byBit[this.bits[at]! * 2 + (source & 1)]!;
      const bit = (plane << shift) >> 31;
      number |= (bit & 1) << (at - first);
      differs |= plane ^ bit;
    }
    this.alike = lanes & ~differs;
    return number;
  }

  /** The trie node for all the members that a small set has in the lowest of the lanes, if there is a shortcut to it. */
  private shortcut(node: number, lanes: number): number {
    const source = this.code[node + 1]!;
    if (this.starts[(source >> 1) + 1]! - this.starts[source >> 1]! > MAX_NUMBERED_BITS) return MISS;
    return this.child(node + OUTCOME + 1, this.read(source, lanes));
  }

  private child(node: number, key: number): number {
    return this.edges[edgeAt(this.edges, node, key) + 2]!;
  }

  private scan(node: number, all: number, root: number): number {
    const { code, masks } = this;
    const { byBit, anywhere } = this.planes;
    const op = code[node]!;
    const source = code[node + 1]!;
    const side = source & 1;
    const rejected = code[node + REJECTED]!;
    const base = this.top;
    const missedEarlier = this.missed;
    this.missed = 0;
    let any = 0;
    for (let at = this.maskStarts[source >> 1]!, end = this.maskStarts[(source >> 1) + 1]!; at < end; at += 2) {
      const word = masks[at]!;
      let members = masks[at + 1]! & anywhere[2 * word + side]!;
      if (word < code[rejected]!) members &= ~code[rejected + 1 + word]!;
      for (; members !== 0; members &= (members - 1) | 0) {
        const bit = word * 32 + lowestBit(members);
        let selected = all & byBit[bit * 2 + side]!;
        if (selected === 0) continue;
        const child = code[node + 2] === 0 ? this.child(node, bit) : YES;
        if (child !== YES) selected = this.walk(child, selected, root);
        any |= selected;
        if (selected !== 0 && op !== ANY && op !== FORK) this.push(bit, selected);
      }
    }
    // Where a member was missed, the selection is not known.
    const lanes = all & ~this.missed;
    this.missed |= missedEarlier;
    let yes = 0;
    if (op === FORK) yes = any;
    else if (op === ANY) {
      if ((lanes & any) !== 0) yes = this.walk(code[node + OUTCOME + 1]!, lanes & any, root);
      if ((lanes & ~any) !== 0) yes |= this.walk(code[node + OUTCOME]!, lanes & ~any, root);
    } else if (lanes !== 0) {
      yes =
        op === COUNT
          ? this.byCount(node + OUTCOME, base, lanes, root)
          : this.bySelection(node + OUTCOME, base, this.top, lanes, root);
    }
    this.top = base;
    return yes;
  }

  private push(bit: number, lanes: number): void {
    if (this.top + 2 > this.stack.length) this.stack = withRoom(this.stack, this.top + 2);
    this.stack[this.top++] = bit;
    this.stack[this.top++] = lanes;
  }

  /** Counts in every lane at once, with a plane for each binary digit of the counts. */
  private byCount(node: number, base: number, all: number, root: number): number {
    const digits = this.top;
    const stack = (this.stack = withRoom(this.stack, digits + COUNT_BITS));
    const width = 32 - Math.clz32((digits - base) >> 1);
    for (let digit = 0; digit < width; digit++) stack[digits + digit] = 0;
    for (let at = base; at < digits; at += 2) {
      for (let digit = digits, carry = stack[at + 1]!; carry !== 0; digit++) {
        stack[digit]! ^= carry;
        carry &= ~stack[digit]!;
      }
    }
    this.top += COUNT_BITS;
    let yes = 0;
    for (let lanes = all; lanes !== 0; ) {
      const lane = lowestBit(lanes);
      let count = 0;
      let same = lanes;
      for (let digit = 0; digit < width; digit++) {
        const bit = (stack[digits + digit]! >>> lane) & 1;
        count |= bit << digit;
        same &= stack[digits + digit]! ^ (bit - 1);
      }
      yes |= this.walk(this.child(node, count), same, root);
      lanes ^= same;
    }
    return yes;
  }

  private bySelection(from: number, start: number, end: number, all: number, root: number): number {
    let trie = from;
    let lanes = all;
    let yes = 0;
    for (let at = start; at < end && trie !== MISS; at += 2) {
      const selected = lanes & this.stack[at + 1]!;
      if (selected === 0) continue;
      const child = this.child(trie, this.stack[at]!);
      if (selected === lanes) trie = child;
      else {
        yes |= this.bySelection(child, at + 2, end, selected, root);
        lanes ^= selected;
      }
    }
    return yes | this.walk(this.code[trie]!, lanes, root);
  }
}
