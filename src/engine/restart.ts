import type { Check, Clause } from '../spec/definition.js';

/** The guesses that a search has had to give up. They only grow, so restarts come to an end. */
export class Cautions {
  /** Families of paths whose values changed shape. Each such path is now one cell. */
  readonly merged = new Set<string>();
  /** Functions whose callbacks cannot be learned member by member. They read whole sets. */
  readonly unscanned = new Set<Clause | Check>();
}

/** Thrown once a caution has been added: all that was learned and stored may rest on the wrong guess. */
export class Restart extends Error {}
