import assert from 'node:assert';
import { byId, check, ids, range } from 'hustings';
import { describe, expect, it, vi } from 'vitest';
import german from '../../bench/specs/german.ts';
import twophase from '../../bench/specs/twophase.ts';
import blockingQueue from '../../examples/processes/blocking-queue.ts';
import alternatingBit from '../../examples/refinement/alternating-bit.ts';
import { checkWith } from '../../src/analyses/check/check.js';
import { Scout } from '../../src/engine/diagrams/scout.js';
import { Learner } from '../../src/engine/learning/learner.js';
import { unpack } from '../../src/engine/packing/codec.js';
import { checkReport } from '../../src/present/terminal/check.js';
import { withoutAudits, withoutWalks } from '../support/agreement.js';
import { essentials } from '../support/oracle.js';
import { checkModel, refusal, specOf } from '../support/specs.js';

const engine = 'diagrams';

/** Switches that are turned on one at a time. */
const switches = (count, declare = () => {}) =>
  specOf({ on: range(1, count).map(() => false) }, (m) => {
    m.action('turn on')
      .for('i', range(0, count - 1))
      .when((s, { i }) => !s.on[i])
      .do((s, { i }) => void (s.on[i] = true));
    declare(m);
  });
const endless = specOf({ n: 0 }, (m) => {
  m.action('count').do((s) => void s.n++);
  m.always('natural', (s) => s.n >= 0);
});

/** What a check gives or throws, which must be the same on both engines. */
async function onBoth(spec, options) {
  const [explicit, diagrams] = await Promise.all(
    ['explicit', engine].map((each) =>
      check(spec, { ...options, engine: each, symmetry: false, maxTime: 60 }).then(
        (result) => ({ ...essentials(result), depth: undefined }),
        ({ name, message, trace }) => ({ name, message, trace }),
      ),
    ),
  );
  expect(diagrams).toEqual(explicit);
  return diagrams;
}

describe('counts', () => {
  it("are Rumur's on German's protocol, with no symmetry", async () => {
    const result = await check(german, { params: { nodes: 5 }, engine });
    expect(result).toMatchObject({
      verdict: 'holds',
      engine,
      states: 22_031_028,
      symmetry: [],
      depth: null,
      levels: null,
    });
    expect(result).not.toHaveProperty('statesExact');
  });

  it('are given as digits too above 2^53', async () => {
    const result = await check(twophase, { params: { nodes: 24 }, engine });
    expect(result.statesExact).toBe(String(6n ** 24n + 4n ** 24n + 2n ** 24n));
    expect(checkReport(result).headline).toMatch(/^4,738,662,813,315,104,768 states, [\d,]+ transitions$/);

    const { transitionsExact, actions } = await check(switches(70), { engine });
    expect(transitionsExact).toBe(String(70n * 2n ** 69n));
    expect(actions).toEqual([{ name: 'turn on', fired: 70 * 2 ** 69, firedExact: transitionsExact }]);
  });

  it('have a step once for each time that a domain lists its choice', async () => {
    const spec = specOf({ n: 0, m: 0 }, (m) =>
      m
        .action('set')
        .for('n', (s) => [s.m, 1, s.n, 1])
        .for('m', (s, { n }) => [n, s.m, 2])
        .do((s, choices) => void Object.assign(s, choices)),
    );
    expect((await onBoth(spec)).actions).toEqual([{ name: 'set', fired: 6 * 12 }]);
  });
});

describe('a counterexample', () => {
  it('is the first of the shortest, among 2^60 states', async () => {
    const spec = switches(60, (m) => m.always('not all of the last three', (s) => !(s.on[59] && s.on[58] && s.on[57])));
    const { properties, depth, levels } = await check(spec, { engine });
    expect(properties[0].trace.steps.map(({ args }) => args.i)).toEqual([57, 58, 59]);
    expect([depth, levels]).toEqual([3, [1, 60, 1770, 34_220]]);
  });

  it('is found at a depth that no search of single states could reach', async () => {
    const { properties, states } = await check(
      switches(40, (m) => m.noDeadlock()),
      { engine },
    );
    expect(properties[0].trace.steps.map(({ args }) => args.i)).toEqual(range(0, 39));
    expect(states).toBe(2 ** 40);
  });
});

