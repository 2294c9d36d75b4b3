import { check, cluster, defineSpec, follow, ids, transitionSystem } from 'hustings';
import { describe, expect, it } from 'vitest';
import { keyOf } from '../../src/values/key.js';
import { essentials, naiveCheck } from '../support/oracle.js';
import { refusal } from '../support/specs.js';

const clusterOf = (options, declare, prepare) =>
  defineSpec('kit', {}, () => {
    const base = { nodes: ids('n', 2), durable: () => ({ kept: 0 }), volatile: () => ({ got: [] }), history: {} };
    const c = cluster({ ...base, ...options }, prepare);
    declare(c);
    return c.m;
  });

/** The states in which nothing more can change. */
function endings(spec) {
  const { initial, successors } = transitionSystem(spec);
  const states = new Map(initial.map((state) => [keyOf(state), state]));
  for (const state of states.values()) for (const step of successors(state)) states.set(keyOf(step.state), step.state);
  return [...states]
    .filter(([key, state]) => successors(state).every((step) => keyOf(step.state) === key))
    .map(([, state]) => state);
}
const outcomes = (spec, view) => [...new Set(endings(spec).map(view))].sort();

it.each([
  [{}, 'ab'],
  [{ countCopies: true }, 'aab'],
  [{ order: 'fifo' }, 'aab'],
])('inFlight has every message, with %j', (network, expected) => {
  let kinds;
  const prepare = (s, { send, inFlight }) => {
    for (const kind of 'aba') send(s, 'n1', 'n2', { kind });
    kinds = inFlight(s).map(({ kind }) => kind);
  };
  transitionSystem(clusterOf({ network }, () => {}, prepare));
  expect(kinds.sort().join('')).toBe(expected);
});

describe('n1 sends a, b and a again, and n2 may get', () => {
  const sending = (network) =>
    clusterOf(
      { network },
      (c) =>
        c
          .receive('letter')
          .when((_, { me }) => me.got.length < 4)
          .do((_, { me, msg }) => me.got.push(msg.text)),
      (s, { send }) => {
        for (const text of 'aba') send(s, 'n1', 'n2', { kind: 'letter', text });
      },
    );
  const CASES = [
    [{}, ['ab', 'ba']],
    [{ countCopies: true }, ['aab', 'aba', 'baa']],
    [{ order: 'fifo' }, ['aba']],
    [{ order: 'fifo', loss: true }, ['', 'a', 'aa', 'ab', 'aba', 'b', 'ba']],
    [{ duplicates: 1 }, ['aaab', 'aaba', 'aabb', 'abaa', 'abab', 'abba', 'baaa', 'baab', 'baba', 'bbaa']],
    [{ order: 'fifo', duplicates: 1 }, ['aaba', 'abaa', 'abba']],
  ];
  const received = (s) => s.node.n2.got.join('');

  it.each(CASES)('with %j', async (network, expected) => {
    const spec = sending(network);
    expect(outcomes(spec, received).filter((text) => !network.duplicates || text.length === 4)).toEqual(expected);
    expect(essentials(await check(spec))).toEqual(naiveCheck(spec));
  });

  it('any letters, with endless duplicates', () => {
    expect(outcomes(sending({ duplicates: Infinity }), received)).toHaveLength(16);
  });
});

describe('a call', () => {
  const calling = ({ impatient, ...options }) =>
    clusterOf(
      { ...options, network: { calls: true, ...options.network } },
      (c) => {
        c.receive('ping').do((s, { me, msg }) => me.got.push('ping') && c.reply(s, msg, { kind: 'pong' }));
        c.receive('pong').do((_, { me }) => me.got.push('pong'));
        if (impatient) c.step('hang up').do((s, { i }) => c.hangUp(s, i));
      },
      (s, { call }) => call(s, 'n1', 'n2', { kind: 'ping' }),
    );
  const story = (s) => `${[...s.node.n2.got, ...s.node.n1.got]}${s.awaiting.n1.size > 0 ? ' and waits' : ''}`;

  it.each([
    ['is answered', {}, ['ping,pong']],
    ['fails if either half is lost', { network: { loss: true } }, ['', 'ping', 'ping,pong']],
    ['fails if the link does', { faults: { cuts: 1 } }, ['', 'ping', 'ping,pong']],
    ['still arrives after the caller hangs up, but gets no reply', { impatient: true }, ['ping', 'ping,pong']],
  ])('%s', (_, options, expected) => expect(outcomes(calling(options), story)).toEqual(expected));
});

