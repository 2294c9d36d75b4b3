import { SpecError } from '../spec/errors.js';
import type { Trace } from '../spec/trace.js';
import { showPath } from '../text/values.js';
import { equal } from '../values/compare.js';
import { clone, normalize } from '../values/copy.js';
import { NotPlainData } from '../values/kinds.js';
import type { Driver } from './driver.js';

/** Where the code first left the spec. */
export interface Departure<S = unknown> {
  /** It ends with the step at which it did. With no steps, the two differed at the start. */
  trace: Trace<S>;
  expected: unknown;
  /** What the code's state was, or what it threw. */
  actual?: unknown;
  error?: unknown;
}

function plain(value: unknown, source: string): unknown {
  if (value === undefined) throw new SpecError(`The driver's ${source}() returned nothing. Is a "return" missing?`);
  try {
    return normalize(value);
  } catch (error) {
    if (!(error instanceof NotPlainData)) throw error;
    throw new SpecError(
      `The driver's ${source}() must return plain data, but ${showPath(error.path)} is ${error.problem}. ${error.fix}`,
    );
  }
}

/** Takes a fresh implementation through a trace, and compares the two after each step. */
export async function drive<Real>(
  driver: Driver<unknown, Real>,
  { initial, steps }: Trace,
): Promise<Departure | undefined> {
  const real = await driver.start(clone(initial));
  try {
    for (let taken = 0; taken <= steps.length; taken++) {
      const step = steps[taken - 1];
      const state = step?.state ?? initial;
      const expected = driver.view ? plain(await driver.view(state), 'view') : state;
      const departure = (): Departure => ({ trace: { initial, steps: steps.slice(0, taken) }, expected });
      let projected: unknown;
      try {
        if (step) await driver.actions[step.action]!(real, clone(step.args), step);
        projected = await driver.project(real);
      } catch (error) {
        return { ...departure(), error };
      }
      const actual = plain(projected, 'project');
      if (!equal(actual, expected)) return { ...departure(), actual };
    }
    return undefined;
  } finally {
    await driver.stop?.(real);
  }
}
