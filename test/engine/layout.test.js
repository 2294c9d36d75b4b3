import fc from 'fast-check';
import { transitionSystem, ValueBag, ValueSet } from 'hustings';
import { expect, it } from 'vitest';
import { pack, unpack } from '../../src/engine/packing/codec.js';
import { Group } from '../../src/engine/packing/group.js';
import { Layout } from '../../src/engine/packing/layout.js';
import { parseLayout, writeLayout } from '../../src/engine/packing/layout-text.js';
import { Fallbacks, Restart } from '../../src/engine/packing/restart.js';
import { keyOf } from '../../src/values/key.js';
import { valueOfKey } from '../../src/values/parse-key.js';
import { compile, specSources } from '../support/random-spec.js';

function packAll(states, initials, group) {
  for (const fallbacks = new Fallbacks(); ; ) {
    try {
      const layout = new Layout(initials, group, fallbacks, 2);
      return { layout, packed: states.map((state) => pack(layout, state)) };
    } catch (error) {
      if (!(error instanceof Restart)) throw error;
    }
  }
}

it('a layout that is written down and read back packs and unpacks as before', () => {
  const agrees = fc.property(specSources, (source) => {
    const { initial, successors } = transitionSystem(compile(source));
    const states = [...initial];
    for (let at = 0; at < 8 && at < states.length; at++)
      states.push(...successors(states[at]).map(({ state }) => state));
    const group = new Group([Object.keys(initial[0].node)]);
    const { layout, packed } = packAll(states, initial, group);
    const { values, bits, fallbacks } = parseLayout(writeLayout(layout));
    const again = new Layout(initial, group, fallbacks);
    again.restore(values, bits);
    expect(packed.map((state) => keyOf(unpack(again, state)))).toEqual(states.map(keyOf));
    expect(states.map((state) => pack(again, state))).toEqual(states.map((state) => pack(layout, state)));
  });
  fc.assert(agrees, { numRuns: 25, seed: 4 });
});

it('a key is read back as its value', () => {
  const value = [
    ...[null, true, -1.5e300, -Infinity, 2n ** 70n, '', '3"a;b,', '[', { '': { ';': [] } }],
    ...[new Set([1, '1']), new Map([[false, {}]]), new ValueSet([[1]]), new ValueBag(['a', 'a'])],
  ];
  expect(valueOfKey(keyOf(value))).toEqual(value);
});
