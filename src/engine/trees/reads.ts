import type { ANY, BIT, CELL, COUNT, FORK, WHICH } from './nodes.js';

/** What one run of a user's function read, in order: one path through its tree. */
export type Read = Lookup | Scan;

export interface Lookup {
  op: typeof BIT | typeof CELL;
  source: number;
  value: number;
}

export interface Scan {
  op: typeof ANY | typeof COUNT | typeof WHICH | typeof FORK;
  source: number;
  /** Whether every member is selected, whatever it is. */
  all: boolean;
  /** The members present, by ascending bit. */
  members: readonly Scanned[];
}

export interface Scanned {
  bit: number;
  /** What the callback read for this member. */
  reads: readonly Read[];
  selected: boolean;
}
