// With the sampled audits switched off, a check that tells ids apart must be refused, and no other.
import fc from 'fast-check';
import * as hustings from 'hustings';
import { beforeEach, describe, expect, it } from 'vitest';
import { normalize } from '../../src/values/copy.js';
import { rename } from '../../src/values/rename.js';
import { withoutAudits } from '../support/agreement.js';
import { checkModel, refusal } from '../support/specs.js';

const { byId, equal, ids, quorums, transitionSystem, ValueSet } = hustings;
const nodes = ids('n', 3);
const weights = { n1: 1, n2: 1, n3: 2 };
const even = byId(nodes, () => ({ weight: 1 }));
const limits = { most: 2, first: 'n1' };

const inOrder = new ValueSet([
  ['n1', 'n2'],
  ['n1', 'n3'],
  ['n2', 'n3'],
]);
const east = { latency: 1 };
const sites = { n1: east, n2: east, n3: { latency: 1 } };
const stamped = new Set(['0.5n1']);
const unheard = new Map();
const rank = Object.assign(() => 0, { get: (i) => nodes.indexOf(i) });

const start = () => ({ node: byId(nodes, () => ({ n: 0, peer: null })), sent: new ValueSet() });
function actions(m) {
  m.symmetric(nodes);
  const each = (name) => m.action(name).for('i', nodes);
  each('count')
    .when((s, { i }) => s.node[i].n < 2)
    .do((s, { i }) => s.node[i].n++);
  each('call')
    .for('j', nodes)
    .when((s, { i, j }) => i !== j && s.sent.size === 0)
    .do((s, { i, j }) => s.sent.add({ from: i, to: (s.node[i].peer = j) }));
}
const checkBound = (test, options) =>
  checkModel(
    start(),
    (m) => {
      actions(m);
      m.bound('b', (s) => isStart(s) || test(s));
    },
    options,
  );
const isStart = (s) => s.sent.size === 0 && nodes.every((i) => s.node[i].n === 0);

beforeEach(withoutAudits);

it.each([
  (s) => nodes.every((i) => nodes.every((j) => i === j || s.node[i].n + s.node[j].n <= limits.most)),
  (s) => nodes.filter((i) => s.node[i].n > 1).length < 2,
  (s) => new Set(nodes.map((i) => s.node[i].n)).size < 3,
  (s) => Math.max(...Object.values(s.node).map(({ n }) => n)) < 2,
  (s) => Object.entries(s.node).every(([i, { n, peer }]) => peer !== i && n < 2),
  (s) => nodes.reduce((sum, i) => sum + s.node[i].n * even[i].weight, 0) < 4,
  (s) => quorums(nodes).some((quorum) => [...quorum].every((i) => s.node[i].n < 2)),
  (s) => s.sent.every(({ from, to }) => s.node[from].n <= s.node[to].n),
  (s) => nodes.every((i) => !s.sent.has({ from: i, to: s.node[i].peer ?? i }) || s.node[i].n < 2),
  (s) => {
    let busy = 0;
    for (const i of nodes) {
      if (s.node[i].n > 1) return false;
      if (s.node[i].n > 0) busy++;
    }
    return busy < 3;
  },
])('the source proves that %s treats ids alike', async (test) => {
  expect(await checkBound(test)).toMatchObject({ verdict: 'holds', stats: { slowFunctions: [] } });
});

it.each([
  (s) => nodes.every((i) => nodes.every((j) => !(i < j) || s.node[i].n + s.node[j].n < 4)),
  (s) => nodes.map((i) => s.node[i].n).sort()[1] < 2,
])('%s is tried under every renaming, and passes', async (test) => {
  const { verdict, stats } = await checkBound(test);
  expect([verdict, stats.slowFunctions[0].reason]).toEqual(['holds', expect.stringMatching(/every renaming/)]);
});

