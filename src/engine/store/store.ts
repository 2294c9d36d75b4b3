import { sharedInts } from '../ints.js';
import { CHUNK_STATES, PAGE_SLOTS, type Ranges, SEGMENT_SLOTS, type StoreTables } from './visited.js';

const FIRST_SLOT_BITS = 18;
const MAX_SLOT_BITS = 31;
const MAX_LOAD = 0.75;
const MAX_SPARE_CHUNKS = 32;

/** Provides the visited set's memory. Only the main thread does, between rounds. */
export class Store {
  readonly tables: StoreTables = {
    slotBits: FIRST_SLOT_BITS,
    segments: [sharedInts(2 ** FIRST_SLOT_BITS)],
    chunks: [],
    arrivals: [],
    claimed: sharedInts(1),
  };
  size = 0;
  /** Whether the search looks far from its end. The table then grows in larger steps, so fewer states are entered again. */
  isEarly = true;
  /** By chunk: the index after its last state. */
  readonly #ends: number[] = [];

  get #chunkLimit(): number {
    return Math.floor((2 ** this.tables.slotBits * MAX_LOAD) / CHUNK_STATES);
  }

  /** Whether the hash table must grow before another chunk can be claimed. */
  get isFull(): boolean {
    return this.tables.claimed[0]! >= this.#chunkLimit;
  }

  /** Whether the table would be full with this many states. */
  isTooSmallFor(states: number): boolean {
    return states > this.#chunkLimit * CHUNK_STATES;
  }

  /** What `grow` would add, which is endless if it cannot. */
  get growthBytes(): number {
    return this.tables.slotBits === MAX_SLOT_BITS
      ? Infinity
      : 4 * (2 ** this.#nextSlotBits - 2 ** this.tables.slotBits);
  }

  get #nextSlotBits(): number {
    const { slotBits } = this.tables;
    return slotBits + (slotBits < 20 || (this.isEarly && slotBits < 24) ? 2 : 1);
  }

  record(added: Ranges): void {
    for (let at = 0; at < added.length; at += 2) {
      this.size += added[at + 1]! - added[at]!;
      this.#ends[Math.floor(added[at]! / CHUNK_STATES)] = added[at + 1]!;
    }
  }

  /** Makes sure that there are chunks of this width to claim, as far as the hash table has room for them. */
  supply(words: number, threads: number): void {
    const { chunks, arrivals, claimed } = this.tables;
    const taken = claimed[0]!;
    if (chunks.length > taken && chunks[taken]!.length !== words * CHUNK_STATES) chunks.length = taken;
    const wanted = Math.min(taken + threads * Math.min(1 + (taken >> 1), MAX_SPARE_CHUNKS), this.#chunkLimit);
    if (chunks.length >= wanted) return;
    // One large buffer is mapped lazily, so its pages are cleared by the threads that fill them, and not now.
    const count = Math.min(2 * wanted - taken, this.#chunkLimit) - chunks.length;
    const slab = new SharedArrayBuffer(count * CHUNK_STATES * (4 * words + 1));
    for (let at = 0; at < count; at++) {
      const offset = at * CHUNK_STATES * (4 * words + 1);
      arrivals[chunks.length] = new Uint8Array(slab, offset, CHUNK_STATES);
      chunks.push(new Int32Array(slab, offset + CHUNK_STATES, words * CHUNK_STATES));
    }
  }

  /** Enlarges the hash table. Returns its pages, which must be emptied, and the states that must then be entered again. */
  grow(): { pages: Ranges; states: Ranges } {
    const { tables } = this;
    const slots = 2 ** this.#nextSlotBits;
    const length = Math.min(slots, SEGMENT_SLOTS);
    const segments = tables.segments.filter((segment) => segment.length === length);
    while (segments.length * length < slots) segments.push(sharedInts(length));
    tables.segments = segments;
    tables.slotBits = this.#nextSlotBits;
    return {
      pages: segments.flatMap((_, at) => [at, at + 1].map((edge) => (edge * length) / PAGE_SLOTS)),
      states: this.#ends.flatMap((end, chunk) => [chunk * CHUNK_STATES, end]),
    };
  }
}