describe('a declared symmetry', () => {
  const nodes = ids('n', 3);
  const leading = (declare) =>
    specOf({ leads: byId(nodes, () => false), leader: null }, (m) => {
      m.symmetric(nodes);
      m.action('lead')
        .for('i', nodes)
        .do((s, { i }) => void Object.assign(s, { leads: byId(nodes, (j) => j === i), leader: i }));
      declare(m);
    });
  const lopsided = leading((m) => m.bound('not the last', (s) => s.leader !== 'n3'));
  const ordered = leading((m) =>
    m.always('one', (s) => nodes.every((i) => nodes.every((j) => !(i < j && s.leads[i] && s.leads[j])))),
  );
  const AS_IF_LARGE = { auditSymmetryUntil: 0, tryDiagramsAfter: 0 };

  it('is refused if a property tells the ids apart, which is a violation without the symmetry', async () => {
    const spec = leading((m) => m.always('never the second', (s) => !s.leads.n2));
    await expect(check(spec, { engine })).rejects.toThrow(/"never the second" does not treat the symmetric ids alike/);
    const { properties } = await check(spec, { engine, symmetry: false });
    expect(properties[0].trace.steps).toMatchObject([{ args: { i: 'n2' } }]);
  });

  it('is tested in every state of a small model, if no proof goes through', async () => {
    expect(await check(ordered, { engine })).toMatchObject({ verdict: 'holds', engine, states: 4 });
  });

  it('must be proved in a large model', async () => {
    withoutAudits();
    for (const spec of [lopsided, ordered])
      await expect(checkWith(spec, { engine }, AS_IF_LARGE)).rejects.toThrow(/may not treat .* add --no-symmetry/);
    const proved = leading((m) => m.always('one', (s) => nodes.filter((i) => s.leads[i]).length < 2));
    expect(await checkWith(proved, { engine }, AS_IF_LARGE)).toMatchObject({ verdict: 'holds', engine });
  });

  it('must be proved for the values that only the search finds', async () => {
    withoutAudits();
    const spec = leading((m) => m.always('any', (s) => s.leader === null || s.leader < 'z'));
    await expect(checkWith(spec, { engine }, AS_IF_LARGE)).rejects.toThrow(/may not treat/);
  });

  it('is by default left to the explicit engine, if it is not proved', async () => {
    withoutAudits();
    await expect(checkWith(lopsided, {}, AS_IF_LARGE)).rejects.toThrow(/"not the last" does not treat/);
    const { engine: used, stats } = await checkWith(ordered, {}, AS_IF_LARGE);
    expect([used, stats.diagrams.outcome]).toEqual(['explicit', 'unproved symmetry']);
  });
});

describe.each([false, true])('with continue %s, the engines agree on', (continues) => {
  const options = { continue: continues };
  const throwing = (isError, isFailure) =>
    switches(5, (m) => {
      m.action('fail').do((s) => assert(!isFailure(s.on), 'failed'));
      m.action('break').do((s) => void (isError(s.on) && s.missing.field));
    });

  it('an error, beside a failed assertion in some of the same states', async () => {
    withoutWalks();
    const spec = throwing(
      (on) => on[3] && on[4],
      (on) => on[4] && (on[0] || on[3]),
    );
    expect((await onBoth(spec, options)).trace.steps.map(({ args }) => args.i)).toEqual([3, 4]);
  });

  it('an error that lies beyond a failed assertion', async () => {
    const outcome = await onBoth(
      throwing(
        (on) => on[2] && on[3],
        (on) => on[0],
      ),
      options,
    );
    expect(outcome).toMatchObject(continues ? { name: 'SpecError' } : { verdict: 'violated' });
  });

  it.each(['always', 'sometimes', 'everyStep', 'bound'])('a test of kind %s that throws', async (kind) => {
    const test = (s) => (s.on[1] && s.on[3] ? s.missing.field : kind !== 'sometimes');
    expect(
      (
        await onBoth(
          switches(5, (m) => m[kind]('throws', test)),
          options,
        )
      ).message,
    ).toContain('"throws"');
  });

  it('a `sometimes` that throws only beyond its witness', async () => {
    const spec = switches(5, (m) =>
      m.sometimes('met', (s) => (s.on[0] && s.on[1] && s.on[2] ? s.missing.field : s.on[4])),
    );
    expect((await onBoth(spec, options)).verdict).toBe('holds');
  });

  it('a spec with no initial state within its bounds', async () => {
    const spec = switches(2, (m) => m.bound('some on', (s) => s.on[0]));
    expect((await onBoth(spec, options)).message).toContain('No initial state is within the bounds');
  });
});

