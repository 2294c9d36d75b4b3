// What no schedule controls must be refused, even if the scenario catches the error. Node's globals must come back.
import { execFile } from 'node:child_process';
import crypto, { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import { connect, createServer } from 'node:net';
import timers from 'node:timers';
import timerPromises, { setTimeout as pause } from 'node:timers/promises';
import { gzip, gzipSync } from 'node:zlib';
import { check, conform, defineScenario, fuzz, SpecError } from 'hustings';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { inRepo, outputOf } from '../support/cli.js';
import { checked, independent, outcomesOf, scenarioOf, sleep } from '../support/scenarios.js';

const HERE = new URL(import.meta.url);
const kept = { setTimeout, setImmediate, random: Math.random, now: Date.now, Date, hrtime: process.hrtime };
Object.assign(kept, { performanceNow: performance.now.bind(performance), bigint: process.hrtime.bigint });
Object.assign(kept, { randomUUID, randomInt: crypto.randomInt });

/** Each function, with its attributes, by its owner and its name. */
function globals() {
  const owners = { globalThis, process, Math, Date, performance, console, crypto, timers, timerPromises, AbortSignal };
  const functions = Object.entries(owners).flatMap(([name, owner]) =>
    Object.entries(Object.getOwnPropertyDescriptors(owner))
      .filter(([, { value }]) => typeof value === 'function')
      .flatMap(([key, descriptor]) =>
        Object.entries(descriptor).map(([part, value]) => [`${name}.${key} ${part}`, value]),
      ),
  );
  return { ...Object.fromEntries(functions), pause, randomUUID, performance };
}

function changedSince(earlier, now = globals()) {
  return Object.keys({ ...earlier, ...now }).filter((name) => earlier[name] !== now[name]);
}

let before;
beforeEach(async () => {
  // Node makes some of its globals when they are first read.
  await checked(() => sleep(1));
  void [AbortController, DOMException, Event, EventTarget];
  before = globals();
});
afterEach(() => {
  vi.useRealTimers();
  expect(changedSince(before)).toEqual([]);
});

/** The deed is done in one schedule alone, and whatever it throws is caught. */
const rarely = (deed) => async (t) => {
  let order = '';
  const work = (name) => t.task(name, () => t.step(`${(order += name)}`).then(() => (order += name)));
  await Promise.all([work('a'), work('b')]);
  if (order === 'baba') await (async () => deed(t))().catch(() => {});
};

describe('refuses', () => {
  it.each([
    ['a file', () => fs.promises.readFile(HERE), /real I\/O, with readFile\(\)/],
    ['a file that is not awaited', () => fs.stat(HERE, () => {}), /real I\/O, with stat\(\)/],
    ['a thread pool', () => gzip('text', () => {}), /real I\/O, with (gzip|asyncBufferWrapper)\(\)/],
    ['a process', () => void execFile(process.execPath, ['--version']), /real I\/O, with execFile\(\)/],
    ['fetch', () => fetch('data:,'), /real I\/O, with fetch\(\)/],
    ['a kept setTimeout', () => void kept.setTimeout(() => {}, 1e6), /real timer, with setTimeout\(\)/],
    ['a kept setImmediate', () => void kept.setImmediate(() => {}), /real timer, with setImmediate\(\)/],
    ['a kept Date.now', () => kept.now(), /real clock, with Date.now\(\)/],
    ['a kept Date', () => new kept.Date(), /real clock, with Date\(\)/],
    ['a kept performance.now', () => kept.performanceNow(), /real clock, with performance.now\(\)/],
    ['a kept hrtime.bigint', () => kept.bigint(), /real clock, with process.hrtime.bigint\(\)/],
    ['a kept randomUUID', () => kept.randomUUID(), /called crypto.randomUUID\(\)/],
    ['a kept randomInt', () => kept.randomInt(9), /called crypto.randomInt\(\)/],
    ['a kept hrtime', () => kept.hrtime(), /real clock, with process.hrtime\(\)/],
    ["today's date as text", () => new Intl.DateTimeFormat().format(), /real clock, with Intl/],
    ['Math.random', () => Math.random(), /called Math.random\(\)/],
    ['a kept Math.random', () => kept.random(), /called Math.random\(\)/],
    ['an imported randomUUID', () => randomUUID(), /called crypto.randomUUID\(\)/],
    ['getRandomValues', () => globalThis.crypto.getRandomValues(new Uint8Array(1)), /getRandomValues\(\)/],
    ['WebAssembly', () => WebAssembly.compile(new Uint8Array()), /real I\/O, with WebAssembly.compile\(\)/],
    ['an async wait', () => Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 1), /waitAsync\(\)/],
    [
      'a nested method that hides its promise',
      (t) => t.wrap('db', { users: { find: () => Promise.resolve() } }).users.find(),
      /db.users.find\(\) returned a promise, but is not declared async/,
    ],
    ['process.exit', () => process.exit(0), /called process.exit\(\)/],
    ['a task with no function', (t) => t.task('a', Promise.resolve()), /t.task\(\) needs a function/],
    ['a choice of nothing', (t) => t.choose('x', []), /has no values/],
    ['a misspelt option', (t) => t.wrap('x', {}, { failure: 1 }), /Did you mean "failures"/],
    ['a test with no answer', (t) => t.always('x', () => {}), /Property "x" returned undefined/],
    ['a test that takes a step', (t) => t.always('x', () => !!t.step('y')), /It may only read/],
  ])('%s', async (_, deed, message) => {
    const error = await checked(rarely(deed)).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SpecError);
    expect(error.message).toMatch(message);
    expect(error.location.file).toMatch(/escapes.test.js$/);
  });

  it('in the fuzzer too', async () => {
    await expect(fuzz(scenarioOf(rarely(() => kept.random())), { seed: 1 })).rejects.toThrow(/Math.random/);
  });

  it('a write to a socket that was open already', async () => {
    const server = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const socket = connect(server.address().port, '127.0.0.1');
    onTestFinished(() => void [socket.destroy(), server.close()]);
    await once(socket, 'connect');
    await expect(checked(() => void socket.write('hello'))).rejects.toThrow(/with socket.write\(\)/);
  });

  it('a promise from outside, even in a race that it loses', async () => {
    const outside = new Promise(() => {});
    await expect(checked(() => Promise.race([outside, sleep(1)]))).rejects.toThrow(/made outside this run/);
  });

  it('an event from outside, which is no deadlock', async () => {
    const emitter = new EventEmitter();
    const interval = setInterval(() => emitter.emit('tick'), 1);
    onTestFinished(() => clearInterval(interval));
    await expect(checked(() => once(emitter, 'tick'))).rejects.toThrow(/waited for something outside its run/);
  });

  it.each([
    ['check', checked],
    ['fuzz', (run) => fuzz(scenarioOf(run), { seed: 1, runs: 5 })],
  ])('an event from outside, against which a timeout would always win, in %s', async (_, analyse) => {
    const emitter = new EventEmitter().setMaxListeners(0);
    const run = () => Promise.race([once(emitter, 'reply'), sleep(1)]);
    await expect(analyse(run)).rejects.toThrow(/listened for "reply" on an emitter that was made outside/);
  });

  it.each([
    ['an EventTarget', new EventTarget(), 'reply'],
    ['an AbortSignal', new AbortController().signal, 'abort'],
    ['a signal', process, 'SIGUSR2'],
  ])('%s from outside, for which a single schedule waits', async (_, source, event) => {
    // Node starts real I/O for the first listener of a signal, which would be refused anyway.
    process.on('SIGUSR2', () => {});
    onTestFinished(() => process.removeAllListeners('SIGUSR2'));
    const run = (t) => t.choose('waits', [0, 1, 0]) && Promise.race([once(source, event), sleep(1)]);
    await expect(checked(run)).rejects.toThrow(`listened for "${event}" on an emitter that was made outside`);
  });

  it("the real clock, in an event's time", async () => {
    await expect(checked(() => new Event('tick').timeStamp)).rejects.toThrow('real clock, with Event.timeStamp.');
  });

  it('a generator as a task, even a bound one, since its body would never run', async () => {
    const body = function* () {};
    for (const task of [body, body.bind(null), new Proxy(body, {})])
      await expect(checked((t) => t.task('idle', task))).rejects.toThrow(/is a generator/);
  });

  it('false in the place of a throw', async () => {
    await expect(checked(async () => false)).rejects.toThrow(/returned false. To fail, it must throw/);
  });

  it('import(), by its name', () => {
    const script = `const { check, defineScenario } = await import('hustings');
      await check(defineScenario('load', {}, () => import('marked'))).catch(({ message }) => console.log(message));`;
    expect(outputOf(['--input-type=module', '--eval', script], inRepo(''))).toMatch(/loaded a module with import/);
  });

  it("a test's fake timers, set up inside the scenario", async () => {
    const run = () => {
      const real = setTimeout;
      globalThis.setTimeout = () => real;
    };
    await expect(checked(run)).rejects.toThrow(/fake timers/);
  });

  it('a scenario where only a spec will do', async () => {
    const driver = { start() {}, step() {}, project() {} };
    await expect(conform(scenarioOf(independent(1, 1)), driver)).rejects.toThrow(/is a scenario/);
    expect(() => defineScenario('x', async () => {})).toThrow(/defineScenario\(\) needs the defaults/);
  });
});

