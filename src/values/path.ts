export type Key = string | number | boolean | bigint | null;
export type Path = readonly Key[];
