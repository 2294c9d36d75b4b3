import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { Branch } from '../../src/engine/packing/shape.js';
import { Unpacker } from '../../src/engine/packing/unpacker.js';
import { PlainPath } from '../../src/engine/stepping/plain-path.js';
import { Pacer } from '../../src/engine/threads/pacer.js';
import * as matching from '../../src/values/matches.js';
import { agreesWithOracle, withoutAudits } from '../support/agreement.js';
import { specSourcesWith } from '../support/random-spec.js';
import { checkThreaded, specOf } from '../support/specs.js';

const runs = Number(process.env.RUNS ?? 40);
const seed = Number(process.env.SEED ?? 11);
const sources = specSourcesWith({ asserts: true });

/** Each part of a spec goes its own way, and changes its mind now and then. */
function mixPaths() {
  withoutAudits();
  const coins = fc.sample(fc.boolean(), { seed, numRuns: 101 });
  let asked = 0;
  vi.spyOn(Pacer.prototype, 'prefersPlain', 'get').mockImplementation(() => coins[asked++ % coins.length]);
}

const agrees = (options, numRuns) =>
  fc.check(agreesWithOracle({ workers: 1, sources, continue: true, ...options }), {
    numRuns,
    seed,
    endOnFailure: true,
  });

describe('on random specs, the oracle agrees with any mixture of the trees and the plain path', {
  timeout: runs * 5000,
}, () => {
  it.each([
    ['with symmetry', {}],
    ['without', { symmetry: false }],
    ['with arrays and records split by key', { symmetry: false, tuning: { openAfter: 2 } }],
  ])('%s', async (_, options) => {
    mixPaths();
    expect((await agrees(options, runs)).errorInstance).toBe(null);
  });
});

describe('that comparison fails when', () => {
  it('a changed value is taken for the old one', async () => {
    mixPaths();
    const { matches } = matching;
    vi.spyOn(matching, 'matches').mockImplementation((old, now) => Array.isArray(old) || matches(old, now));
    expect((await agrees({ symmetry: false }, 500)).failed).toBe(true);
  });

  it('a state keeps the parts of the one before', async () => {
    mixPaths();
    const { unpack } = Unpacker.prototype;
    vi.spyOn(Unpacker.prototype, 'unpack').mockImplementation(function (states, at, words) {
      return unpack.call(this, states, at && at - words, words);
    });
    expect((await agrees({ symmetry: false }, 500)).failed).toBe(true);
  });
});

describe('choices made on the plain path', () => {
  // `late` is possible only after `first`, so its effect does not commute with that, though only its guard shows it.
  const spec = specOf({ x: 0, y: 0 }, (m) => {
    m.action('late')
      .when((s) => s.x === 1)
      .do((s) => void (s.y = 1));
    m.action('first').do((s) => void (s.x = 1));
  });

  function checkWithLateChoicesPlain() {
    withoutAudits();
    vi.spyOn(Pacer.prototype, 'prefersPlain', 'get').mockReturnValue(true);
    const { step } = PlainPath.prototype;
    vi.spyOn(PlainPath.prototype, 'step').mockImplementation(function (batch) {
      this.isPlain.fill(false)[0] = true;
      // The effect gets the lower number, and so may be put to sleep.
      this.learning.next(this.learning.first(0), true, 0);
      step.call(this, batch);
    });
    return checkThreaded(spec, { workers: 1 });
  }

  it('lead to steps that are never put to sleep', async () => {
    expect(await checkWithLateChoicesPlain()).toMatchObject({ states: 3 });
  });
});

describe('the plain path', () => {
  it('gives two places two objects, and so it does to the states of a step', async () => {
    const spec = specOf({ n: 0, boxes: [{ items: [] }, { items: [] }] }, (m) => {
      m.action('count').do((s) => void (s.n = 1));
      m.always('apart', (s) => s.boxes[0].items !== s.boxes[1].items);
      m.everyStep('apart in time', (before, after) => before.boxes[0].items !== after.boxes[0].items);
    });
    expect(await checkThreaded(spec, { plain: true })).toMatchObject({ verdict: 'holds', states: 2 });
  });

  it('takes any text as the name of a field', async () => {
    const names = ['"]; throw 1; //', '\u2028', '__proto__', '\\'];
    const counters = (keys) => Object.fromEntries(keys.map((name) => [name, 0]));
    const spec = specOf({ odd: counters(names.toSpliced(2, 1)), worse: counters(names) }, (m) => {
      m.action('set')
        .for('name', names)
        .do((s, { name }) => {
          s.worse[name] = 1;
          if (name !== '__proto__') s.odd[name] = 1;
        });
    });
    expect(await checkThreaded(spec, { plain: true })).toMatchObject({ verdict: 'holds', states: 2 ** names.length });
  });

  it.each([
    ['a symbol as a key', (s) => void (s.box[Symbol('k')] = 1)],
    ['the property "extra"', (s) => void (s.list.extra = 1)],
    ['the property "extra"', (s) => void (s.set.extra = 1)],
    ['the property "extra"', (s) => void (s.queue.extra = 1)],
    ['a Set that holds an object', (s) => void s.set.add({})],
    ['NaN', (s) => void (s.box.n = NaN)],
    ['undefined', (s) => void (s.list[0] = undefined)],
    ['a cycle', (s) => void s.queue.push(s.queue)],
    ['returned a new state', (s) => ({ ...s, box: { n: 1 } })],
  ])('refuses %s, with no audit to help it', async (words, effect) => {
    withoutAudits();
    const spec = specOf({ box: { n: 0 }, list: [0], queue: [], set: new Set() }, (m) => m.action('odd').do(effect));
    await expect(checkThreaded(spec, { plain: true })).rejects.toThrow(words);
  });
});

describe('the pacer', () => {
  function afterLearning() {
    const pacer = new Pacer();
    pacer.noteLearning(100, 1000, 200);
    return pacer;
  }

  it('leaves alone a function that learns little', () => {
    const pacer = new Pacer();
    pacer.noteLearning(100, 1000, 5000);
    expect(pacer.prefersPlain).toBe(false);
  });

  it('soon gives up a plain path that is slower', () => {
    const pacer = afterLearning();
    expect(pacer.prefersPlain).toBe(true);
    pacer.notePlain(15, 32);
    expect(pacer.prefersPlain).toBe(false);
  });

  it('waits while learning is getting cheaper', () => {
    const pacer = afterLearning();
    pacer.noteLearning(100, 4000, 200);
    expect(pacer.prefersPlain).toBe(false);
    for (let stint = 0; stint < 3; stint++) pacer.noteLearning(100, 4000, 200);
    expect(pacer.prefersPlain).toBe(true);
  });

  it('keeps one that is faster, but goes back to learning in the end', () => {
    const pacer = afterLearning();
    pacer.notePlain(400, 40_000);
    expect(pacer.prefersPlain).toBe(true);
    pacer.notePlain(400, 40_000);
    expect(pacer.prefersPlain).toBe(false);
  });
});

it('splits an array by item once it has had many values', async () => {
  const present = vi.spyOn(Branch.prototype, 'present');
  const spec = specOf({ log: [] }, (m) => {
    m.action('append')
      .for('entry', [0, 1, 2])
      .when((s) => s.log.length < 7)
      .do((s, { entry }) => void s.log.push(entry));
  });
  const { states, stats } = await checkThreaded(spec, { workers: 1 });
  expect(states).toBe((3 ** 8 - 1) / 2);
  expect(present).toHaveBeenCalled();
  expect(stats.learned).toBeLessThan(states / 3);
});
