// Swarm testing (Groce et al., 2012): each walk has its own mix of actions, so that none is always crowded out.
import { combine, mix } from '../../engine/formats/ints.js';
import { type Move, pickAt, type Simulator, type Walk } from './simulator.js';

type Seeds = readonly [number, number];

/** An action with the smallest weight is in effect switched off, unless nothing else is enabled. */
const WEIGHTS = [1e-4, 1, 1, 4, 16, 16];

/** Spreads what fast-check drew for a walk over all its choices, so that a walk can be made again after a restart. */
class RandomStream {
  private drawn = 0;

  constructor(private readonly seeds: Seeds) {}

  next(): number {
    return combine(combine(this.seeds[0], this.drawn++), this.seeds[1]);
  }

  /** From 0 up to 1. */
  fraction(): number {
    return (this.next() >>> 0) / 2 ** 32;
  }
}

class Mix {
  private readonly weights: number[];
  /** Whether an action with many moves is chosen more often. */
  private readonly byMove: boolean;
  private readonly shares: Float64Array;

  constructor(
    actionCount: number,
    private readonly random: RandomStream,
  ) {
    this.weights = Array.from({ length: actionCount }, () => WEIGHTS[Math.floor(random.fraction() * WEIGHTS.length)]!);
    this.byMove = random.fraction() < 0.5;
    this.shares = new Float64Array(actionCount);
  }

  /** Chooses among the moves that are not `barred`, whatever their order. Returns -1 if there are none. */
  choose(moves: readonly Move[], barred: ReadonlySet<number>): number {
    const action = this.chooseAction(moves, barred);
    const salt = this.random.next();
    let chosen = -1;
    let best = -Infinity;
    let ties = 0;
    for (let at = 0; at < moves.length; at++) {
      if (moves[at]!.action !== action || barred.has(at)) continue;
      const score = mix(moves[at]!.hash ^ salt);
      if (score > best) [best, chosen, ties] = [score, at, 1];
      else if (score === best && mix(salt + ++ties) % ties === 0) chosen = at;
    }
    return chosen;
  }

  private chooseAction(moves: readonly Move[], barred: ReadonlySet<number>): number {
    const { shares, weights } = this;
    shares.fill(0);
    for (let at = 0; at < moves.length; at++) {
      const { action } = moves[at]!;
      if (!barred.has(at)) shares[action] = this.byMove ? shares[action]! + 1 : 1;
    }
    let total = 0;
    for (let action = 0; action < shares.length; action++) shares[action] = total += shares[action]! * weights[action]!;
    const point = total * this.random.fraction();
    for (let action = 0; action < shares.length; action++) if (shares[action]! > point) return action;
    return -1;
  }
}

/** Walks until a fault, a state with no way on, or `maxSteps`. */
export function randomWalk<P>(simulator: Simulator<P>, seeds: Seeds, maxSteps: number): Walk<P> {
  return simulator.attempt(() => {
    const random = new RandomStream(seeds);
    const initial = Math.floor(random.fraction() * simulator.definition.initials.length);
    const actions = new Mix(simulator.definition.actions.length, random);
    const walk: Walk<P> = { initial, picks: [], positions: [simulator.start(initial)], faulty: false };
    for (;;) {
      const { faulty, moves, follow } = simulator.visit(walk.positions.at(-1)!);
      walk.faulty = faulty;
      if (faulty || walk.picks.length >= maxSteps) return walk;
      for (const barred = new Set<number>(); ; ) {
        const at = actions.choose(moves, barred);
        if (at < 0) return walk;
        const next = follow(at);
        if (next === undefined) {
          barred.add(at);
          continue;
        }
        walk.picks.push(pickAt(moves, at));
        walk.positions.push(next);
        break;
      }
    }
  });
}
