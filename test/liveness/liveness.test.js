import { check, range } from 'hustings';
import { expect, it } from 'vitest';
import { actionsOf, checkModel, checkThreaded, refusal, specOf } from '../support/specs.js';

const verdicts = ({ properties }) => properties.map(({ verdict }) => verdict);

it('does not count a step that changes nothing as fair progress', async () => {
  const result = await checkModel({ n: 0 }, (m) => {
    m.action('try')
      .fair('weak')
      .for('by', [0, 1])
      .when((s) => s.n === 0)
      .do((s, { by }) => (s.n += by));
    m.eventually('moves', (s) => s.n === 1);
  });
  expect(result.verdict).toBe('holds');
});

it('is fair to an element of a queue by its value, not its position', async () => {
  const result = await checkModel({ queue: [{ id: 'a' }, { id: 'b' }], served: false }, (m) => {
    m.action('rotate')
      .fair('weak')
      .do((s) => s.queue.reverse());
    m.action('serve')
      .for('job', (s) => s.queue)
      .let('state', (s) => s)
      .fair('weak')
      .when((_, { job }) => job.id === 'a')
      .do((s) => (s.served = true));
    m.eventually('served', (s) => s.served);
  });
  expect(result.verdict).toBe('holds');
});

it('takes back the fairness of a prefix with .fair(false)', async () => {
  const result = await checkModel({ n: 0 }, (m) => {
    m.action('set')
      .fair('weak')
      .fair(false)
      .do((s) => (s.n = 1));
    m.eventually('moves', (s) => s.n === 1);
  });
  expect(result.verdict).toBe('violated');
});

it('leaves liveness unknown once safety is violated, or a limit is reached', async () => {
  const counter = (limit) =>
    specOf({ n: 0 }, (m) => {
      m.action('count')
        .fair('weak')
        .do((s) => s.n++);
      m.always('small', (s) => s.n < limit);
      m.eventually('three', (s) => s.n === 3);
    });
  expect(verdicts(await check(counter(5)))).toEqual(['violated', 'unknown']);
  expect(await check(counter(Infinity), { maxStates: 50 })).toMatchObject({
    verdict: 'incomplete',
    stopped: { reason: 'states' },
  });
});

it('follows a stem and a loop of thousands of steps', async () => {
  const result = await checkModel({ n: 0 }, (m) => {
    m.action('count')
      .fair('weak')
      .do((s) => (s.n = s.n === 20_000 ? 15_000 : s.n + 1));
    m.alwaysEventually('small', (s) => s.n < 10);
  });
  expect(result.properties[0].trace.loop).toBe(15_000);
  expect(actionsOf(result.properties[0])).toHaveLength(20_001);
});

it('gives the same lasso on any number of threads', async () => {
  const spec = specOf({ x: range(1, 8).map(() => 0) }, (m) => {
    m.action('turn')
      .for('i', range(0, 7))
      .fair('strong')
      .do((s, { i }) => (s.x[i] = (s.x[i] + 1) % 4));
    m.leadsTo(
      'all at once',
      (s) => s.x[3] === 2,
      (s) => s.x.every((x) => x === 3),
    );
  });
  const [one, two] = [await checkThreaded(spec, { workers: 1 }), await checkThreaded(spec, { workers: 2 })];
  expect(one).toMatchObject({ verdict: 'violated', states: 4 ** 8 });
  expect(two.properties).toEqual(one.properties);
});

it.each([
  ['a test that throws', (m) => m.eventually('odd', (s) => s.n === 1 && s.no.such), /Property "odd" threw TypeError/],
  [
    'a test that gives no boolean',
    (m) =>
      m.leadsTo(
        'odd',
        () => true,
        (s) => s.n,
      ),
    /not true or false/,
  ],
  [
    'a group of two kinds',
    (m) => {
      for (const kind of ['weak', 'strong'])
        m.action(kind)
          .fair(kind, { group: 'g' })
          .do(() => {});
      m.eventually('one', (s) => s.n === 1);
    },
    /group "g" is weak in one action and strong in another/,
  ],
  ['a group given as a string', (m) => m.action('a').fair('weak', 'g'), /must be \{ group: 'a name' \}/],
])('refuses %s', async (_, declare, message) => {
  const checking = checkModel({ n: 0 }, (m) => {
    m.action('set').do((s) => (s.n = 1));
    declare(m);
  });
  expect((await refusal(checking)).message).toMatch(message);
});
