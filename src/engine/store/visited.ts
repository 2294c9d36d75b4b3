// The visited set. It is exact: whole states are kept, in the order found, and a hash table holds their indexes.
// Nothing in it is ever moved or freed, so all threads share it and growing it leaves no garbage.
import type { Packed } from '../packing/packed.js';
import { hasher } from './hash.js';
import { Recent } from './recent.js';

const CHUNK_BITS = 14;
const IN_CHUNK = (1 << CHUNK_BITS) - 1;
const SEGMENT_BITS = 20;
const LIKELY_PROBES = 8;
export const CHUNK_STATES = 1 << CHUNK_BITS;
export const SEGMENT_SLOTS = 1 << SEGMENT_BITS;

export interface StoreTables {
  /** The hash table has 2 ** slotBits slots. One holds the rest of the hash above an index plus one, or zero. */
  slotBits: number;
  segments: Int32Array[];
  /** The states. A chunk keeps the width that states had when it was made. */
  chunks: Int32Array[];
  /** By chunk, then by state: the step that first found it. Pages that stay zero take no memory. */
  arrivals: Uint8Array[];
  /** One counter: how many chunks threads have taken to fill. */
  claimed: Int32Array;
}

/** Pairs of (first index, index after the last). */
export type Ranges = number[];

/** One thread's handle on the visited set. */
export class Visited {
  /** Keeps the compiler from dropping the loads that warm the cache. */
  warmed = 0;
  private tables!: StoreTables;
  private hashes = new Int32Array(1024);
  private slots = new Int32Array(1024);
  private candidates = new Int32Array(1024);
  private readonly found = new Int32Array(1);
  /** The chunk being filled: the first index not yet reported, the next free one, and the end. */
  private start = 0;
  private next = 0;
  private end = 0;
  private words = 0;
  private recent: Recent | undefined;
  private added: Ranges = [];

  use(tables: StoreTables): void {
    this.tables = tables;
  }

  /** Copies a state to `into[at]`, padded to `words`. */
  load(index: number, into: Int32Array, at: number, words: number): void {
    const chunk = this.tables.chunks[index >> CHUNK_BITS]!;
    const width = chunk.length >> CHUNK_BITS;
    const from = (index & IN_CHUNK) * width;
    for (let word = 0; word < words; word++) into[at + word] = word < width ? chunk[from + word]! : 0;
  }

  arrivalOf(index: number): number {
    return this.tables.arrivals[index >> CHUNK_BITS]![index & IN_CHUNK]!;
  }

  state(index: number, words: number): Packed {
    const state = new Int32Array(words);
    this.load(index, state, 0, words);
    return state;
  }

  /** The index of a state, or -1. */
  indexOf(states: Int32Array, at: number, words: number): number {
    this.indexesOf(at === 0 ? states : states.subarray(at), 1, words, this.found);
    return this.found[0]!;
  }

  /** `indexOf`, for many states at once. */
  indexesOf(states: Int32Array, count: number, words: number, into: Int32Array): void {
    const hashes = this.hashesFor(count);
    const hash = hasher(words);
    for (let each = 0; each < count; each++) hashes[each] = hash(states, each * words);
    this.warmSlots(count);
    this.warmStates(count);
    for (let each = 0; each < count; each++) into[each] = this.probe(each, states, words, false);
  }

  /**
   * Adds those that are new, and returns how many. It overwrites `states` and `origins`, each of which is 32 * a step's number + a lane. If it runs out of room it returns -1, and
   * the same states may be offered again.
   */
  addAll(states: Int32Array, origins: Int32Array, offered: number, words: number): number {
    if (words !== this.words) this.closeChunk(words);
    const hashes = this.hashesFor(offered);
    const count = this.recent!.sift(states, origins, offered, hashes);
    this.warmSlots(count);
    this.warmStates(count);
    let added = 0;
    for (let each = 0; each < count; each++) {
      if (this.next === this.end && !this.claimChunk()) {
        this.recent!.clear();
        return -1;
      }
      const free = this.next;
      if (this.probe(each, states, words, true) !== free) continue;
      added++;
      if (origins[each]! >= 32) this.tables.arrivals[free >> CHUNK_BITS]![free & IN_CHUNK] = origins[each]! >> 5;
    }
    return added;
  }

  /** The states added since the last call. */
  takeAdded(): Ranges {
    this.closeRange();
    const { added } = this;
    this.added = [];
    return added;
  }

  /** Enters stored states, all from one chunk, into a table that has been emptied. */
  rehash(start: number, end: number): void {
    const { chunks, segments, slotBits } = this.tables;
    const chunk = chunks[start >> CHUNK_BITS]!;
    const words = chunk.length >> CHUNK_BITS;
    const hashes = this.hashesFor(end - start);
    const hash = hasher(words);
    for (let index = start; index < end; index++) hashes[index - start] = hash(chunk, (index & IN_CHUNK) * words);
    this.warmSlots(end - start);
    for (let index = start; index < end; index++) {
      const hash = hashes[index - start]!;
      const segment = segments[(hash >>> (32 - slotBits)) >> SEGMENT_BITS]!;
      const entry = (hash << slotBits) | (index + 1);
      let slot = this.slots[index - start]!;
      while (segment[slot] !== 0 || Atomics.compareExchange(segment, slot, 0, entry) !== 0)
        slot = (slot + 1) & (segment.length - 1);
    }
  }

