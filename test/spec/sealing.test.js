// What a spec's function may not do, however it goes about it.
import { createDiffieHellmanGroup, generateKeySync, pbkdf2Sync, randomBytes, randomInt, randomUUID } from 'node:crypto';
import os from 'node:os';
import { createHistogram } from 'node:perf_hooks';
import { hrtime } from 'node:process';
import { setTimeout as realTimeout } from 'node:timers';
import v8 from 'node:v8';
import { runInNewContext } from 'node:vm';
import { deflateSync } from 'node:zlib';
import { fuzz, transitionSystem, ValueBag, ValueSet } from 'hustings';
import _ from 'lodash';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { withoutAudits } from '../support/agreement.js';
import { checkModel, refusal, specOf } from '../support/specs.js';

const { random } = Math;
const { now } = Date;
const { freemem, uptime } = os;
const KeptDate = Date;
const keptNow = performance.now.bind(performance);

const FORBIDDEN = {
  'Write the outcomes as a choice': [
    () => Math.random(),
    () => random(),
    () => _.sample([1, 2]),
    () => _.random(5),
    () => randomInt(5),
    () => randomUUID(),
    () => randomBytes(1),
    () => crypto.randomUUID(),
    () => crypto.getRandomValues(new Uint8Array(1)),
    () => runInNewContext('Math.random()'),
    () => generateKeySync('hmac', { length: 8 }),
    () => createDiffieHellmanGroup('modp14').generateKeys(),
  ],
  'The time is no part of the state': [
    () => Date.now(),
    () => now(),
    () => new Date(),
    () => new KeptDate(),
    () => Date(),
    () => _.now(),
    () => performance.now(),
    () => keptNow(),
    () => process.hrtime.bigint(),
    () => hrtime(),
    () => process.uptime(),
    () => new Intl.DateTimeFormat().format(),
    () => new Intl.DateTimeFormat().format(undefined),
    () => Date(0),
    () => performance.mark('now'),
    () => new Intl.DateTimeFormat().formatToParts(),
    () => uptime(),
    () => runInNewContext('new Date()'),
    () => new Event('tick').timeStamp,
    () => new PerformanceMark('now').startTime,
    () => JSON.stringify(new PerformanceMark('now')),
    () => performance.nodeTiming.duration,
    () => JSON.stringify(performance.nodeTiming),
    () => new File([], 'empty').lastModified,
  ],
  "The machine's load is no part of the state": [
    () => freemem(),
    () => os.cpus(),
    () => os.loadavg(),
    () => process.memoryUsage(),
    () => process.memoryUsage.rss(),
    () => process.resourceUsage(),
    () => performance.eventLoopUtilization(),
    () => v8.getHeapStatistics(),
    () => createHistogram().recordDelta(),
  ],
  'model a wait as two actions': [
    () => Promise.resolve().then(() => {}),
    () => (async () => await null)(),
    () => queueMicrotask(() => {}),
    () => process.nextTick(() => {}),
    () => setTimeout(() => {}),
    () => realTimeout(() => {}),
    () => _.defer(() => {}),
  ],
};

/** Does the deed in one late state only, and hides what it throws. */
const doneLate = (deed) => (m) =>
  m
    .action('step')
    .when((s) => s.n < 40)
    .do((s) => {
      try {
        if (++s.n === 33) deed();
      } catch {}
    });

describe.each(Object.entries(FORBIDDEN))('%s', (advice, deeds) => {
  it.each(deeds)('%s', async (deed) => {
    withoutAudits();
    const error = await refusal(checkModel({ n: 0 }, doneLate(deed)));
    expect(error.message).toContain(advice);
    expect(error.trace.steps).toHaveLength(32);
  });
});

it('refuses them in fuzzing and in the transition function too', async () => {
  const spec = specOf({ n: 32 }, doneLate(Math.random));
  await expect(fuzz(spec)).rejects.toThrow(/Math.random/);
  expect(() => transitionSystem(spec).successors({ n: 32 })).toThrow(/Math.random/);
});

it('refuses a fake clock and fake timers', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  for (const deed of [() => Date.now(), () => new Date(), () => performance.now(), () => setTimeout(() => {})])
    expect((await refusal(checkModel({ n: 0 }, doneLate(deed)))).message).toMatch(/called/);
});

