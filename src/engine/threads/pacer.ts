/** What may be lost by trying the plain path, as a share of the time spent on learning. It is less after a bad trial. */
const TRIAL_SHARE = 0.1;
/** A stint of learning lasts at least this many milliseconds of it, and at least this share of the plain path's time so far. */
const STINT = { least: 40, share: 0.05 };
/** The plain path then gets at most this many times as long, since what is learned may yet be used for ever. */
const PLAIN_STINTS = 6;
/** It must promise to take at most this share of what learning did. */
const GAIN = 0.75;
/** It is not tried for a function whose learning takes less than this share of the time. */
const SUSPECT_SHARE = 0.1;
/** Nor while the cost of learning is below this share of its recent mean. The tree is then filling up, and will soon be free. */
const FALLING = 0.7;
/** Until it has had this many milliseconds, the plain path is slow because V8 has not compiled it. */
const WARM_UP = 100;

/**
 * Learning a function costs several plain runs of it, which is a loss if nothing learned is used again. So a check or an
 * action that needs much learning is tried on the plain path, and stays there for a while if that is faster. Only speed
 * depends on this.
 */
export class Pacer {
  #stint = { milliseconds: 0, states: 0, whole: 0 };
  /** The last stint's milliseconds of learning for each state. */
  #rate = 0;
  #meanRate: number | undefined;
  /** In milliseconds: how much more the plain path may lose, how long it may go on, and what it has taken in all. */
  #credit = 0;
  #left = 0;
  #plain = 0;
  #trial = { milliseconds: 0, states: 0 };
  /** How many times slower than learning the plain path last was, or 1. */
  #slowness = 1;

  get prefersPlain(): boolean {
    return this.#left > 0 && this.#credit > 0;
  }

  /** It took this long to learn what these states needed, out of the `whole` time of expanding them. */
  noteLearning(milliseconds: number, states: number, whole: number): void {
    const stint = this.#stint;
    stint.milliseconds += milliseconds;
    stint.states += states;
    stint.whole += whole;
    if (stint.milliseconds < Math.max(STINT.least, STINT.share * this.#plain)) return;
    this.#rate = stint.milliseconds / Math.max(1, stint.states);
    const trial = this.#trial;
    if (trial.states > 0 && this.#plain > WARM_UP)
      this.#slowness = Math.max(1, trial.milliseconds / trial.states / this.#rate);
    this.#trial = { milliseconds: 0, states: 0 };
    this.#credit = Math.min(this.#credit, 0) + (TRIAL_SHARE / this.#slowness) * stint.milliseconds;
    const isFalling = this.#rate < FALLING * (this.#meanRate ?? 0);
    this.#meanRate = (this.#rate + (this.#meanRate ?? this.#rate)) / 2;
    this.#left = !isFalling && stint.milliseconds > SUSPECT_SHARE * stint.whole ? PLAIN_STINTS * stint.milliseconds : 0;
    this.#stint = { milliseconds: 0, states: 0, whole: 0 };
  }

  notePlain(milliseconds: number, states: number): void {
    this.#credit += GAIN * this.#rate * states - milliseconds;
    this.#left -= milliseconds;
    this.#plain += milliseconds;
    this.#trial.milliseconds += milliseconds;
    this.#trial.states += states;
  }
}
