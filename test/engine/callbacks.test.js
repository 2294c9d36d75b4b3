import { equal, ValueSet } from 'hustings';
import { describe, expect, it } from 'vitest';
import { vet } from '../../src/spec/vetting/vetting.js';
import { checkModel } from '../support/specs.js';

function isPerMember(callback) {
  const { obstacle, callbacks } = vet([{ test: callback }]);
  return !obstacle && !callbacks.objection(callback);
}

let count = 0;
const seen = new Set();
const isBig = (n) => n > 9;
const bump = () => ++count;
const viaBump = (n) => isBig(n) || bump() > 1;
const isEven = (n) => n === 0 || isOdd(n - 1);
const isOdd = (n) => n !== 0 && isEven(n - 1);
const helpers = { isBig, bump };
const seats = [1, 2].values();
const tally = new (class {
  get() {
    return ++count;
  }
})();
class Ticket {
  number = ++count;
}
class Ballot extends Ticket {}
const guardedBy = (test) => (n) => test(n);
function sumTo(n) {
  let sum = 0;
  for (let i = 1; i <= n; i++) sum += i;
  return sum;
}

describe('a callback is learned member by member', () => {
  it.each([
    (m) => m.kind === 'vote' && seen.has(m.from),
    ({ log }) => log.some((entry) => entry.term > Math.max(count, 1)),
    (m) => equal(m, {}),
    (n) => [...seen].includes(n),
    (n) => isBig(n),
    (n) => helpers.isBig(n),
    (ns) => ns.every(isBig),
    (n) => isEven(n),
    (n) => sumTo(n) > 3,
    guardedBy(isBig),
  ])('if it is %s', (callback) => expect(isPerMember(callback)).toBe(true));

  it.each([
    () => ++count > 1,
    (n) => (count += n),
    (n) => seen.add(n).size > 1,
    (m) => delete m.x,
    (m) => ([m.a] = [1]),
    () => bump() > 1,
    (n) => viaBump(n),
    () => helpers.bump(),
    (ns) => ns.some(bump),
    (ns) => ns.some(() => bump()),
    (isBig) => isBig(bump),
    (m) => helpers[m.name](),
    (_, position) => position > 0,
    (...all) => all.length > 1,
    guardedBy(bump),
    () => tally.get() > 1,
    () => new Ballot().number > 1,
    () => [...seats].length > 0,
    () => {
      const [seat] = seats;
      return seat > 0;
    },
    (n) => {
      const handlers = [bump, isBig];
      return handlers[0](n);
    },
    (m) => ({ [m.name]: bump }).get() > 1,
    (m) => [1, 2][m.how]() !== undefined,
    (m) => [].values.call(m) !== undefined,
    (m) => Array.of(m.values()).length > 0,
    isBig.bind(null),
    () => Math.random() < 0.5,
  ])('but not if it is %s', (callback) => expect(isPerMember(callback)).toBe(false));
});

it('finds a violation that needs two members, each seen alone first, and a tally hidden in a helper', async () => {
  const isSecond = (voters, vote) => voters.add(vote.from).size >= 2;
  const result = await checkModel({ t: 0, votes: new ValueSet() }, (m) => {
    m.action('tick')
      .when((s) => s.t < 3000)
      .do((s) => s.t++);
    m.action('vote')
      .when((s) => s.t === 3000)
      .for('from', ['a', 'b'])
      .do((s, { from }) => s.votes.add({ from }));
    m.always('no two votes', (s) => {
      const voters = new Set();
      return !s.votes.some((vote) => isSecond(voters, vote));
    });
  });
  expect(result.properties[0].trace.steps).toHaveLength(3002);
});

it('tells apart two tests that one wrapper is given, when the one with a tally comes late', async () => {
  const anyVote = (s, test) => s.votes.some((vote) => test(vote));
  const result = await checkModel({ t: 0, votes: new ValueSet() }, (m) => {
    m.action('tick')
      .when((s) => s.t < 100)
      .do((s) => s.t++);
    m.action('vote')
      .for('from', ['a', 'b'])
      .when((s) => s.t === 100)
      .do((s, { from }) => s.votes.add({ from }));
    m.always('no two votes', (s) => {
      let n = 0;
      return !anyVote(s, s.t < 100 ? () => false : () => ++n >= 2);
    });
  });
  expect(result.properties[0].trace.steps).toHaveLength(102);
});

it('does not fail on a member that `some` would never reach', async () => {
  const result = await checkModel({ items: new ValueSet([{ a: 1 }, { a: 2, b: null }]), done: false }, (m) => {
    m.action('look')
      .when((s) => s.items.some((item) => item.a === 1 || item.b.c))
      .do((s) => (s.done = true));
  });
  expect(result.states).toBe(2);
});
