import type { Entry } from './entries.js';

/** By member of a `ValueSet`: what is worked out of it most often. Members never change. */
export const memberFacts = new WeakMap<object, { key: string; entries: readonly Entry[] }>();
