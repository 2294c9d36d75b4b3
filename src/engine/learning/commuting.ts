// Most successors are duplicates, made by taking two independent steps in either order. If step a first found a state,
// the search need not take there an earlier-numbered step b that is independent of a: the state that b leads to from a's
// origin is no deeper, and takes a to the same place, or leaves that to a later step still. These are sleep sets
// (Godefroid, 1996), one step deep. Every state is still found, at its true depth.
//
// Bounds and `everyStep` judge each step. If neither a nor b writes what they read, they would say of b just what they said
// of it in a's origin. Any other step is visible to them, and is independent of nothing.

import { sharedInts } from '../formats/ints.js';
import { BIT, EACH, FORK, STEP_WORDS } from '../formats/nodes.js';
import type { Layout } from '../packing/layout.js';
import type { Writes } from '../packing/writes.js';
import type { Read } from '../trees/reads.js';

/** A step's number fits a byte, and 0 is for those that have none. */
const MAX_STEPS = 32 * STEP_WORDS - 1;
/** Stands among the readers for the checks that judge steps. */
const JUDGE = -1;

/** What a clause has been seen to read: cells by their ids, and single members of sets by the complements of their bits. */
export class Footprint {
  readonly reads = new Set<number>();
  /** If the clause is an effect, and there was a number left for it. */
  step = 0;

  constructor(
    readonly parent: Footprint | undefined,
    /** The numbered steps that go through this clause. */
    readonly steps: number[] = [],
  ) {}
}

/** The steps that use each place, in one way. */
class Users {
  readonly #exact = new Map<number, Set<number>>();
  /** By cell: those that use any one of its members. */
  readonly #partly = new Map<number, Set<number>>();

  /** Returns whether that is news. */
  add(step: number, place: number, cell: number): boolean {
    if (this.#exact.get(place)?.has(step)) return false;
    this.#exact.set(place, (this.#exact.get(place) ?? new Set<number>()).add(step));
    if (place < 0) this.#partly.set(cell, (this.#partly.get(cell) ?? new Set<number>()).add(step));
    return true;
  }

  overlapping(place: number, cell: number): number[] {
    return [...(this.#exact.get(cell) ?? []), ...((place < 0 ? this.#exact.get(place) : this.#partly.get(cell)) ?? [])];
  }
}

/** Which steps are independent on every path that has been learned: neither writes what the other reads or writes. */
export class Commuting {
  /** By step: a bit for each earlier one that is independent of it. Bits are only ever cleared. */
  readonly table = sharedInts((MAX_STEPS + 1) * STEP_WORDS);
  /** That of all the bounds and `everyStep` properties. */
  readonly judges = new Footprint(undefined, [JUDGE]);
  count = 0;
  readonly #visible = new Set<number>();
  readonly #readers = new Users();
  readonly #writers = new Users();

  constructor(private readonly layout: Layout) {}

  /** For a new tree. Once the numbers have run out, no later one matters. */
  footprint(parent: Footprint | undefined, isEffect: boolean): Footprint | undefined {
    if (this.count === MAX_STEPS) return undefined;
    const footprint = new Footprint(parent);
    if (!isEffect) return footprint;
    const step = (footprint.step = ++this.count);
    for (let earlier = 1; earlier < step; earlier++)
      if (!this.#visible.has(earlier)) this.table[step * STEP_WORDS + (earlier >> 5)]! |= 1 << earlier;
    for (let each: Footprint | undefined = footprint; each; each = each.parent) {
      each.steps.push(step);
      for (const place of each.reads) this.#use(step, place, this.#readers);
    }
    return footprint;
  }

  /** A fork's members are left out. Each matters only to the steps after it, and is noted there with `noteMember`. */
  noteReads(footprint: Footprint, reads: readonly Read[]): void {
    for (const read of reads) {
      if (read.op === FORK) continue;
      if (read.op !== EACH) this.#noteRead(footprint, read.op === BIT ? ~(read.source >> 1) : read.source >> 1);
      if ('members' in read) for (const member of read.members) this.noteReads(footprint, member.reads);
    }
  }

  noteMember(footprint: Footprint, bit: number, reads: readonly Read[]): void {
    const fork = reads.at(-1)!;
    this.#noteRead(footprint, ~bit);
    if ('members' in fork) this.noteReads(footprint, fork.members.find((member) => member.bit === bit)!.reads);
  }

  noteWrites({ step }: Footprint, { cells, members }: Writes): void {
    for (const [cell] of cells) this.#use(step, cell.id, this.#writers);
    for (const [bit] of members) this.#use(step, ~bit, this.#writers);
  }

  #noteRead({ reads, steps }: Footprint, place: number): void {
    if (reads.has(place)) return;
    reads.add(place);
    for (const step of steps) this.#use(step, place, this.#readers);
  }

  #use(step: number, place: number, users: Users): void {
    const cell = place < 0 ? this.layout.cellAt[~place]!.id : place;
    if (!users.add(step, place, cell)) return;
    const readers = users === this.#writers ? this.#readers.overlapping(place, cell) : [];
    for (const other of [...this.#writers.overlapping(place, cell), ...readers]) this.#conflict(step, other);
  }

  #conflict(one: number, other: number): void {
    const [earlier, later] = [Math.min(one, other), Math.max(one, other)];
    if (earlier === JUDGE) this.makeVisible(later);
    else this.table[later * STEP_WORDS + (earlier >> 5)]! &= ~(1 << earlier);
  }

  makeVisible(step: number): void {
    if (this.#visible.has(step)) return;
    this.#visible.add(step);
    for (let other = 1; other <= this.count; other++) this.#conflict(step, other);
  }
}