describe.each([
  ['check', checked],
  ['fuzz', (run) => fuzz(scenarioOf(run), { seed: 1, runs: 500 })],
])('%s refuses state that is left over:', (_, analyse) => {
  it('a cache', async () => {
    const cache = new Map();
    const run = async (t) => cache.has('k') || cache.set('k', await t.wrap('load', () => 1)());
    await expect(analyse(run)).rejects.toThrow(/of one run "scenario" calls load\(\), and in the next/);
  });

  it('a fake that is shared', async () => {
    const db = { count: 0, add: () => void db.count++ };
    await expect(analyse((t) => t.wrap('db', db).add())).rejects.toThrow(/"db" started as \{ count: 0/);
  });

  it('a counter that shows in an argument', async () => {
    let id = 0;
    await expect(analyse((t) => t.wrap('send', () => {})({ id: id++ }))).rejects.toThrow(/did not repeat itself/);
  });

  it('a flag that a late schedule sets', async () => {
    let isSet = false;
    const run = (t) => rarely(() => (isSet = true))(t).then(() => (isSet ? t.step('extra') : null));
    await expect(analyse(run)).rejects.toThrow(/did not repeat itself/);
  });

  it('a failure that happens once', async () => {
    let runs = 0;
    const run = async (t) => {
      await independent(2, 2)(t);
      if (++runs === 5) throw new Error('flaky');
    };
    await expect(analyse(run)).rejects.toThrow(/did not repeat itself/);
  });

  it('an object that an earlier run wrapped', async () => {
    let api;
    await expect(analyse((t) => (api ??= t.wrap('api', () => 1))())).rejects.toThrow(/api\(\) of an earlier run/);
  });

  it('a waiter from an earlier run', async () => {
    let wake;
    function run() {
      wake?.();
      new Promise((resolve) => (wake = resolve)).then(() => sleep(1));
    }
    await expect(analyse(run)).rejects.toThrow(/an earlier run left waiting/);
  });
});

describe('allows', () => {
  it('printing, settled promises, dates, and work that is done at once', async () => {
    const ready = Promise.resolve(1);
    const run = async () => {
      console.debug();
      return (await ready) + new kept.Date(0).getTime() + Math.sign(gzipSync(fs.readFileSync(HERE)).length);
    };
    expect(await outcomesOf(run)).toEqual([2]);
  });

  it('a choice in the place of Math.random, for that run', async () => {
    const run = (t) => {
      Math.random = () => t.choose('random', [0, 0.5]);
      return Math.random();
    };
    expect(await outcomesOf(run)).toEqual([0, 0.5]);
  });

  it('a counter in the place of randomUUID, however the code reaches it', async () => {
    const seen = await outcomesOf(() => {
      let count = 0;
      crypto.randomUUID = globalThis.crypto.randomUUID = () => `id${++count}`;
      return [randomUUID(), crypto.randomUUID(), globalThis.crypto.randomUUID()].join();
    });
    expect(seen).toEqual(['id1,id2,id3']);
    expect(globalThis.crypto.randomUUID()).toHaveLength(36);
  });

  it('an emitter of its own, and a shared one on which it emits', async () => {
    const bus = new EventEmitter();
    const run = async (t) => {
      new EventEmitter().on('never', () => {});
      return (await Promise.all([once(bus, 'done'), t.task('worker', () => bus.emit('done', 1))])).join();
    };
    expect(await outcomesOf(run)).toEqual(['1,true']);
  });

  it('an EventTarget of its own, and a shared one or a signal on which it emits', async () => {
    const bus = new EventTarget();
    process.on('SIGUSR2', () => {});
    onTestFinished(() => process.removeAllListeners('SIGUSR2'));
    const run = async (t) => {
      new (class extends EventTarget {})().addEventListener('never', () => {});
      new AbortController().signal.onabort = () => {};
      const emit = () => [bus.dispatchEvent(new Event('done')), process.emit('SIGUSR2')];
      await Promise.all([once(bus, 'done'), once(process, 'SIGUSR2'), t.task('worker', emit)]);
    };
    expect(await checked(run)).toMatchObject({ verdict: 'holds', schedules: 1 });
  });

  it('the first use of Response', () => {
    const script = `const { check, defineScenario } = await import('hustings');
      console.log((await check(defineScenario('reply', {}, () => new Response('1').json()))).verdict);`;
    expect(outputOf(['--input-type=module', '--eval', script], inRepo(''))).toBe('holds\n');
  });

  it('several searches at once, beside code that has the real globals', async () => {
    const seen = new Set();
    const interval = setInterval(() => seen.add(Math.random === kept.random && Date === kept.Date), 1);
    const results = await Promise.all([3, 4].map((steps) => checked(independent(3, steps))));
    clearInterval(interval);
    expect(results.map(({ schedules }) => schedules)).toEqual([1680, 34_650]);
    expect([...seen]).toEqual([true]);
  });
});

describe("beside vitest's fake timers", () => {
  const everything = 'setTimeout clearTimeout setImmediate clearImmediate Date performance hrtime queueMicrotask';

  it.each([
    ['by default', undefined],
    ['with microtasks faked too', { toFake: everything.split(' ') }],
  ])('%s, each keeps its own clock', async (_, config) => {
    vi.useFakeTimers({ now: 5000, ...config });
    const fire = vi.fn();
    setTimeout(fire, 100);
    const faked = globals();
    const waited = await outcomesOf(async () => {
      const [date, time] = [Date.now(), performance.now()];
      await Promise.all([sleep(1000), pause(500), new Promise(process.nextTick), new Promise(queueMicrotask)]);
      return `${Date.now() - date} ${performance.now() - time}`;
    });
    await expect(checked(() => kept.now())).rejects.toThrow(/real clock/);
    expect((await checked(() => new Promise(() => {}))).verdict).toBe('violated');
    expect([waited, Date.now(), fire.mock.calls.length]).toEqual([['1000 1000'], 5000, 0]);
    expect(changedSince(faked)).toEqual([]);
    vi.advanceTimersByTime(100);
    expect(fire).toHaveBeenCalledOnce();
  });

  it('a fake timer that the code has kept is refused', async () => {
    vi.useFakeTimers();
    const fake = setTimeout;
    await expect(checked(() => void fake(() => {}, 1))).rejects.toThrow(/fake timers/);
  });
});

describe('a step that never ends is stopped by the time limit:', () => {
  const spin = () => {
    for (;;);
  };
  it.each([
    ['a loop', spin],
    ['a loop after an await', (t) => t.step('first').then(spin)],
    ['a loop in a tick', () => process.nextTick(spin)],
    [
      'a loop of microtasks',
      async () => {
        for (;;) await null;
      },
    ],
  ])('%s', async (_, run) => {
    await expect(check(scenarioOf(run), { maxTime: 0.5 })).rejects.toThrow(/A step of "test" did not return/);
    expect((await checked(independent(2, 2))).schedules).toBe(6);
  });
});
