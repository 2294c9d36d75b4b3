import election from '../../test/fixtures/specs/election.ts';
import twophase from '../specs/twophase.ts';

export const CASES = {
  small: [election, { params: { maxTerm: 1 } }],
  large: [twophase, { params: { nodes: 9 }, symmetry: false }],
};