  private hashesFor(count: number): Int32Array {
    if (count > this.hashes.length) {
      this.hashes = new Int32Array(count * 2);
      this.slots = new Int32Array(count * 2);
      this.candidates = new Int32Array(count * 2);
    }
    return this.hashes;
  }

  // A probe waits for memory twice: for its slot, and for the state there. Loops that only load let the waits of a whole
  // batch overlap, and the probes then find everything in the cache.

  /** Sets `slots` to the first of each probe. */
  private warmSlots(count: number): void {
    const { hashes, slots } = this;
    const { segments, slotBits } = this.tables;
    const last = segments[0]!.length - 1;
    let warmed = 0;
    for (let each = 0; each < count; each++) {
      const home = hashes[each]! >>> (32 - slotBits);
      const segment = segments[home >> SEGMENT_BITS]!;
      slots[each] = home & last;
      // A probe often runs on into the next line of the cache.
      warmed |= segment[home & last]! | segment[(home + LIKELY_PROBES) & last]!;
    }
    this.warmed = warmed;
  }

  /** Moves `slots` on past those that cannot match. */
  private warmStates(count: number): void {
    const { hashes, slots, candidates } = this;
    const { chunks, segments, slotBits } = this.tables;
    const last = segments[0]!.length - 1;
    let matches = 0;
    for (let each = 0; each < count; each++) {
      const hash = hashes[each]!;
      const tag = hash << slotBits;
      const segment = segments[(hash >>> (32 - slotBits)) >> SEGMENT_BITS]!;
      let slot = slots[each]!;
      let entry = segment[slot]!;
      while (entry !== 0 && (entry ^ tag) >>> slotBits !== 0) entry = segment[(slot = (slot + 1) & last)]!;
      slots[each] = slot;
      candidates[matches] = ((entry ^ tag) - 1) | 0;
      matches += (entry | (0 - entry)) >>> 31;
    }
    let warmed = 0;
    for (let each = 0; each < matches; each++) {
      const chunk = chunks[candidates[each]! >> CHUNK_BITS]!;
      warmed |= chunk[Math.imul(candidates[each]! & IN_CHUNK, chunk.length >> CHUNK_BITS)]!;
    }
    this.warmed = warmed;
  }

  /** Goes on with the probe that has this number in the batch. */
  private probe(each: number, states: Int32Array, words: number, add: boolean): number {
    const { segments, slotBits } = this.tables;
    const hash = this.hashes[each]!;
    const at = each * words;
    const segment = segments[(hash >>> (32 - slotBits)) >> SEGMENT_BITS]!;
    const tag = hash << slotBits;
    for (let slot = this.slots[each]!; ; slot = (slot + 1) & (segment.length - 1)) {
      let entry = segment[slot]!;
      if (entry === 0) {
        if (!add) return -1;
        // The state is written before its index is published, and another thread reaches it only through that index.
        const chunk = this.tables.chunks[this.next >> CHUNK_BITS]!;
        const to = (this.next & IN_CHUNK) * words;
        for (let word = 0; word < words; word++) chunk[to + word] = states[at + word]!;
        entry = Atomics.compareExchange(segment, slot, 0, tag | (this.next + 1));
        if (entry === 0) return this.next++;
      }
      const index = (entry ^ tag) - 1;
      if ((entry ^ tag) >>> slotBits === 0 && this.holds(index, states, at, words)) return index;
    }
  }

  private holds(index: number, states: Int32Array, at: number, words: number): boolean {
    const chunk = this.tables.chunks[index >> CHUNK_BITS]!;
    const width = chunk.length >> CHUNK_BITS;
    const from = (index & IN_CHUNK) * width;
    let differs = 0;
    for (let word = 0; word < width; word++) differs |= chunk[from + word]! ^ states[at + word]!;
    for (let word = width; word < words; word++) differs |= states[at + word]!;
    return differs === 0;
  }

  private closeRange(): void {
    if (this.next > this.start) this.added.push(this.start, this.next);
    this.start = this.next;
  }

  private closeChunk(words: number): void {
    this.end = this.next;
    this.words = words;
    this.recent = new Recent(words);
  }

  private claimChunk(): boolean {
    const { claimed, chunks } = this.tables;
    for (let chunk = Atomics.load(claimed, 0); chunk < chunks.length; chunk = Atomics.load(claimed, 0)) {
      if (Atomics.compareExchange(claimed, 0, chunk, chunk + 1) !== chunk) continue;
      // A spare chunk from before the layout last grew is passed over.
      if (chunks[chunk]!.length !== this.words << CHUNK_BITS) continue;
      this.closeRange();
      this.start = this.next = chunk << CHUNK_BITS;
      this.end = this.start + CHUNK_STATES;
      return true;
    }
    return false;
  }
}
