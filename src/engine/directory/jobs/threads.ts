import type { Tuning } from '../../formats/tuning.js';
import { Thread } from '../../threads/thread.js';
import type { Job, JobRunner, Outcome } from './job.js';

/** Threads of this process. One is started only when the others are busy. */
export class Threads implements JobRunner {
  #threads: Thread<Job, Outcome>[] = [];

  constructor(
    readonly size: number,
    private readonly folder: string,
    private readonly tuning: Tuning,
  ) {}

  run(job: Job): Promise<Outcome> {
    this.#threads = this.#threads.filter(({ failure }) => !failure);
    const idlest = this.#threads.toSorted((a, b) => a.waiting.length - b.waiting.length)[0];
    if (idlest && (idlest.waiting.length === 0 || this.#threads.length === this.size)) return idlest.ask(job);
    const started = new Thread<Job, Outcome>('#job-thread', { folder: this.folder, tuning: this.tuning });
    this.#threads.push(started);
    return started.ask(job);
  }

  async cancelJobs(): Promise<void> {
    await Promise.all(this.#threads.map(({ worker }) => worker.terminate()));
  }
}
