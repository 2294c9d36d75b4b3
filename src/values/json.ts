import { type Folder, fold } from './fold.js';

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

const jsonFolder: Folder<Json> = {
  primitive(value): Json {
    if (typeof value === 'bigint') return { '#bigint': String(value) };
    return typeof value === 'number' && !Number.isFinite(value) ? { '#number': String(value) } : value;
  },
  shortcut: (value, kind) =>
    kind === 'valueBag' ? { '#bag': Array.from(value as Iterable<unknown>, toJson) } : undefined,
  container(kind, entries): Json {
    const children = entries.map((entry) => entry[1]);
    if (kind === 'array') return children;
    if (kind === 'set' || kind === 'valueSet') return { '#set': children };
    // A record whose only key starts with "#" could be taken for one of the tags.
    const likeTag = entries.length === 1 && String(entries[0]![0]).startsWith('#');
    if (kind === 'record' && !likeTag) return Object.fromEntries(entries);
    return { [`#${kind}`]: entries.map(([key, child]) => [jsonFolder.primitive(key), child]) };
  },
};

/** Plain data as JSON, with tags such as `{"#set": [...]}` for what JSON lacks. */
export function toJson(value: unknown): Json {
  return fold(value, jsonFolder);
}
