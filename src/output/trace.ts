import type { Trace } from '../spec/trace.js';
import { changeLines } from '../text/changes.js';
import { printable } from '../text/escape.js';
import { showArgs, showPath, showValue } from '../text/values.js';
import { equal } from '../values/compare.js';
import { type Entry, entriesOf } from '../values/entries.js';
import { kindOf } from '../values/kinds.js';
import type { Key } from '../values/path.js';
import { columns, type Paint } from './style.js';

/** A value longer than this is shown field by field. */
const ONE_LINE = 72;

/** Neighbouring keys of a record whose values are equal and too long for a line, such as nodes that start alike. */
function alike(entries: Entry[]): { keys: Key[]; value: unknown }[] {
  const runs: { keys: Key[]; value: unknown }[] = [];
  for (const [key, value] of entries) {
    const last = runs.at(-1);
    if (last && showValue(value).length > ONE_LINE && equal(last.value, value)) last.keys.push(key);
    else runs.push({ keys: [key], value });
  }
  return runs;
}

function fieldRows(value: unknown, field: string): [string, string][] {
  const kind = kindOf(value);
  const text = showValue(value);
  const splits = (kind === 'record' || kind === 'array' || kind === 'map') && (field === '' || text.length > ONE_LINE);
  if (!splits) return [[field || showPath([]), text]];
  return alike(entriesOf(value, kind)).flatMap(({ keys, value: child }) => {
    const name = keys.length === 1 ? showPath(keys) : `{${keys.map(showValue).join(', ')}}`;
    return fieldRows(child, field === '' || name.startsWith('[') ? field + name : `${field}.${name}`);
  });
}

function lassoEnding(loop: number, length: number): string {
  if (loop === length) return 'It stays here for ever.';
  return `That is the ${loop === 0 ? 'initial state' : `state after step ${loop}`} again. Steps ${loop + 1} to ${length} repeat for ever.`;
}

/** The initial state, and then each step with only what it changed. */
export function traceLines({ initial, steps, loop }: Trace, paint: Paint): string[] {
  const width = String(steps.length).length;
  const indent = ' '.repeat(width + 6);
  const dim = (text: string): string => paint('dim', text);
  const start = [`  ${paint('bold', 'Initial state')}`, ...columns(fieldRows(initial, ''), indent, dim)];
  return start.concat(
    steps.flatMap(({ action, args, state }, at) => {
      const changes = changeLines(steps[at - 1]?.state ?? initial, state).map(
        ({ field, sign, text }): [string, string] => [
          field,
          sign === '' ? text : paint(sign === '+' ? 'green' : 'red', `${sign} ${text}`),
        ],
      );
      const title = `  ${String(at + 1).padStart(width)}. ${paint(['bold', 'cyan'], printable(action))}  ${showArgs(args)}`;
      const opening = at === loop ? [`  ${paint(['bold', 'yellow'], 'The loop starts here.')}`] : [];
      return [...opening, title.trimEnd(), ...columns(changes, indent, dim)];
    }),
    loop === undefined ? [] : [`  ${paint(['bold', 'yellow'], lassoEnding(loop, steps.length))}`],
  );
}