it.each([
  () => deflateSync('text'),
  () => pbkdf2Sync('word', 'salt', 1, 8, 'sha256'),
  () => new EventTarget().dispatchEvent(new Event('tick')),
  () => os.hostname(),
  () => runInNewContext('new Date(0)'),
])('allows %s, which only seems to be one of those', async (deed) => {
  expect(await checkModel({ n: 0 }, doneLate(deed))).toMatchObject({ verdict: 'holds', states: 41 });
});

it('allows a fixed date, and logging, and leaves the globals as they were', async () => {
  const globals = () => [Math.random, Date, Date.now, performance.now, process.hrtime, setTimeout];
  const before = globals();
  const seen = [];
  const deed = () => console.debug('', new Date(0).getTime(), new Intl.DateTimeFormat().format(0));
  const { verdict } = await checkModel({ n: 0 }, doneLate(deed), { onProgress: () => seen.push(...globals()) });
  expect(verdict).toBe('holds');
  expect([...seen, ...globals()].every((each) => before.includes(each))).toBe(true);
});

describe.each([false, true])('outside strict mode, with plain %s', (plain) => {
  const start = () => ({ n: 0, log: [], net: new ValueSet([{ entry: { n: 0 } }]), bag: new ValueBag([{ n: 0 }]) });
  /** `new Function` makes code that is not strict. */
  const checkSloppy = (declaration) => {
    withoutAudits();
    const declare = new Function(
      'm',
      '_',
      'ValueSet',
      `m.action('count').when((s) => s.n < 40).do((s) => { s.n++; if (s.n === 5) s.log.push({ n: 0 }); });
      const late = () => m.action('late').when((s) => s.n === 40);
      ${declaration}`,
    );
    return checkModel(start(), (m) => declare(m, _, ValueSet), { plain });
  };

  it.each([
    "late().for('msg', (s) => s.net).do((s, { msg }) => { msg.entry.n = 1; })",
    "late().for('msg', (s) => s.net).do((s, { msg }) => { msg.seen = true; })",
    "late().for('msg', (s) => s.net).do((s, { msg }) => { delete msg.entry; })",
    "late().for('entry', [{ n: 0 }]).do((s, { entry }) => { s.log = [entry]; s.log[0].n++; })",
    'late().do((s) => { s.net.find(() => true).entry.n++; })',
    'late().do((s) => { for (const each of s.bag) each.n++; })',
    'late().do((s) => { for (const each of new ValueSet([{ n: 0 }])) each.n++; })',
    'late().do((s) => { _.set([...s.net][0], "entry.n", structuredClone([...s.net][0]).entry.n + 1); })',
    'late().when((s) => (s.n = 0) === 0).do(() => {})',
    'late().when((s) => (s.log[0].n = 1) === 0).do(() => {})',
    "m.always('a', (s) => s.n < 40 || _.assign(s.log[0], { n: 1 }).n === 0)",
  ])('a dropped write is refused: %s', async (declaration) => {
    expect((await refusal(checkSloppy(declaration))).message).toMatch(/changed (a frozen value|the state)/);
  });

  it('a spec that writes only to its draft stays on the fast path', async () => {
    const result = await checkSloppy(
      "late().for('msg', (s) => s.net).do((s, { msg }) => { s.net.delete(msg); s.log[0].n = 1; })",
    );
    expect(result).toMatchObject({ verdict: 'holds', states: 42, stats: { slowFunctions: [] } });
  });
});

it('runs a function that needs real values once for each value of the fields that it names', async () => {
  withoutAudits();
  const { states, stats } = await checkModel({ n: 0, list: [1, 2], seen: [] }, (m) => {
    m.action('count')
      .when((s) => s.n < 50)
      .do((s) => s.n++);
    m.action('swap')
      .when(({ list }) => _.isEqual(list, [1, 2]))
      .do((s) => {
        s.seen = _.reverse(s.list).slice(1);
      });
  });
  expect([states, stats.mostRun.find(({ name }) => name === 'swap').runs < 10]).toEqual([102, true]);
});

it('says which function left the fast path, and why', async () => {
  const isFull = (set) => structuredClone(set).size === 2;
  const { stats } = await checkModel({ on: new Set() }, (m) => m.always('never full', (s) => !isFull(s.on)));
  expect(stats.slowFunctions).toEqual([
    {
      name: 'Property "never full"',
      reason: expect.stringMatching(/all of "on", since it uses "isFull", which uses "structuredClone"/),
    },
  ]);
});
