import assert from 'node:assert';
import { equal, range, ValueSet } from 'hustings';
import { describe, expect, it } from 'vitest';
import { readClone } from '../../src/spec/cloning/read.js';
import { writeClone } from '../../src/spec/cloning/write.js';
import { dataFor, FAST_READS, SWITCHES } from '../support/idioms.js';

const cloneOf = (callable) => readClone(structuredClone(writeClone({ callable }))).callable;

class Ruler {
  constructor(unit) {
    this.unit = unit;
  }
  measure(n) {
    return n * this.unit;
  }
}

describe('a clone gives what its original gives', () => {
  const ruler = new Ruler(3);
  const table = new Map([['a', { v: 1n }]]);
  const [member] = new ValueSet([{ n: 1 }]);
  const same = { list: [1], again: undefined };
  same.again = same.list;
  const scratch = { last: 0 };
  const remember = (n) => void (scratch.last = n);
  const stack = [];
  const tools = { twice: (n) => 2 * n, unused: new WeakMap() };
  const isEven = (n) => n === 0 || isOdd(n - 1);
  const isOdd = (n) => n !== 0 && isEven(n - 1);
  const frozen = Object.freeze([1]);
  const wrapper = Object.defineProperty((...all) => all, 'length', { value: 2 });

  it.each([
    ['a method of an instance', () => ruler.measure(2), 6],
    ['a Map', () => table.get('a').v + 1n, 2n],
    ['a member of a set, by identity', () => [...new ValueSet([{ n: 1 }])][0] === member, true],
    ['one object under two names', () => same.list === same.again, true],
    ['what one function writes and another reads', () => remember(5) ?? scratch.last, 5],
    ['the length of an outer array that it changes', () => [stack.push(1), stack.length, stack.pop()], [1, 1, 1]],
    ['a part of an object whose other parts cannot be cloned', () => tools.twice(4), 8],
    ['functions that call each other', () => isEven(7), false],
    ['a field that is absent', () => tools.twice.length + (scratch.absent ?? 1), 2],
    ['the length that a wrapper was given', () => wrapper.length, 2],
    ['built-ins', () => [Math.max(1, 2), Array.from(new Set([1])), Number.MAX_SAFE_INTEGER > 0], [2, [1], true]],
    ['our own helpers', () => equal(range(1, 2), [1, 2]), true],
  ])('%s', (_, callable, expected) => {
    expect([callable(), cloneOf(callable)()]).toEqual([expected, expected]);
  });

  it.each([
    ['a write to a frozen value', () => frozen.push(2)],
    ['an assertion', () => assert.ok(frozen.length === 2)],
  ])('and throws on %s', (_, callable) => {
    expect(cloneOf(callable)).toThrow(/not extensible|falsy|false == true/);
  });

  it('for each idiom that can be cloned, which is most of those on the fast path', () => {
    const cloned = FAST_READS.filter((idiom) => writeClone({ idiom }));
    for (const idiom of cloned)
      for (const switches of [[], SWITCHES])
        expect(cloneOf(idiom)(dataFor(switches)), `${idiom}`).toEqual(idiom(dataFor(switches)));
    expect(cloned.length).toBeGreaterThan(0.8 * FAST_READS.length);
  });
});

describe('no clone is made of a function that uses', () => {
  let shared = 0;
  const cache = new WeakMap();
  const pattern = /a/;
  const lazy = {
    get now() {
      return 1;
    },
  };
  const proxy = new Proxy({}, {});
  const mark = Symbol('mark');
  const counted = Object.assign(() => 1, { calls: 0 });
  function Reply() {}
  function Refusal() {}
  Refusal.prototype = Object.create(Reply.prototype);
  const reply = new Reply();
  const sequence = {
    *[Symbol.iterator]() {
      yield 1;
    },
  };

  it.each([
    ['an outer variable that it assigns', () => ++shared],
    ['a WeakMap', (s) => cache.get(s)],
    ['a regular expression from outside', (s) => pattern.test(s)],
    ['a getter', () => lazy.now],
    ['a proxy', () => proxy.x],
    ['a symbol of its own', (s) => s === mark],
    ['a class', () => new Ruler(1)],
    ['a constructor and an instance of it', () => reply instanceof Reply],
    ['a constructor that inherits', () => new Refusal() instanceof Reply],
    ['a method with a computed name', () => [...sequence]],
    ['the arguments of the function around it', new Function("'use strict'; return () => arguments[0]")(1)],
    ['a property of a function', () => counted.calls],
    ['a native that is not listed', () => structuredClone(1)],
    ['the console', () => console.log(1)],
    ['code outside strict mode', new Function('return this')],
  ])('%s', (_, callable) => {
    expect(writeClone({ callable })).toBeUndefined();
  });
});
