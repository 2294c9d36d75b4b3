import { type Folder, fold } from '../fold.js';
import type { Primitive } from '../kinds.js';
import type { Path } from '../path.js';
import { quote } from './escape.js';

const WORD = /^[A-Za-z_$][\w$]*$/;
const RESERVED = new Set(['null', 'true', 'false', 'Infinity', 'undefined', 'absent']);

function showPrimitive(value: Primitive): string {
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'string') return String(value);
  return WORD.test(value) && !RESERVED.has(value) ? value : quote(value);
}

const textFolder: Folder<string> = {
  primitive: showPrimitive,
  shortcut: (value, kind) =>
    kind === 'valueBag' ? `{${Array.from(value as Iterable<unknown>, showValue).join(', ')}}` : undefined,
  container(kind, entries) {
    if (kind === 'record' || kind === 'map') {
      const fields = entries.map(([key, child]) => `${showPrimitive(key)}${kind === 'map' ? ' =>' : ':'} ${child}`);
      return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
    }
    const items = entries.map((entry) => entry[1]).join(', ');
    return kind === 'array' ? `[${items}]` : `{${items}}`;
  },
};

/** A value on one line. Strings are quoted only where they could be taken for something else. */
export function showValue(value: unknown): string {
  return value === undefined ? 'absent' : fold(value, textFolder);
}

/** A record's key, which may have been a number. */
export const showKey = (key: string): string => (/^\d+$/.test(key) ? key : showPrimitive(key));

export function showPath(path: Path): string {
  const parts = path.map((key, at) =>
    typeof key === 'string' && WORD.test(key) ? `${at > 0 ? '.' : ''}${key}` : `[${showPrimitive(key)}]`,
  );
  return parts.join('') || 'the state';
}

export function showArgs(args: Readonly<Record<string, unknown>>): string {
  return Object.entries(args)
    .map(([name, value]) => `${showPrimitive(name)} = ${showValue(value)}`)
    .join(', ');
}

/** An action's name, with its arguments if it has any. */
export function showStep(action: string, args: Readonly<Record<string, unknown>>): string {
  const shown = showArgs(args);
  return quote(action) + (shown && ` (${shown})`);
}
