import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { clone, equal, ValueBag, ValueSet } from 'hustings';
import { describe, expect, it } from 'vitest';
import { compare } from '../../src/values/compare.js';
import { normalize } from '../../src/values/copy.js';
import { diff } from '../../src/values/diff.js';
import { toJson } from '../../src/values/json.js';
import { keyOf } from '../../src/values/key.js';

// Few and confusable, so that two random values are often equal or nearly so.
const primitive = fc.constantFrom(
  null,
  true,
  0,
  1,
  1n,
  Infinity,
  '',
  '1',
  '1,',
  'null',
  '1"1',
  ';',
  '#set',
  '__proto__',
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    primitive,
    fc.array(tie('value'), { maxLength: 2 }),
    fc.array(primitive, { maxLength: 2 }).map((items) => new Set(items)),
    fc.array(fc.tuple(primitive, tie('value')), { maxLength: 2 }).map((entries) => new Map(entries)),
    fc.array(fc.tuple(primitive.map(String), tie('value')), { maxLength: 2 }).map(Object.fromEntries),
  ),
}));
const holds = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 3000 });

describe('plain data', () => {
  it('has one key, one JSON form and no differences exactly when it is equal', () => {
    holds(value, value, (a, b) => {
      const same = isDeepStrictEqual(a, b);
      const json = (each) => JSON.stringify(toJson(each));
      expect([equal(a, b), keyOf(a) === keyOf(b), json(a) === json(b), diff(a, b).length === 0]).toEqual([
        same,
        same,
        same,
        same,
      ]);
    });
  });

  it('is totally ordered', () => {
    holds(value, value, value, (...three) => {
      const [a, b, c] = three.sort(compare);
      expect(Math.sign(compare(a, b)) + Math.sign(compare(b, a))).toBe(0);
      expect(compare(a, c)).toBeLessThanOrEqual(0);
    });
  });

  it('survives copying', () => {
    holds(value, (each) => isDeepStrictEqual(clone(normalize(each)), each));
  });

  it('treats -0 as 0, and an undefined property as absent', () => {
    expect(normalize({ a: -0, b: undefined })).toStrictEqual({ a: 0 });
  });

  it('has tags in JSON for what JSON lacks', () => {
    expect(toJson([new Set([2, 1]), new ValueSet([{}]), new Map([[1n, -Infinity]]), { '#set': 1 }])).toEqual([
      { '#set': [1, 2] },
      { '#set': [{}] },
      { '#map': [[{ '#bigint': '1' }, { '#number': '-Infinity' }]] },
      { '#record': [['#set', 1]] },
    ]);
  });
});

describe('a ValueSet', () => {
  it('behaves as a sorted list without repeats', () => {
    holds(fc.array(fc.tuple(fc.boolean(), value), { maxLength: 12 }), (changes) => {
      const set = new ValueSet();
      let list = [];
      for (const [adding, item] of changes) {
        const others = list.filter((other) => !isDeepStrictEqual(other, item));
        expect(adding ? set.has(item) : set.delete(item)).toBe(others.length < list.length);
        if (adding) set.add(item);
        list = adding ? [...others, item] : others;
      }
      return equal([...set], list.sort(compare)) && set.size === list.length;
    });
  });

  it('copies and freezes its members', () => {
    const member = { log: [1] };
    const set = new ValueSet([member]);
    member.log.push(2);
    expect([...set]).toEqual([{ log: [1] }]);
    expect(() => [...set][0].log.push(2)).toThrow(TypeError);
  });
});

describe('a ValueBag', () => {
  it('behaves as a sorted list with repeats', () => {
    holds(fc.array(fc.tuple(fc.boolean(), value), { maxLength: 12 }), (changes) => {
      const bag = new ValueBag();
      const list = [];
      for (const [adding, item] of changes) {
        const at = list.findIndex((other) => isDeepStrictEqual(other, item));
        expect(bag.count(item)).toBe(list.filter((other) => isDeepStrictEqual(other, item)).length);
        expect(adding ? bag.has(item) : bag.delete(item)).toBe(at >= 0);
        if (adding) list.push(item) && bag.add(item);
        else if (at >= 0) list.splice(at, 1);
      }
      return equal([...bag], list.sort(compare)) && equal(clone(bag), new ValueBag(list.reverse()));
    });
  });

  it('differs from a bag with fewer copies, and has a tag of its own in JSON', () => {
    expect(equal(new ValueBag([1, 1]), new ValueBag([1]))).toBe(false);
    expect(toJson(new ValueBag([2, 1, 2]))).toEqual({ '#bag': [1, 2, 2] });
  });
});

it.each([Array, Set, Map, ValueSet, ValueBag])('refuses a subclass of %o, whose methods a copy would lose', (Base) => {
  class Bounded extends Base {}
  expect(() => clone({ cache: new Bounded() })).toThrow('an instance of Bounded is not plain data');
});
