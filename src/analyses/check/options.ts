import { SpecError } from '../../spec/errors.js';
import { COUNT, FLAG, FUNCTION, OBJECT, POSITIVE, type Rule, validateOptions, WHOLE } from '../../spec/options.js';
import type { Params } from '../../spec/spec.js';
import { isObject } from '../../values/kinds.js';
import { ENGINES, type Engine } from './engines.js';

export interface Progress {
  /** `unreduced` is a second search, without symmetry, for liveness or a `sometimes` that the first could not settle. */
  phase: 'search' | 'unreduced' | 'trace' | 'liveness';
  states: number;
  depth: number;
  seconds: number;
  /** With `dir`: the size of its files. */
  diskBytes?: number;
  /** With `queue`: why nothing is being done, in a sentence, while that is so. */
  waiting?: string;
}

export interface CheckOptions<P = Params> {
  /** Values for some of the spec's parameters. The rest keep their defaults. */
  params?: Partial<P> | undefined;
  /** Checks only the properties with these names. */
  properties?: readonly string[] | undefined;
  /** `false` ignores `m.symmetric`. */
  symmetry?: boolean | undefined;
  /** How states are searched: one by one, or as sets. By default hustings chooses. */
  engine?: Engine | undefined;
  /** The most threads to use. The default is one for each core. */
  workers?: number | undefined;
  /** `true` goes on after a violation, so that every property is settled, each with its shortest trace. */
  continue?: boolean | undefined;
  /** Looks no further than this many steps. If there is more beyond them, the verdict is `incomplete`. */
  maxDepth?: number | undefined;
  maxStates?: number | undefined;
  /** The limit on time, in seconds. */
  maxTime?: number | undefined;
  /** The limit on the whole process's memory, in MiB. The default is 80% of what is available at the start. */
  maxMemory?: number | undefined;
  /** Keeps the search in this directory. The same call resumes it, and its states need not fit in memory. */
  dir?: string | undefined;
  /** With `dir`: the URL of a Redis or Valkey server, through which `hustings worker` processes get the work. */
  queue?: string | undefined;
  /** Runs the spec's functions on every state, on one thread, so that breakpoints and logging behave as usual. */
  plain?: boolean | undefined;
  /** Ends the search early, with the verdict `incomplete`. */
  signal?: AbortSignal | undefined;
  /** Called many times a second during a long search. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

export const MAX_WORKERS = 256;

export const OPTION_RULES: Record<keyof CheckOptions, Rule> = {
  params: OBJECT,
  properties: [
    'an array of one or more names',
    (value) => Array.isArray(value) && value.length > 0 && value.every((name) => typeof name === 'string'),
  ],
  symmetry: FLAG,
  engine: [`one of ${ENGINES.join(', ')}`, (value) => ENGINES.includes(value as Engine)],
  workers: [`a whole number from 1 to ${MAX_WORKERS}`, (value) => COUNT[1](value) && (value as number) <= MAX_WORKERS],
  continue: FLAG,
  maxDepth: WHOLE,
  maxStates: [COUNT[0], (value) => value === Infinity || COUNT[1](value)],
  maxTime: POSITIVE,
  maxMemory: POSITIVE,
  dir: ['the path of a directory', (value) => typeof value === 'string' && value !== ''],
  // It may hold a password, so it is checked where a refusal does not show it.
  queue: ['a URL', () => true],
  plain: FLAG,
  signal: ['an AbortSignal', (value) => isObject(value) && 'aborted' in value],
  onProgress: FUNCTION,
};

export function validateCheckOptions(options: unknown): void {
  validateOptions('check()', OPTION_RULES, options);
  const { plain, workers = 1, dir, queue, engine } = options as CheckOptions;
  if (plain && workers > 1)
    throw new SpecError('The plain semantics runs on one thread. Leave out "workers" or "plain".');
  if (queue !== undefined && dir === undefined)
    throw new SpecError('Workers on a queue share a directory, so "queue" needs "dir".');
  if (queue !== undefined && plain)
    throw new SpecError('The plain semantics runs on one thread. Leave out "queue" or "plain".');
  if (dir !== undefined && ![undefined, 'auto', 'explicit'].includes(engine))
    throw new SpecError(`The engine "${engine}" cannot keep a search in a directory. Leave out "engine" or "dir".`);
}
