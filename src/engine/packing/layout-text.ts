// A layout as text, so that packed states can outlive the process that packed them.

import { keyOf } from '../../values/key.js';
import { valueOfKey } from '../../values/parse-key.js';
import type { Layout } from './layout.js';
import { Fallbacks } from './restart.js';

/** How much a layout holds: the count of each cell's values, and of the bits. */
export interface Extent {
  values: number[];
  bits: number;
}

export function extentOf(layout: Layout): Extent {
  return { values: layout.cells.map((cell) => layout.valuesOf(cell).length), bits: layout.cellAt.length };
}

/** The shape is not written down, since it follows from the initial states and the fallbacks. Nor is what is `known`. */
export function writeLayout(layout: Layout, known: Extent = { values: [], bits: 0 }): string {
  const { merged, opened, sealed } = layout.fallbacks;
  const values = layout.cells.map((cell) =>
    cell.id === cell.familyId ? layout.valuesOf(cell).slice(known.values[cell.id]) : [],
  );
  const bits = layout.cellAt.slice(known.bits).map((cell, at) => [cell.id, layout.memberAt[known.bits + at] ?? null]);
  return keyOf({ merged, opened, sealed, values, bits });
}

type Parts = Parameters<Layout['restore']>;

export function parseLayout(text: string): { values: Parts[0]; bits: Parts[1]; fallbacks: Fallbacks } {
  const { values, bits, ...fallbacks } = valueOfKey(text) as { values: Parts[0]; bits: Parts[1] };
  return { values, bits, fallbacks: Object.assign(new Fallbacks(), fallbacks) };
}
