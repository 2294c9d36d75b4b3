// Decides, from a function's source and all that it can reach, how it may be run. Nothing here rests on a sample.
import type { Check, Clause } from '../definition.js';
import { Callbacks } from './callbacks.js';
import { fieldsUsedBy } from './fields.js';
import { Reach } from './reach.js';

export interface Vetting {
  /**
   * Why it might tell a stand-in or a draft from a real value, read the clock or start async work, if it might. It
   * is then given real values, and watched.
   */
  obstacle: string | undefined;
  /** Whether a write of its to a frozen value might be dropped without an error. */
  dropsWrites: boolean;
  /** Whether it might delete an array's item. That leaves a hole, but in a draft it leaves `undefined`. */
  deletesItems: boolean;
  /** Whether it calls immer's `current` or `original`. */
  needsDraft: boolean;
  /** The only fields that it can get at, if it names them and the state is a record. */
  fields(): ReadonlySet<unknown> | undefined;
  callbacks: Callbacks;
}

function rootsOf(run: Check | Clause): [value: unknown, route: string[]][] {
  if (run.kind === 'constants') return run.values.map((value) => [value, [run.binding]]);
  // A tag is ours, and only copies the bindings.
  return run.kind === 'tag' ? [] : [['test' in run ? run.test : run.run, []]];
}

function fieldsOf(runs: readonly (Check | Clause)[]): Set<string> | undefined {
  const lists = runs.map((run) => {
    if (run.kind === 'constants' || run.kind === 'tag') return [];
    return fieldsUsedBy('test' in run ? run.test : run.run, run.kind === 'everyStep' ? 2 : 1);
  });
  return lists.includes(undefined) ? undefined : new Set(lists.flat() as string[]);
}

/** Vets a function together with the clauses whose values it is given. */
export function vet(runs: readonly (Check | Clause)[]): Vetting {
  const reach = new Reach(runs.flatMap(rootsOf));
  const { obstacle, needsDraft, closures } = reach;
  let fields: [Set<string> | undefined] | undefined;
  const domains = runs.flatMap((run) => (run.kind === 'for' ? run.run : []));
  return {
    obstacle,
    dropsWrites: obstacle !== undefined || [...closures].some((closure) => closure.dropsWrites),
    deletesItems: [...closures].some(({ source }) => source.deletesItems),
    needsDraft: needsDraft && obstacle === undefined,
    fields: () => (fields ??= [fieldsOf(runs)])[0],
    callbacks: new Callbacks(reach, domains),
  };
}
