import { byId, ids, ValueSet } from 'hustings';
import { describe, expect, it } from 'vitest';
import { checkModel, refusal } from '../support/specs.js';

const pairs = (m, name, nodes) =>
  m
    .action(name)
    .for('i', nodes)
    .for('j', nodes)
    .when((_, { i, j }) => i !== j);

describe('orbits, where signatures cannot tell the ids apart', () => {
  it('counts the 1,044 graphs on 7 points (OEIS A000088)', async () => {
    const nodes = ids('n', 7);
    const result = await checkModel({ edges: new ValueSet() }, (m) => {
      m.symmetric(nodes);
      pairs(m, 'join', nodes).do((s, { i, j }) => s.edges.add(new Set([i, j])));
    });
    expect(result.states).toBe(1044);
  });

  it('counts the 42 kinds of permutation of 10 points, which are the partitions of 10', async () => {
    const nodes = ids('n', 10);
    const result = await checkModel({ next: byId(nodes, (i) => i) }, (m) => {
      m.symmetric(nodes);
      pairs(m, 'swap', nodes).do(({ next }, { i, j }) => ([next[i], next[j]] = [next[j], next[i]]));
    });
    expect(result.states).toBe(42);
  });

  it('counts the 130 kinds of function on 6 points (OEIS A001372)', async () => {
    const nodes = ids('n', 6);
    const result = await checkModel({ next: new Map(nodes.map((i) => [i, i])) }, (m) => {
      m.symmetric(nodes);
      m.action('point')
        .for('i', nodes)
        .for('j', nodes)
        .do((s, { i, j }) => s.next.set(i, j));
    });
    expect(result.states).toBe(130);
  });

  it('pairs off two groups of 9 without trying 9! orders', async () => {
    const [clients, servers] = [ids('c', 9), ids('s', 9)];
    const result = await checkModel({ uses: byId(clients, () => null) }, (m) => {
      m.symmetric(clients);
      m.symmetric(servers);
      m.action('take')
        .for('c', clients)
        .when((s, { c }) => s.uses[c] === null)
        .for('to', servers)
        .when((s, { to }) => !Object.values(s.uses).includes(to))
        .do((s, { c, to }) => (s.uses[c] = to));
    });
    expect(result.states).toBe(10);
  });

  it('renames a value that holds every id', async () => {
    const nodes = ids('n', 9);
    const result = await checkModel({ queue: [] }, (m) => {
      m.symmetric(nodes);
      m.action('join')
        .for('i', nodes)
        .when((s, { i }) => !s.queue.includes(i))
        .do((s, { i }) => s.queue.push(i));
    });
    expect(result.states).toBe(10);
  });
});

describe('a false symmetry', () => {
  const nodes = ids('n', 3);
  const lateChoice = (declare) =>
    checkModel({ t: 0, chosen: null, hit: false }, (m) => {
      m.symmetric(nodes);
      m.action('tick')
        .when((s) => s.t < 20_000)
        .do((s) => s.t++);
      m.action('choose')
        .when((s) => s.t === 20_000)
        .for('i', nodes)
        .do((s, { i }) => (s.chosen = i));
      declare(m);
    });

  it('is shown by the two steps that differ', async () => {
    const error = await refusal(
      checkModel({ leader: null }, (m) => {
        m.symmetric(nodes);
        m.action('elect').do((s) => (s.leader = 'n1'));
      }),
    );
    expect(error.message).toMatch(/Action "elect".*leader {2}null → n1.*With n1 → n2, n2 → n1.*leader {2}null → n1/s);
  });

  it.each([
    [
      'a guard',
      (m) =>
        m
          .action('odd')
          .when((s) => s.chosen === 'n2')
          .do((s) => (s.hit = true)),
    ],
    ['an invariant', (m) => m.always('odd', (s) => s.chosen !== 'n2')],
    ['a bound', (m) => m.bound('odd', (s) => s.chosen !== 'n2')],
    ['a step property', (m) => m.everyStep('odd', (before) => before.chosen !== 'n2')],
  ])('in %s is found 20,000 steps in', async (_, declare) => {
    expect((await refusal(lateChoice(declare))).message).toMatch(/"odd" does not treat the symmetric ids alike/);
  });

  it.each(nodes)('is no fault in a `sometimes` that names %s', async (id) => {
    const { properties } = await lateChoice((m) => m.sometimes('named', (s) => s.chosen === id));
    expect(properties[0].trace.steps.at(-1).state.chosen).toBe(id);
  });
});
