// Runs a scenario again and again, for a search, a fuzzer or a replay.

import { setTimeout } from 'node:timers/promises';
import { rethrowWithParams, SpecError } from '../../spec/errors.js';
import { ASSERTION, NO_DEADLOCK, type Scenario } from '../../spec/scenario/scenario.js';
import type { Params } from '../../spec/spec.js';
import { quote } from '../../values/text/escape.js';
import { now } from '../limits/clock.js';
import type { Limits } from '../limits/limits.js';
import { setActiveRun } from './context.js';
import { controlsFor } from './controls.js';
import { Emitters } from './emitters.js';
import { watchKeptFunctions } from './escapes.js';
import { Changes, setFakesAside } from './globals.js';
import { Recording } from './recording.js';
import { following, unrepeatable } from './repeating.js';
import { type Chooser, Run, type Usage } from './run.js';
import { inSlice, type Slice } from './slices.js';
import { VirtualTime } from './virtual-time.js';

/** A longer run is taken to go on for ever, unless the user says otherwise. */
export const MAX_STEPS = 1000;
const SLICE_MS = 50;
/** How long a deadlock is given to show that it was waiting for something real. */
const GRACE_MS = 50;

/** Work that makes runs. It yields after each, where the scheduler may pause. */
export type Runs<T> = Generator<void, T>;

export interface Plan {
  params: Params;
  maxSteps: number;
}

export class Scheduler {
  /** The properties that any run has declared. */
  readonly declared = new Set([ASSERTION, NO_DEADLOCK]);
  readonly isSelected: (property: string) => boolean;
  readonly usage: Usage = { calls: new Set(), emitters: new Emitters() };
  readonly #time = new VirtualTime();
  #slice: Slice | undefined;
  #refused: Run | undefined;
  /** Those of the latest run. */
  #params: Params = {};

  constructor(
    readonly scenario: Scenario,
    readonly limits: Limits,
    readonly selected?: readonly string[] | undefined,
  ) {
    this.isSelected = (property) => selected?.includes(property) ?? true;
  }

  get usesClock(): boolean {
    return this.#time.isUsed;
  }

  /** All use of the scheduler goes in here. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    const fakes = new Changes();
    setFakesAside(fakes);
    const stopWatching = watchKeptFunctions();
    fakes.undo();
    try {
      return await work();
    } catch (error) {
      if (error instanceof SpecError) error.trace ??= this.#refused?.recording?.trace();
      rethrowWithParams(error, this.#params);
    } finally {
      stopWatching();
    }
  }

  /** Takes `work` to its end. Between slices it calls `onPause`, and throws `Stop` if a limit has been reached. */
  async drive<T>(work: Runs<T>, onPause?: () => void): Promise<T> {
    const advance = (slice: Slice): IteratorResult<void, T> => {
      this.#slice = slice;
      const end = now() + SLICE_MS;
      let step = work.next();
      while (!step.done && now() < end) step = work.next();
      return step;
    };
    for (;;) {
      this.limits.check();
      const suspect = { label: `A step of ${quote(this.scenario.name)}`, site: this.scenario.site };
      const step = await inSlice(advance, this.limits, suspect);
      onPause?.();
      if (step.done) return step.value;
    }
  }

  /** Makes one run, for work that is being driven. It throws if the run is refused. */
  run(plan: Plan, chooser: Chooser, isRecorded = false): Run {
    const run = this.#runOnce(plan, chooser, isRecorded);
    if (this.usage.emitters.endRun() && !run.violation) {
      this.#runOnce(plan, following(run.picks), false);
      this.usage.emitters.endRun();
    }
    return run;
  }

  #runOnce({ params, maxSteps }: Plan, chooser: Chooser, isRecorded: boolean): Run {
    const { globals, settle } = this.#slice!;
    const recording = isRecorded ? new Recording() : undefined;
    this.#time.reset();
    this.#params = params;
    const { usage, isSelected } = this;
    const run = new Run({ chooser, maxSteps, time: this.#time, usage, isSelected, settle, recording });
    setActiveRun(run);
    run.execute(() => this.scenario.run(controlsFor(run), { ...params }), this.scenario.site);
    setActiveRun(undefined);
    run.isOver = true;
    globals.tidyAfter(run);
    for (const name of run.properties.keys()) this.declared.add(name);
    if (!run.refusal) return run;
    this.#refused = run;
    throw run.refusal;
  }

  /** Makes a run again, with its story, and refuses the scenario if it goes another way. */
  *repeat(plan: Plan, earlier: Run): Runs<Run> {
    yield;
    const again = this.run(plan, following(earlier.picks), true);
    if (again.fingerprint.hash === earlier.fingerprint.hash) return again;
    throw unrepeatable(this.scenario.site, earlier.recording, again.recording);
  }

  /** A run that waits for an event from outside looks like a deadlock, until that event comes. */
  async requireTrueDeadlock(run: Run): Promise<void> {
    if (run.violation?.property !== NO_DEADLOCK) return;
    await setTimeout(GRACE_MS);
    if (!run.wasWoken) return;
    this.#refused = run;
    const problem = 'The scenario waited for something outside its run, such as import() or an event of a real object.';
    throw new SpecError(`${problem} No schedule controls that. Do it before the scenario, or give the code a fake.`, {
      site: this.scenario.site,
    });
  }
}
