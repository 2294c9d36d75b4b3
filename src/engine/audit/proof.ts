import type { Check, Definition } from '../../spec/definition.js';
import { vettingOf } from '../../spec/semantics/calling.js';
import { Abstraction } from '../../spec/vetting/symmetry/abstract.js';
import { whyUnproved } from '../../spec/vetting/symmetry/interpreter.js';
import type { Layout } from '../packing/layout.js';
import { abstractState } from './abstract-state.js';

/** The other kinds may name ids. */
export const mustBeSymmetric = ({ kind }: Check): boolean => kind !== 'sometimes' && kind !== 'observed';

/** Says why a check's source does not show that it treats the ids alike in the states met so far, if it does not. */
export function whyAsymmetric({ groups }: Definition, layout: Layout): (check: Check) => string | undefined {
  const abstraction = new Abstraction(groups);
  const state = abstractState(layout, abstraction);
  return (check) => (vettingOf(check).obstacle ? 'could not be vetted' : whyUnproved(check.test, state, abstraction));
}
