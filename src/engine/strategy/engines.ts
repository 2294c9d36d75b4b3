// What can be said of the engines without loading them.
import type { Definition } from '../../spec/definition.js';
import type { Site } from '../../spec/site.js';
import { quote } from '../../values/text/escape.js';
import type { SearchOptions } from './strategy.js';

/** What became of the diagrams in one search. */
export interface DiagramStats {
  /**
   * They were `used` for the result, or the explicit search `ended first`. Or they were dropped, because a state was
   * `too wide`, they had found more than `--max-states`, there was `no memory` for them, or a
   * property or a bound has an `unproved symmetry`, which only the explicit engine can test.
   */
  outcome: 'used' | 'ended first' | 'too wide' | 'too many states' | 'no memory' | 'unproved symmetry';
  /** The states that they had found, roughly. */
  states: number;
  /** The most that were in use at once. */
  nodes: number;
  /** Their work, which is what the choice of engine goes by. */
  operations: number;
  seconds: number;
}

export interface Obstacle {
  task: string;
  advice: string;
  site?: Site;
}

export function whyNotDiagrams({ liveness: [property] }: Definition, { plain }: SearchOptions): Obstacle | undefined {
  if (plain) return { task: 'use the plain semantics', advice: 'Leave out --plain, or use --engine explicit.' };
  return (
    property && {
      task: `check liveness, such as ${quote(property.name)}`,
      advice: 'Name the other properties with --property, or use --engine explicit.',
      site: property.site,
    }
  );
}
