// The search tests one state of each orbit. That settles a check for the others only if it treats the ids alike.

import type { Check } from '../../spec/definition.js';
import { checkCulprit } from '../../spec/semantics/blame.js';
import type { Trace } from '../../spec/trace.js';
import { ANSWERS, Orbits } from '../audit/orbits.js';
import { mustBeSymmetric, whyAsymmetric } from '../audit/proof.js';
import { Batch } from '../formats/batch.js';
import type { Packed } from '../formats/packed.js';
import { parentRowOf, ROWS } from '../formats/rows.js';
import type { Work } from '../limits/work.js';
import { pack } from '../packing/codec.js';
import type { LevelSearch } from './breadth-first.js';

const BATCHES_PER_PAUSE = 64;

/** For those of the checks whose source does not show that they treat the ids alike. */
function orbitsFor({ model, limits }: LevelSearch, checks: readonly Check[]): Orbits[] {
  if (checks.length === 0) return [];
  const { definition, layout, profile } = model;
  const whyNot = whyAsymmetric(definition, layout);
  return checks.flatMap((check) => {
    const why = whyNot(check);
    if (!why) return [];
    const { label } = checkCulprit(check);
    if (!profile.slowed.has(label)) profile.slowed.set(label, `it is tried under every renaming, since it ${why}`);
    return new Orbits(model, check, () => limits.check());
  });
}

/** Gives the steps from some states that change them, as pairs of (successor, parent), whether in bounds or not. */
type StepsFrom = (states: readonly Packed[]) => [Packed, Packed][];

/** Visits the states of one level, a batch at a time. */
function* visitLevel(
  search: LevelSearch,
  depth: number,
  visit: (states: Packed[], stepsFrom: StepsFrom) => void,
): Work {
  const { levels, plan, model, store, scheduler, limits } = search;
  const batch = new Batch({ ...plan, checks: plan.checks.map(() => 'off') });
  const stepsFrom: StepsFrom = (states) => {
    model.expander.refresh(batch);
    batch.load(states);
    model.expander.step(batch);
    return Array.from({ length: batch.count }, (_, at) => [
      batch.successor(at),
      states[parentRowOf(batch.origins[at]!)]!,
    ]);
  };
  const ranges = levels[depth] ?? [];
  for (let at = 0, batches = 0; at < ranges.length; at += 2) {
    for (let first = ranges[at]!; first < ranges[at + 1]!; first += ROWS) {
      const length = Math.min(ROWS, ranges[at + 1]! - first);
      visit(
        Array.from({ length }, (_, row) => store.state(first + row, model.layout.words)),
        stepsFrom,
      );
      model.trimTrees();
      limits.check();
      if (batches++ % BATCHES_PER_PAUSE === 0) yield* scheduler.pause();
    }
  }
}

/** Adds to `naming` each `sometimes` that some renaming of a state meets in fewer steps than its witness has. */
export function* findSoonerWitnesses(search: LevelSearch, traces: ReadonlyMap<Check, Trace>, naming: Set<Check>): Work {
  const { definition, layout } = search.model;
  const met = [...traces.keys()].filter((check) => check.kind === 'sometimes' && !naming.has(check));
  for (const orbits of orbitsFor(search, met)) {
    const { length } = traces.get(orbits.check)!.steps;
    function ask(states: readonly Packed[]): void {
      if (states.some((state) => orbits.answersOf(state) & ANSWERS.true)) naming.add(orbits.check);
    }
    if (length > 0) ask(definition.initials.map((state) => pack(layout, state)));
    for (let depth = 0; depth < length && !naming.has(orbits.check); depth++) {
      yield* visitLevel(search, depth, (states, stepsFrom) => {
        ask(states);
        if (definition.bounds.length > 0 && depth + 1 < length) ask(stepsFrom(states).map(([next]) => next));
      });
    }
  }
}

/**
 * Throws if a safety property or a bound tells the ids apart anywhere that it was asked in the first `levelCount` levels.
 * A property that has a trace is left out, since that stands. `onCovered` is told how many levels have passed.
 */
export function* requireSymmetricChecks(
  search: LevelSearch,
  levelCount: number,
  traces: ReadonlyMap<Check, unknown>,
  onCovered: (levels: number) => void,
): Work {
  const { definition, layout, checks } = search.model;
  const all = orbitsFor(
    search,
    checks.filter((check) => mustBeSymmetric(check) && !traces.has(check)),
  );
  if (all.length === 0) return onCovered(levelCount);
  const ofKind = (...kinds: Check['kind'][]): Orbits[] => all.filter(({ check }) => kinds.includes(check.kind));
  const [onStates, onStuck] = [ofKind('always', 'bound'), ofKind('noDeadlock')];
  // A state outside the bounds is tested, but never stored.
  const onSteps = [...ofKind('everyStep'), ...(definition.bounds.length > 0 ? onStates : [])];
  for (const initial of definition.initials.map((state) => pack(layout, state)))
    for (const orbits of onStates) orbits.compare(initial, initial);

  function compare(states: Packed[], stepsFrom: StepsFrom): void {
    for (const orbits of onStates) for (const state of states) orbits.compare(state, state);
    if (onSteps.length + onStuck.length === 0) return;
    const stuck = new Set(states);
    for (const [next, parent] of stepsFrom(states)) {
      stuck.delete(parent);
      for (const orbits of onSteps) orbits.compare(next, parent);
    }
    for (const orbits of onStuck) for (const state of stuck) orbits.compare(state, state);
  }

  for (let depth = 0; depth < levelCount; depth++) {
    yield* visitLevel(search, depth, compare);
    onCovered(depth + 1);
  }
}
