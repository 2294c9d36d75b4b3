import { normalize } from './copy.js';
import { fromEntries } from './entries.js';
import { fold } from './fold.js';

/** Maps ids to ids, one to one. Strings that it leaves out stay as they are. */
export type Renaming = ReadonlyMap<string, string>;

/** A normalised copy of `value` with each id replaced, as a value or as a key. */
export function rename<T>(value: T, renaming: Renaming): T {
  const primitive = <P>(item: P): P => (renaming.get(item as string) as P | undefined) ?? item;
  const renamed = fold<unknown>(value, {
    primitive,
    container: (kind, entries, original) =>
      fromEntries(
        kind,
        entries.map(([key, child]) => [primitive(key), child]),
        original,
      ),
  });
  return normalize(renamed as T);
}
