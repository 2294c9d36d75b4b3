// A model's functions, with all that they can reach, as data that can be sent to another thread.

/** A primitive, a symbol of the language by its name, or an object by its place in the list of nodes. */
export type Reference = { primitive: unknown } | { symbol: string } | { node: number };

export interface Property {
  key: Reference;
  value: Reference;
  flags: Pick<PropertyDescriptor, 'enumerable' | 'writable' | 'configurable'>;
}

export type ClonedNode =
  /** What every thread has: a built-in of the language, or one of ours. */
  | { kind: 'shared'; name: string }
  /** A member of a `ValueSet`, or a whole `ValueSet` or `ValueBag`, as its key. */
  | { kind: 'member' | 'collection'; key: string; isFrozen: boolean }
  | { kind: 'function'; text: string; name: string; length: number; variables: Map<string, Reference> }
  | {
      kind: 'object' | 'array' | 'set' | 'map';
      /** Left out for the kind's own. */
      prototype?: Reference;
      /** Of an object that is used only by name, just the named ones. */
      properties: Property[];
      /** A Set's members, or a Map's keys and values in turn. */
      items: Reference[];
      isExtensible: boolean;
    };

/** The first node is the whole. */
export type Clone = ClonedNode[];
