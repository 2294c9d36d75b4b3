// A test's fake timers replace the global `performance`.
import { performance } from 'node:perf_hooks';
import { getHeapStatistics } from 'node:v8';

export type StopReason = 'states' | 'time' | 'memory' | 'interrupt';

/** Ends a search early. */
export class Stop extends Error {
  constructor(readonly reason: StopReason) {
    super(reason);
  }
}

export interface LimitOptions {
  maxStates?: number | undefined;
  maxTime?: number | undefined;
  maxMemory?: number | undefined;
  signal?: AbortSignal | undefined;
}

const MIB = 2 ** 20;
/** The part of the memory available at the start that a search may take, unless it is told otherwise. */
const DEFAULT_SHARE = 0.8;
/** Running out of heap cannot be caught, and growing a large Map needs room for two. */
const HEAP_SHARE = 0.6;
const YOUNG_HEAP = 48 * MIB;
const MEASURE_EVERY_MS = 10;

export class Limits {
  readonly maxStates: number;
  readonly maxBytes: number;
  readonly #startedAt = performance.now();
  #signal: AbortSignal | undefined;
  #deadline: number;
  #measuredAt = 0;
  #watchMemory = true;

  constructor({ maxStates = Infinity, maxTime = Infinity, maxMemory, signal }: LimitOptions) {
    this.maxStates = maxStates;
    this.#deadline = this.#startedAt + maxTime * 1000;
    this.#signal = signal;
    // `availableMemory` knows a container's limit.
    const available = process.memoryUsage.rss() + DEFAULT_SHARE * process.availableMemory();
    this.maxBytes = maxMemory === undefined ? available : maxMemory * MIB;
  }

  get seconds(): number {
    return (performance.now() - this.#startedAt) / 1000;
  }

  /** Throws `Stop` if a limit other than that on states has been reached. It is cheap enough to call often. */
  check(): void {
    if (this.#signal?.aborted) throw new Stop('interrupt');
    const now = performance.now();
    if (now > this.#deadline) throw new Stop('time');
    if (!this.#watchMemory || now < this.#measuredAt + MEASURE_EVERY_MS) return;
    this.#measuredAt = now;
    this.requireRoom(0);
    const heap = getHeapStatistics();
    if (heap.used_heap_size > HEAP_SHARE * (heap.heap_size_limit - YOUNG_HEAP)) throw new Stop('memory');
  }

  hasRoom(bytes: number): boolean {
    return process.memoryUsage.rss() + bytes <= this.maxBytes;
  }

  requireRoom(bytes: number): void {
    if (!this.hasRoom(bytes)) throw new Stop('memory');
  }

  dropDeadline(): void {
    this.#deadline = Infinity;
  }

  /** Nothing stops the work from here on, not even an interrupt. */
  dropAll(): void {
    this.dropDeadline();
    this.#watchMemory = false;
    this.#signal = undefined;
  }

  /** Lifts the limits while `work` runs, for this many seconds. An interrupt still stops it. */
  async lifted<T>(seconds: number, work: () => Promise<T>): Promise<T> {
    const deadline = this.#deadline;
    this.#deadline = performance.now() + seconds * 1000;
    this.#watchMemory = false;
    try {
      return await work();
    } finally {
      this.#deadline = deadline;
      this.#watchMemory = true;
    }
  }
}

/** Why an error ends a search as incomplete, if it does. The system can refuse memory before our limit does. */
function stopReasonOf(error: unknown): StopReason | undefined {
  if (error instanceof Stop) return error.reason;
  return error instanceof RangeError && /allocation failed|maximum size exceeded/.test(error.message)
    ? 'memory'
    : undefined;
}

/** Returns why a limit or an interrupt ended the work, if one did. */
export async function untilStopped(work: () => Promise<unknown>): Promise<StopReason | undefined> {
  try {
    await work();
    return undefined;
  } catch (error) {
    const reason = stopReasonOf(error);
    if (!reason) throw error;
    return reason;
  }
}