it('a restart keeps what is durable, and each step records who acted and what became of the messages', () => {
  const spec = clusterOf({ faults: { crashes: 1, restarts: 1, partitions: 1, heals: 1 } }, (c) =>
    c.step('work').do((s, { i, me }) => {
      me.kept++;
      me.got.push(1);
      c.broadcast(s, i, { kind: 'news' });
    }),
  );
  const by = (action, i) => ({ action, args: { i } });
  const cut = { action: 'partition', args: { side: new Set(['n1']) } };
  const script = [
    by('work', 'n1'),
    by('work', 'n2'),
    by('crash', 'n1'),
    by('restart', 'n1'),
    cut,
    by('work', 'n2'),
    { action: 'heal' },
  ];
  const { trace, state, enabled } = follow(spec, script);
  expect(trace.steps.map(({ actor, events }) => `${actor}: ${events.map(({ kind }) => kind)}`)).toEqual([
    'n1: send',
    'n2: send',
    'n1: crash,lose',
    'n1: restart',
    'undefined: partition,lose',
    'n2: send,lose',
    'undefined: heal',
  ]);
  expect(state.node.n1).toEqual({ kept: 1, got: [], up: true });
  expect(enabled.map(({ action }) => action)).toEqual(['work', 'work']);
});

it.each([
  [{ durable: true }, []],
  [{ firesWhenDown: true }, ['alarm timer']],
])('a timer with %j, on a node that is down, enables %j', (alarm, actions) => {
  const spec = clusterOf(
    { timers: { alarm } },
    (c) => c.timeout('alarm').do(() => {}),
    (s, { start, crash }) => [start(s, 'n1', 'alarm'), crash(s, 'n1')],
  );
  const { state, enabled } = follow(spec, []);
  expect([state.timer.n1.alarm, enabled.map(({ action }) => action)]).toEqual([0, actions]);
});

describe('a timer', () => {
  const timed = (after, tick) =>
    clusterOf(
      {
        timers: { alarm: { after } },
        tick,
        history: { now: 0 },
        onTick: (s) => s.timer.n1.alarm !== null && s.history.now++,
      },
      (c) => c.timeout('alarm').do((s, { me }) => me.got.push(s.history.now)),
      (s, { start }) => start(s, 'n1', 'alarm'),
    );
  it.each([
    [0.3, 0.1, [3]],
    [[2, 4], 1, [2, 3, 4]],
    [[2.5, 3.2], 1, [2, 3, 4]],
    [30, 0, [0]],
  ])('of %j, with a tick of %d, fires after %j ticks', (after, tick, ticks) => {
    expect(outcomes(timed(after, tick), (s) => s.node.n1.got[0])).toEqual(ticks);
  });
});

it.each([
  [{ network: { duplicates: Infinity, order: 'fifo' } }, () => {}, /Endless duplicates cannot go with FIFO/],
  [{ network: { order: 'FIFO' } }, () => {}, /"order" must be 'any' or 'fifo'/],
  [{ network: { lose: true } }, () => {}, /Did you mean "loss"/],
  [{ faults: { crash: 1 } }, () => {}, /Did you mean "crashes"/],
  [{ faults: { crashes: -1 } }, () => {}, /must be a whole number/],
  [{ timers: { alarm: {} }, tick: 1 }, () => {}, /needs a length/],
  [{ timers: { alarm: { after: [3, 2] } }, tick: 1 }, () => {}, /least and then its most/],
  [{ timers: { alarm: {} } }, (c) => c.timeout('alram'), /Did you mean "alarm"/],
  [
    { faults: { crashes: 1 } },
    (c) => c.step('vote').do((_, { me }) => (me.voted = true)),
    /whether the field "voted" is durable/,
  ],
  [{}, (c) => c.step('a').do((s, { i }) => c.send(s, i, null, { kind: 'x' })), /cannot go to null. The nodes are/],
  [
    {},
    (c) => {
      c.step('go').do((s, { i }) => c.broadcast(s, i, { kind: 'x' }));
      c.receive('x').do((s, { i }) => ({ ...s, leader: i }));
    },
    /returned a new state/,
  ],
  [{ tick: 1 }, (c) => c.receive('x').when(() => true), /could stop time/],
  [{}, (c) => c.exchange('ask').do((s) => ({ ...s, history: { asked: true } })), /returned a new state/],
  [
    { faults: { crashes: 0 } },
    (c) => c.step('ask').do((s, { i }) => c.call(s, i, i, { kind: 'x' })),
    /Calls are switched off/,
  ],
])('refuses the mistake %#', async (options, declare, message) => {
  expect((await refusal(check(clusterOf(options, declare)))).message).toMatch(message);
});
