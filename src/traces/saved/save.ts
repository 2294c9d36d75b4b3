import { requireReplaceable } from '../../files/read.js';
import { requireWritable, writeWhole } from '../../files/write.js';
import type { Trace } from '../../spec/trace.js';
import { toJson } from '../../values/json.js';
import { stepJson } from '../json.js';
import { FORMAT, VERSION } from './format.js';

/** The result of `check` or of `fuzz`. */
export interface Outcome {
  spec: string;
  params: unknown;
  properties: readonly { name: string; verdict: string; trace?: Trace }[];
  /** In place of a result: an error in the spec, and the way to it. */
  error?: { message: string; trace: Trace };
}

/** Refuses to overwrite anything but a saved trace, so that `--save-trace spec.ts` cannot destroy a spec. */
export function requireRoomForTrace(file: string): void {
  requireWritable(file);
  requireReplaceable(file, FORMAT, 'a saved trace');
}

export interface TraceToSave extends Pick<Outcome, 'spec' | 'params'> {
  source?: string | undefined;
  property: string;
  error?: string | undefined;
  trace: Trace;
}

/** The text of the file, in pieces. A line for each step keeps the file small, and its diffs readable. */
export function* savedText({ spec, source, params, property, error, trace }: TraceToSave): Generator<string> {
  const head = { format: FORMAT, version: VERSION, spec, source, params: toJson(params), property, error };
  const empty = { initial: toJson(trace.initial), loop: trace.loop, lanes: trace.lanes, steps: [] };
  yield JSON.stringify({ ...head, trace: empty }).slice(0, -']}}'.length);
  for (const [at, step] of trace.steps.entries()) yield `${at > 0 ? ',' : ''}\n${JSON.stringify(stepJson(step))}`;
  yield '\n]}}\n';
}

export function writeTrace(file: string, { spec, params, properties, error }: Outcome, source?: string): boolean {
  const violated = properties.find(({ verdict, trace }) => verdict === 'violated' && trace);
  const trace = violated?.trace ?? error?.trace;
  if (!trace) return false;
  requireRoomForTrace(file);
  writeWhole(file, savedText({ spec, source, params, property: violated?.name ?? '', error: error?.message, trace }));
  return true;
}
