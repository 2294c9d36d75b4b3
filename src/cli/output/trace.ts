import type { Trace } from '../../spec/trace.js';
import { changeLines } from '../../text/changes.js';
import { printable } from '../../text/escape.js';
import { showArgs, showPath, showValue } from '../../text/values.js';
import { entriesOf } from '../../values/entries.js';
import { kindOf } from '../../values/kinds.js';
import type { Path } from '../../values/path.js';
import { columns, type Paint } from './style.js';

/** A value longer than this is shown field by field. */
const ONE_LINE = 72;

function fieldRows(value: unknown, path: Path): [string, string][] {
  const kind = kindOf(value);
  const text = showValue(value);
  const splits =
    kind !== 'primitive' && kind !== 'set' && kind !== 'valueSet' && (path.length === 0 || text.length > ONE_LINE);
  return splits
    ? entriesOf(value, kind).flatMap(([key, child]) => fieldRows(child, [...path, key]))
    : [[showPath(path), text]];
}

/** The initial state, and then each step with only what it changed. */
export function traceLines({ initial, steps }: Trace, paint: Paint): string[] {
  const width = String(steps.length).length;
  const indent = ' '.repeat(width + 6);
  const dim = (text: string): string => paint('dim', text);
  const start = [`  ${paint('bold', 'Initial state')}`, ...columns(fieldRows(initial, []), indent, dim)];
  return start.concat(
    steps.flatMap(({ action, args, state }, at) => {
      const changes = changeLines(steps[at - 1]?.state ?? initial, state).map(
        ({ field, sign, text }): [string, string] => [
          field,
          sign === '' ? text : paint(sign === '+' ? 'green' : 'red', `${sign} ${text}`),
        ],
      );
      const title = `  ${String(at + 1).padStart(width)}. ${paint(['bold', 'cyan'], printable(action))}  ${showArgs(args)}`;
      return [title.trimEnd(), ...columns(changes, indent, dim)];
    }),
  );
}