it.each([
  ['a refinement', alternatingBit, {}, 'holds'],
  ['a refinement', alternatingBit, { reorders: true }, 'violated'],
  ['processes', blockingQueue, {}, 'holds'],
  ['processes', blockingQueue, { notifyOne: true }, 'violated'],
])('the engines agree on %s (case %#)', async (_, spec, params, verdict) => {
  expect((await onBoth(spec, { params })).verdict).toBe(verdict);
});

it("runs the spec's functions on reachable states alone", async () => {
  withoutWalks();
  const seen = [];
  const { learnMisses } = Learner.prototype;
  vi.spyOn(Learner.prototype, 'learnMisses').mockImplementation(function (walker, example) {
    return learnMisses.call(this, walker, (row) => {
      seen.push(unpack(this.layout, example(row).now));
      return example(row);
    });
  });
  // Most combinations of the values that the fields take are out of reach.
  const declare = (m) => {
    m.action('move')
      .when((s) => s.a > 0)
      .do((s) => void Object.assign(s, { a: s.a - 1, b: s.b + 1 }));
    m.action('pass')
      .when((s) => s.b > 0)
      .do((s) => void Object.assign(s, { b: s.b - 1, c: s.c + 1 }));
    m.always('kept', (s) => s.a + s.b + s.c === 6);
  };
  expect(await checkModel({ a: 6, b: 0, c: 0 }, declare, { engine })).toMatchObject({ verdict: 'holds', states: 28 });
  expect(new Set(seen.map(({ a, b }) => `${a} ${b}`)).size).toBe(28);
  expect(seen.filter(({ a, b, c }) => a + b + c !== 6)).toEqual([]);
});

it('audits what it has reached against the plain semantics', async () => {
  const audit = vi.spyOn(Scout.prototype, 'audit');
  await check(switches(8), { engine });
  expect(audit).toHaveBeenCalled();
  let calls = 0;
  const impure = switches(8, (m) => m.always('tires', (s) => s.on[0] !== undefined && ++calls < 3));
  expect((await refusal(check(impure, { engine }))).message).toContain('"tires"');
});

describe('a limit', () => {
  it('on states ends it, and says how deep it is safe', async () => {
    const result = await check(
      switches(30, (m) => m.always('true', () => true)),
      { engine, maxStates: 1000 },
    );
    expect(result).toMatchObject({ verdict: 'incomplete', stopped: { reason: 'states', safeDepth: 2 } });
    expect((await check(endless, { engine, maxStates: 300 })).stopped).toMatchObject({
      reason: 'states',
      safeDepth: 299,
    });
  });

  it('on states does not hide a violation that lies within it', async () => {
    withoutWalks();
    const spec = switches(30, (m) => m.everyStep('stays off', (_, after) => !after.on[29]));
    expect((await check(spec, { engine, maxStates: 100 })).verdict).toBe('violated');
  });

  it('on time ends it', async () => {
    const result = await check(endless, { engine, maxTime: 0.3 });
    expect(result).toMatchObject({
      verdict: 'incomplete',
      stopped: { reason: 'time' },
      properties: [{ verdict: 'unknown' }],
    });
  });

  it('on memory ends it', async () => {
    const result = await check(german, { params: { nodes: 7 }, engine, maxMemory: 1 });
    expect(result).toMatchObject({ verdict: 'incomplete', stopped: { reason: 'memory' } });
  });

  it('is an interrupt too, which can follow a report of progress', async () => {
    const controller = new AbortController();
    const onProgress = ({ states }) => states > 1e6 && controller.abort();
    const result = await check(german, { params: { nodes: 9 }, engine, signal: controller.signal, onProgress });
    expect(result).toMatchObject({ verdict: 'incomplete', stopped: { reason: 'interrupt' } });
    expect(result.states).toBeGreaterThan(1e6);
  });
});

it.each([
  ['liveness', switches(2, (m) => m.eventually('lit', (s) => s.on[0])), {}, 'cannot check liveness, such as "lit"'],
  ['the plain semantics', switches(2), { plain: true }, 'cannot use the plain semantics'],
  [
    'a state of thousands of bits',
    specOf({ all: new Set(range(0, 3000)) }, (m) => m.action('rest').do(() => {})),
    {},
    'too wide',
  ],
])('refuses %s by name', async (_, spec, options, words) => {
  const { message } = await refusal(check(spec, { engine, ...options }));
  expect(message).toContain(words);
  expect(message).toContain('--engine explicit');
});
