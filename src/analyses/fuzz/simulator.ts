import { hashText } from '../../engine/formats/ints.js';
import type { Definition } from '../../spec/definition.js';
import { withoutNumbers } from '../../values/key.js';

/** An action with its arguments. */
export interface Move {
  action: number;
  key: string;
  hash: number;
  outline?: string;
}

export function moveOf(action: number, args: string): Move {
  const key = `${action} ${args}`;
  return { action, key, hash: hashText(key) };
}

/** Equal for moves that differ only in numbers: a bug that was found in term 3 may be there in term 1. */
export function outlineOf(move: Move): string {
  return (move.outline ??= `${move.action} ${withoutNumbers(move.key)}`);
}

/** The moves that are enabled in one state. It is valid only until the simulator's next visit. */
export interface Expansion<P> {
  /** Whether a property is violated here, or user code throws. */
  faulty: boolean;
  /** In any order, except that those with one key keep theirs. */
  moves: readonly Move[];
  /** Where a move leads, or `undefined` if the walk may not take it. */
  follow(at: number): P | undefined;
}

/** Steps a model, one state at a time. A position, of type `P`, is the form in which it holds a state. */
export interface Simulator<P> {
  readonly definition: Definition;
  start(initial: number): P;
  visit(position: P): Expansion<P>;
  /** Equal for two positions exactly when their states are. */
  keyOf(position: P): string;
  /** Runs `work`, which must be all that uses positions, and again from the start if they became invalid. */
  attempt<T>(work: () => T): T;
}

/** A move that a walk took. If several enabled moves had its key, `nth` says which. */
export interface Pick {
  move: Move;
  nth: number;
}

export interface Walk<P> {
  initial: number;
  picks: Pick[];
  /** The initial state, and then the state after each pick. */
  positions: P[];
  faulty: boolean;
}

export function pickAt(moves: readonly Move[], at: number): Pick {
  const move = moves[at]!;
  let nth = 0;
  for (let earlier = 0; earlier < at; earlier++)
    if (moves[earlier]!.hash === move.hash && moves[earlier]!.key === move.key) nth++;
  return { move, nth };
}

/** The position of that very move or, failing that, of one with other numbers. -1 if there is neither. */
function positionOf(moves: readonly Move[], { move, nth }: Pick): number {
  let left = nth;
  let found = moves.findIndex(({ hash, key }) => hash === move.hash && key === move.key && left-- === 0);
  if (found >= 0) return found;
  for (const [at, other] of moves.entries()) {
    if (other.action !== move.action || outlineOf(other) !== outlineOf(move)) continue;
    if (found < 0 || other.key < moves[found]!.key) found = at;
  }
  return found;
}

/** Takes those of the picks that are enabled in their turn, as far as the first fault. */
export function retrace<P>(simulator: Simulator<P>, initial: number, picks: readonly Pick[]): Walk<P> {
  return simulator.attempt(() => {
    const walk: Walk<P> = { initial, picks: [], positions: [simulator.start(initial)], faulty: false };
    let expansion = simulator.visit(walk.positions[0]!);
    for (const pick of picks) {
      if (expansion.faulty) break;
      const at = positionOf(expansion.moves, pick);
      const next = at < 0 ? undefined : expansion.follow(at);
      if (next === undefined) continue;
      walk.picks.push(pickAt(expansion.moves, at));
      walk.positions.push(next);
      expansion = simulator.visit(next);
    }
    walk.faulty = expansion.faulty;
    return walk;
  });
}
