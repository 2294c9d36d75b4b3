import { types } from 'node:util';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { normalize } from '../../src/values/copy.js';
import { guardFrozenValues } from '../../src/values/freeze.js';
import { agreesWithOracle } from '../support/agreement.js';

it('the proxies for specs outside strict mode change no result', { timeout: 120_000 }, async () => {
  guardFrozenValues();
  expect(types.isProxy(normalize({}))).toBe(true);
  await fc.assert(agreesWithOracle({ symmetry: true, workers: 2 }), { numRuns: 15, seed: 3, endOnFailure: true });
});