describe.each([false, true])('with plain %s', (plain) => {
  it.each([
    (s) => s.node.n1.n < 2,
    (s) => s.node[limits.first].n < 2,
    (s) => s.node[`n${1}`].n < 2,
    (s) => s.node[nodes[0]].n < 2,
    (s) => s.node[nodes.at(-1)].n < 2,
    (s) => nodes.slice(1).every((i) => s.node[i].n < 2),
    (s) => nodes.every((i, at) => s.node[i].n <= at + 1),
    (s) => nodes.every((i) => s.node[i].n <= weights[i]),
    (s) => nodes.every((i) => i.endsWith('1') || s.node[i].n < 2),
    (s) => s.sent.every(({ from, to }) => from < to),
    (s) => Object.values(s.node)[0].n < 2,
    (s) => s.sent.every(({ from, to }) => inOrder.has([from, to])),
    (s) => s.sent.every(({ from, to }) => sites[from] === sites[to]),
    (s) => s.sent.every(({ from, to }) => [sites[from]].includes(sites[to])),
    (s) => s.sent.every(({ from, to }) => new Set([sites[from], sites[to]]).size < 2),
    (s) => s.sent.every(({ from }) => sites[from] === east),
    (s) => s.sent.every(({ from }) => stamped.has(s.sent.size / 2 + from)),
    (s) => [...(s.sent.size > 0 ? new Set(s.sent.map(({ to }) => to)) : unheard).keys()].every((i) => i < 'n2x'),
    (s) => nodes.map((i) => s.node[i].n).reduce((sum) => sum + 1) < 4,
    (s) => s.sent.every(({ from, to }) => rank.get(from) < rank.get(to)),
    (s) => (nodes.map((i) => s.node[i].n).find((n) => n > 0) ?? 0) < 2,
    (s) => nodes.reduce((sum, i) => 2 * sum + s.node[i].n, 0) < 9,
    (s) => nodes.reduce((sum, i) => sum + [0.1, 0.2, 0.3][s.node[i].n], 0) !== 0.6,
    (s) =>
      !equal(
        nodes.map((i) => s.node[i].n),
        [0, 1, 2],
      ),
    (s) => JSON.stringify(s.node).indexOf('"n":2') < 10,
    (s) => {
      const [first] = Object.keys(s.node);
      return s.node[first].n < 2;
    },
    (s) => {
      for (const i of nodes) if (s.node[i].n > 0) return s.node[i].n < 2;
      return true;
    },
    (s) => {
      let seen = 0;
      for (const i of nodes) {
        if (seen > 0 && s.node[i].n > 1) return false;
        seen++;
      }
      return true;
    },
  ])('the bound %s is refused', async (test) => {
    expect((await refusal(checkBound(test, { plain }))).message).toMatch(
      /Bound "b" does not treat the symmetric ids alike/,
    );
  });

  const counts = (s) => nodes.map((i) => s.node[i].n).join('');
  // The search sees one of these orders, or none. Whichever it sees is a counterexample.
  describe.each(['012', '021', '102', '120', '201', '210'])('no property that fails only at %s holds', (order) => {
    it.each([
      ['an invariant', (m) => m.always('p', (s) => counts(s) !== order)],
      [
        'one outside the bounds',
        (m) => [m.always('p', (s) => counts(s) !== order), m.bound('b', (s) => nodes.every((i) => s.node[i].n < 2))],
      ],
      [
        'a step property',
        (m) => m.everyStep('p', (before, after) => counts(after) !== order || before.sent.size === 1),
      ],
    ])('%s', async (_, declare) => {
      const checking = checkModel(start(), (m) => [actions(m), declare(m)], { plain });
      expect(
        await checking.then(
          ({ verdict }) => verdict,
          ({ message }) => message,
        ),
      ).toMatch(/^violated|symmetr/);
    });
  });

  it.each(nodes)('nor does a deadlock that is final unless %s has the token', async (odd) => {
    const declare = (m) => {
      m.symmetric(nodes);
      m.action('take')
        .for('i', nodes)
        .when((s) => s.token === null)
        .do((s, { i }) => (s.token = i));
      m.noDeadlock((s) => s.token !== odd);
    };
    const outcome = await checkModel({ token: null }, declare, { plain }).then(({ verdict }) => verdict, String);
    expect(outcome).toMatch(/^violated|symmetr/);
  });
});

it('a generated bound is refused just if a naive twin finds a renaming that changes its answer', async () => {
  const either = (...templates) =>
    fc.oneof(...templates.map(([make, ...parts]) => fc.tuple(...parts).map((texts) => make(...texts))));
  const few = (...texts) => fc.constantFrom(...texts);
  const id = few('i', 'i', 'j', 'j', '(s.node[i].peer ?? j)', 'nodes[1]');
  const group = few('nodes', 'Object.keys(s.node)', 'nodes.filter((k) => s.node[k].n > 0)', 's.sent.map((e) => e.to)');
  const number = either(
    [(x) => `s.node[${x}].n`, id],
    [String, fc.nat(2)],
    [(xs) => `${xs}.length`, group],
    [(xs, x) => `${xs}.indexOf(${x})`, group, id],
    [
      (xs, end) => `(${xs}.map((k) => s.node[k].n)${end} ?? 0)`,
      group,
      few('[0]', '.reduce((a, b) => a + b, 0)', '.reduce((a, b) => b - a, 0)'),
    ],
  );
  const atom = either(
    [(a, operator, b) => `${a} ${operator} ${b}`, number, few('<=', '===', '!=='), number],
    [(a, operator, b) => `${a} ${operator} ${b}`, id, few('===', '!==', '<'), id],
    [(xs, x) => `${xs}.includes(${x})`, group, id],
  );
  const tests = either([
    (xs, all, a, b) => `(s) => ${xs}.every((i) => nodes.${all}((j) => ${a} || ${b}))`,
    group,
    few('every', 'some'),
    atom,
    atom,
  ]);
  const swaps = [1, 2].map(
    (at) =>
      new Map([
        [nodes[at], nodes[at - 1]],
        [nodes[at - 1], nodes[at]],
      ]),
  );
  const { successors } = transitionSystem(
    hustings.defineSpec('s', {}, () => {
      const m = hustings.model(start());
      actions(m);
      return m;
    }),
  );
  const outcomes = new Set();

  await fc.assert(
    fc.asyncProperty(tests, async (text) => {
      const test = new Function('nodes', `'use strict'; return ${text}`)(nodes);
      const seen = new Map([['', normalize(start())]]);
      for (const state of seen.values())
        if (isStart(state) || test(state))
          for (const step of successors(state)) seen.set(JSON.stringify(step.state), step.state);
      const isFalse = [...seen.values()].some(
        (s) => !isStart(s) && swaps.some((swap) => test(rename(s, swap)) !== test(s)),
      );
      const outcome = await checkBound(test).then(
        ({ stats }) => (stats.slowFunctions.length > 0 ? 'tried' : 'proved'),
        ({ message }) => /alike/.test(message) && 'refused',
      );
      expect(outcome).toMatch(isFalse ? /refused/ : /tried|proved/);
      outcomes.add(outcome);
    }),
    { numRuns: 150, seed: 11 },
  );
  expect(outcomes.size).toBe(3);
});

it.each(nodes)('gives the shortest witness of a sometimes that names %s', async (name) => {
  const { properties } = await checkModel(start(), (m) => {
    actions(m);
    m.sometimes('named', (s) => s.node[name].n === 1 || nodes.every((i) => s.node[i].n === 2));
  });
  expect(properties[0].trace.steps).toHaveLength(1);
});
