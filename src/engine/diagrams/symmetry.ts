// Diagrams use no symmetry, but a spec that declares a false one must not hold on them and be refused by the other engine.
import type { Definition } from '../../spec/definition.js';
import { SpecError } from '../../spec/errors.js';
import { checkCulprit } from '../../spec/semantics/blame.js';
import { mustBeSymmetric, whyAsymmetric } from '../audit/proof.js';
import { explicitWith } from '../explicit/explicit.js';
import type { LearnedModel } from '../learning/learned-model.js';
import type { SearchOptions } from '../strategy/strategy.js';

/** Trying a check under every renaming of every state takes the explicit engine. */
export class UnprovedSymmetry extends SpecError {}

/** Throws unless the source of each check shows that it treats the ids alike, in all the states that `model` has met. */
export function requireProvedChecks(definition: Definition, { checks, layout }: LearnedModel): void {
  if (definition.groups.length === 0) return;
  const whyNot = whyAsymmetric(definition, layout);
  for (const check of checks.filter(mustBeSymmetric)) {
    const why = whyNot(check);
    if (!why) continue;
    const problem = `${checkCulprit(check).label} may not treat the symmetric ids alike, since it ${why}.`;
    const advice = 'Diagrams cannot test that. They gain nothing from symmetry, so add --no-symmetry.';
    throw new UnprovedSymmetry(`${problem} ${advice}`, { site: check.site });
  }
}

class Audited extends Error {}

/**
 * Begins an explicit search, for its tests of the symmetry. Returns whether that came to its end, in which case it has
 * tested the checks in every state.
 */
export async function auditSymmetry(model: LearnedModel, options: SearchOptions): Promise<boolean> {
  const opening = explicitWith(({ store }) => {
    if (store.size > options.tuning.auditSymmetryUntil) throw new Audited();
  });
  try {
    const { stopped } = await opening(model, { ...options, maxThreads: 1 });
    return stopped === undefined || stopped === 'depth';
  } catch (error) {
    if (error instanceof Audited) return false;
    throw error;
  }
}
