export type Key = string | number | boolean | bigint | null;
export type Path = readonly Key[];

export function valueAt(state: unknown, path: Path): unknown {
  return path.reduce((value, key) => (value instanceof Map ? value.get(key) : Object(value)[key as string]), state);
}
