import fc from 'fast-check';
import { check, cluster, defineSpec, ids, transitionSystem, ValueSet } from 'hustings';
import { produce } from 'immer';
import { describe, expect, it } from 'vitest';
import { keyOf } from '../../src/values/key.js';
import { withoutAudits } from '../support/agreement.js';
import { checkModel, refusal, specOf } from '../support/specs.js';

/** The states that the reducers reach, by calling them and nothing else. */
function reached(initial, reducers) {
  const states = new Map([[keyOf(initial), initial]]);
  for (const state of states.values())
    for (const next of reducers.map((reduce) => reduce(state)))
      if (!states.has(keyOf(next))) states.set(keyOf(next), next);
  return states.size;
}

const declaring = (reducers) => (m) => {
  for (const [at, reduce] of reducers.entries()) m.action(`reducer ${at}`).to(reduce);
};

it('an effect that deletes an item leaves a hole, as it would in a real array', () => {
  const release = (s) => {
    delete s.slots[0];
    s.used = Object.keys(s.slots).length;
    s.slots[0] = null;
  };
  const start = { slots: ['a', 'b'], used: 2 };
  const [step] = transitionSystem(specOf(start, (m) => m.action('release').do(release))).successors(start);
  expect(step.state.used).toBe(1);
});

describe('.to', () => {
  const REDUCERS = [
    (s) => s,
    (s) => ({ ...s, n: (s.n + 1) % 3 }),
    (s) => ({ ...s, a: s.b, b: s.a }),
    (s) => ({ ...s, b: s.a }),
    (s) => ({ ...s, a: { ...s.a, x: s.n } }),
    (s) => ({ ...s, a: { x: 0, list: [s.n, ...s.a.list].slice(0, 2) } }),
    (s) => ({ ...s, b: { ...s.b, list: s.b.list.toReversed() } }),
    (s) => ({ ...s, seen: new Set([...s.seen, s.n]) }),
    (s) => ({ ...s, extra: s.n === 1 ? undefined : s.n }),
    ({ extra: _, ...rest }) => rest,
    (s) => (s.undo ? s.undo : { ...s, undo: s.n === 0 && s.seen.size === 0 && s.a.list.length === 0 ? s : undefined }),
  ];

  it('reaches the states that calling the reducers does, on the fast path', async () => {
    const initial = { n: 0, a: { x: 0, list: [] }, b: { x: 1, list: [0, 1] }, seen: new Set() };
    const agrees = fc.asyncProperty(fc.subarray(REDUCERS, { minLength: 2, maxLength: 4 }), async (reducers) => {
      const { states, stats } = await checkModel(initial, declaring(reducers));
      expect(states).toBe(reached(initial, reducers));
      // A state whose own keys change is stored whole.
      if (!/extra|undo/.test(reducers.join())) expect(stats.slowFunctions).toEqual([]);
    });
    await fc.assert(agrees, { seed: 3, numRuns: 30 });
  });

  it.each([
    ['an array', [0], (s) => (s.length < 3 ? [s.length, ...s] : s.slice(2))],
    ['a Map', new Map([['a', { n: 0 }]]), (s) => new Map([['b', s.get('a') ?? { n: 1 }]])],
    ['a Set', new Set([0]), (s) => new Set([...s].map((n) => (n + 1) % 3))],
    ['a ValueSet', new ValueSet([{ n: 0 }]), (s) => new ValueSet(s.map(({ n }) => ({ n: (n + 1) % 3 })))],
    ['frozen by the reducer', { n: 0 }, (s) => ({ n: (Object.freeze(s).n + 1) % 3 })],
    ['changed by immer', { a: { n: 0 }, b: [] }, produce((s) => void (s.a.n = (s.a.n + 1) % 3))],
  ])('takes a state that is %s', async (_, initial, reduce) => {
    expect((await checkModel(initial, declaring([reduce]))).states).toBe(reached(initial, [reduce]));
  });

  it('keeps the answer of a reducer that freezes a state which is stored whole, and has been changed', async () => {
    withoutAudits();
    const append = (log) => [...Object.freeze(log), 'entry'];
    const result = await checkModel([], (m) => {
      m.action('append')
        .when((s) => s.length === 0)
        .to((s) => s.push('header') && append(s));
      m.always('no entry', (s) => !s.includes('entry'));
    });
    expect(result.verdict).toBe('violated');
  });

  it('leaves the processes where they are', async () => {
    const result = await checkModel({ n: 0 }, (m) => {
      m.action('reset').to(() => ({ n: 0 }));
      m.process('p', [1], (t) => t.step('add', (s) => void s.n++));
    });
    expect(result.states).toBe(3);
  });

  it.each([
    [(s) => void s.n++, 'returned undefined as the next state. Return the next state, or use .do()'],
    [(s) => [s, 'output'], 'of the same kind as the state'],
    [(s) => ({ ...s, a: { when: new Date(0) } }), 'a.when is an instance of Date'],
    [() => Promise.resolve({}), /promise|async/],
  ])('refuses %s', async (reduce, text) => {
    expect((await refusal(checkModel({ n: 0, a: {} }, declaring([reduce])))).message).toMatch(text);
  });
});

describe('.narrow', () => {
  it('is a guard on one binding', () => {
    const spec = specOf({ n: 0 }, (m) =>
      m
        .action('set')
        .for('n', [1, 2, 3])
        .narrow('n', (n) => n !== 2)
        .to((_, { n }) => ({ n })),
    );
    const { initial, successors } = transitionSystem(spec);
    expect(successors(initial[0]).map(({ state }) => state.n)).toEqual([1, 3]);
  });

  it('needs a binding that has been declared', async () => {
    const error = await refusal(
      checkModel({}, (m) =>
        m
          .action('a')
          .for('node', [1])
          .narrow('nod', () => true),
      ),
    );
    expect(error.message).toMatch(/before any binding "nod".*"node"/);
  });
});

it("both work on the kit's actions, which still take the message off the network", async () => {
  const spec = defineSpec('kit', {}, () => {
    const options = { nodes: ids('n', 2), durable: () => ({}), volatile: () => ({}), history: { got: 0 } };
    const c = cluster(options, (s, { send }) => [1, 2].map((n) => send(s, 'n1', 'n2', { kind: 'ping', n })));
    c.receive('ping')
      .narrow('msg', ({ n }) => n === 2)
      .to((s, { msg }) => ({ ...s, history: { got: s.history.got + msg.n } }));
    c.m.always('once', (s) => s.history.got === 2 * (2 - s.net.size));
    return c.m;
  });
  expect(await check(spec)).toMatchObject({ verdict: 'holds', states: 2 });
});
