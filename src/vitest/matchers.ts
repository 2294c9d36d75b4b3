import { check } from '../check/check.js';
import type { CheckOptions } from '../check/options.js';
import { type ConformOptions, conform } from '../conformance/conform.js';
import type { Driver } from '../conformance/driver.js';
import { fuzz } from '../fuzz/fuzz.js';
import type { FuzzOptions } from '../fuzz/options.js';
import { checkReport } from '../output/check.js';
import { conformanceText } from '../output/conformance.js';
import { errorText } from '../output/error.js';
import { fuzzReport } from '../output/fuzz.js';
import { unpainted } from '../output/style.js';
import { terminalText } from '../output/terminal.js';
import { SpecError } from '../spec/errors.js';
import type { Spec } from '../spec/spec.js';
import { quote } from '../text/escape.js';

interface Context {
  isNot: boolean;
  /** Its signal is aborted when the test times out, which must end the search too. */
  task?: { context?: { signal?: AbortSignal } };
}

interface Judgement {
  pass: boolean;
  message(): string;
}

/** `answer` is `undefined` if the run settled nothing, which fails with `.not` too. */
function judgement({ isNot }: Context, claim: string, answer: boolean | undefined, text: () => string): Judgement {
  const unsettled = answer === undefined ? ', but the run was incomplete' : '';
  return {
    pass: answer ?? isNot,
    message: () => `Expected the spec ${isNot ? 'not ' : ''}to ${claim}${unsettled}.\n\n${text()}`,
  };
}

/** A test runner shows only an error's message, so the trace goes there. */
function withTraceShown(error: unknown): never {
  if (error instanceof SpecError && error.trace) throw new Error(errorText(error, unpainted), { cause: error.cause });
  throw error;
}

const signalOf = ({ task }: Context): { signal?: AbortSignal } => ({ signal: task?.context?.signal });

export const matchers = {
  async toHold(this: Context, spec: Spec, options?: CheckOptions): Promise<Judgement> {
    const result = await check(spec, { ...signalOf(this), ...options }).catch(withTraceShown);
    const answer = result.verdict === 'incomplete' ? undefined : result.verdict === 'holds';
    return judgement(this, 'hold', answer, () => terminalText(checkReport(result), unpainted));
  },

  async toViolate(this: Context, spec: Spec, property: string, options?: CheckOptions): Promise<Judgement> {
    if (typeof property !== 'string') throw new SpecError("toViolate() needs a property's name first.");
    const result = await check(spec, { ...signalOf(this), ...options, properties: [property] }).catch(withTraceShown);
    const answer = result.verdict === 'incomplete' ? undefined : result.verdict === 'violated';
    return judgement(this, `violate ${quote(property)}`, answer, () => terminalText(checkReport(result), unpainted));
  },

  async toSurviveFuzzing(this: Context, spec: Spec, options?: FuzzOptions): Promise<Judgement> {
    const result = await fuzz(spec, { ...signalOf(this), ...options }).catch(withTraceShown);
    const answer = result.verdict === 'incomplete' ? undefined : result.verdict !== 'violated';
    return judgement(this, 'survive fuzzing', answer, () => terminalText(fuzzReport(result), unpainted));
  },

  async toBeImplementedBy(
    this: Context,
    spec: Spec,
    driver: Driver<unknown, unknown>,
    options?: ConformOptions,
  ): Promise<Judgement> {
    const result = await conform(spec, driver, options).catch(withTraceShown);
    return judgement(this, 'be implemented by the code', !result.departure, () => conformanceText(result, unpainted));
  },
};
