import type { CheckResult } from '../../check/result.js';
import type { Trace } from '../../spec/trace.js';
import { printable } from '../../text/escape.js';
import { type Json, toJson } from '../../values/json.js';

/** Raised when a field changes its meaning or goes away. */
const FORMAT_VERSION = 1;

function traceJson({ initial, steps }: Trace): Json {
  return {
    initial: toJson(initial),
    steps: steps.map(({ action, args, actor, events, state }) => ({
      action,
      args: toJson(args),
      ...(actor && { actor }),
      ...(events && { events: toJson(events) }),
      state: toJson(state),
    })),
  };
}

export function resultJson(result: CheckResult): string {
  const properties = result.properties.map(({ trace, ...property }) => ({
    ...property,
    ...(trace && { trace: traceJson(trace) }),
  }));
  // JSON leaves some of a terminal's control characters as they are. Their escapes mean the same.
  return `${printable(JSON.stringify({ version: FORMAT_VERSION, ...result, params: toJson(result.params), properties }))}\n`;
}
