// The Informal Trace Format, of Apalache and Quint.

import { statesOf, type Trace } from '../../spec/trace.js';
import { type Folder, fold } from '../../values/fold.js';
import { groupBy } from '../../values/group-by.js';
import type { Json } from '../../values/json.js';
import { keyOf } from '../../values/key.js';
import { kindOf } from '../../values/kinds.js';
import { showArgs } from '../../values/text/values.js';
import type { Report } from '../report.js';

/** Readers take such a name for a tag of the format, or drop it. */
const isReserved = (key: unknown): boolean => /^(#|__)/.test(String(key));

function counts(bag: Iterable<unknown>): Json {
  return { '#map': [...groupBy(bag, keyOf).values()].map((copies) => [toItf(copies[0]), toItf(copies.length)]) };
}

// The format has no null and no fraction, so those are variants.
const folder: Folder<Json> = {
  primitive(value): Json {
    if (value === null) return { tag: 'None', value: { '#tup': [] } };
    if (typeof value === 'bigint' || Number.isInteger(value)) return { '#bigint': String(BigInt(value)) };
    return typeof value === 'number' ? { tag: 'Number', value: String(value) } : value;
  },
  shortcut: (value, kind) => (kind === 'valueBag' ? counts(value as Iterable<unknown>) : undefined),
  container(kind, entries): Json {
    const children = entries.map((entry) => entry[1]);
    if (kind === 'array') return children;
    if (kind === 'set' || kind === 'valueSet') return { '#set': children };
    const likeVariant = entries.map(([key]) => key).join() === 'tag,value';
    if (kind === 'record' && !likeVariant && !entries.some(([key]) => isReserved(key)))
      return Object.fromEntries(entries);
    return { '#map': entries.map(([key, child]) => [folder.primitive(key), child]) };
  },
};

function toItf(value: unknown): Json {
  return fold(value, folder);
}

/** The fields of the states are the variables, if all have the same. Otherwise there is one, named `state`. */
export function* itfOf({ title, params }: Report, name: string, trace: Trace): Generator<string> {
  const states = statesOf(trace);
  const fields = Object.keys(states[0] as object);
  const fits = (state: unknown): boolean =>
    kindOf(state) === 'record' && keyOf(Object.keys(state as object)) === keyOf(fields);
  const splits = fields.length > 0 && !fields.some(isReserved) && states.every(fits);
  const head = {
    '#meta': { format: 'ITF', source: title, property: name, description: showArgs(params as Record<string, unknown>) },
    vars: splits ? fields : ['state'],
  };
  yield `${JSON.stringify(head).slice(0, -1)},"states":[`;
  for (const [index, state] of states.entries()) {
    const step = trace.steps[index - 1];
    const variables = Object.entries(splits ? (state as object) : { state }).map(([key, value]) => [key, toItf(value)]);
    const meta = { index, ...(step && { action: step.action, args: toItf(step.args) }) };
    yield (index > 0 ? ',' : '') + JSON.stringify({ '#meta': meta, ...Object.fromEntries(variables) });
  }
  yield `]${trace.loop === undefined ? '' : `,"loop":${trace.loop}`}}\n`;
}
