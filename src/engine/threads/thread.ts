import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';

/** A worker thread that answers its messages in their order. */
export class Thread<Message, Reply> {
  /** Why it has ended, if it has. */
  failure: Error | undefined;
  readonly waiting: { resolve(reply: Reply): void; reject(error: Error): void }[] = [];
  readonly worker: Worker;

  constructor(entry: '#worker' | '#job-thread', workerData: object, maxYoungGenerationSizeMb = 6) {
    // Compiled JavaScript with no inherited flags, so that no test runner or loader has to understand it.
    const file = createRequire(import.meta.url).resolve(entry);
    this.worker = new Worker(file, { workerData, execArgv: [], env: {}, resourceLimits: { maxYoungGenerationSizeMb } });
    this.worker.on('message', (reply) => this.waiting.shift()?.resolve(reply));
    this.worker.on('error', (error) => this.#fail(error));
    this.worker.on('exit', (code) => this.#fail(new Error(`A worker thread ended with code ${code}`)));
  }

  ask(message: Message): Promise<Reply> {
    this.worker.postMessage(message);
    return this.nextReply();
  }

  protected nextReply(): Promise<Reply> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
  }

  #fail(error: Error): void {
    this.failure ??= error;
    for (const { reject } of this.waiting.splice(0)) reject(this.failure);
  }
}
