import { performance } from 'node:perf_hooks';

export type Phase = 'search' | 'learning' | 'audit' | 'trace' | 'liveness';

/** Where the main thread's time goes, and which functions had to be run, over all the searches of one check. */
export class Profile {
  readonly seconds: Record<Phase, number> = { search: 0, learning: 0, audit: 0, trace: 0, liveness: 0 };
  /** By action or check: the runs of its functions. */
  readonly runs = new Map<string, number>();
  restarts = 0;
  #phase: Phase = 'search';
  #since = performance.now();

  /** Returns the phase that has ended. */
  enter(phase: Phase): Phase {
    const [ended, now] = [this.#phase, performance.now()];
    this.seconds[ended] += (now - this.#since) / 1000;
    this.#phase = phase;
    this.#since = now;
    return ended;
  }

  during(phase: Phase, work: () => void): void {
    const outer = this.enter(phase);
    try {
      work();
    } finally {
      this.enter(outer);
    }
  }
}
