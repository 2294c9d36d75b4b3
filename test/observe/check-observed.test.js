import { checkObserved, defineSpec, model, transitionSystem } from 'hustings';
import { expect, it } from 'vitest';

const lock = defineSpec('lock', { checked: true }, ({ checked }) => {
  const m = model({ holders: new Set(), expiries: 0 });
  m.action('acquire')
    .for('client', ['a', 'b'])
    .when((s) => !checked || s.holders.size === 0)
    .do((s, { client }) => s.holders.add(client));
  m.action('expire')
    .when((s) => s.holders.size > 0)
    .do((s) => {
      s.holders.clear();
      s.expiries++;
    });
  m.always('one holder', (s) => s.holders.size <= 1);
  return m;
});
const acquire = (client) => ({ action: 'acquire', args: { client } });

it('names the first event that no behaviour explains', () => {
  const events = [acquire('a'), { ...acquire('b'), line: 7 }, acquire('a')];
  const result = checkObserved(lock, events);
  expect(result).toMatchObject({ verdict: 'violated', explained: 1, event: { line: 7 } });
  expect(result.trace.steps).toHaveLength(1);
});

it('fills in hidden steps, where they are allowed', () => {
  const { verdict, trace } = checkObserved(lock, [acquire('a'), acquire('b')], { hidden: ['expire'] });
  expect(verdict).toBe('conforms');
  expect(trace.steps.map(({ action }) => action)).toEqual(['acquire', 'expire', 'acquire']);
  expect(checkObserved(lock, [acquire('a'), { ...acquire('b'), hidden: [] }], { hidden: ['expire'] }).explained).toBe(
    1,
  );
});

it('keeps every choice open until a later event settles it', () => {
  const holds = (client) => ({ state: (s) => s.holders.has(client) });
  expect(checkObserved(lock, [{ action: 'acquire' }, holds('b')]).verdict).toBe('conforms');
  expect(checkObserved(lock, [{ action: 'acquire' }, holds('b'), holds('a')]).explained).toBe(2);
});

it('does not explain events by breaking a property', () => {
  const result = checkObserved(lock, [acquire('a'), acquire('b')], { params: { checked: false } });
  expect(result).toMatchObject({ verdict: 'violated', property: 'one holder' });
});

it('is incomplete, and no more, where hidden steps never end', () => {
  const result = checkObserved(lock, [{ state: (s) => s.expiries < 0 }], {
    hidden: ['acquire', 'expire'],
    maxStates: 50,
  });
  expect(result).toMatchObject({ verdict: 'incomplete', explained: 0 });
});

it('agrees with listing every behaviour', () => {
  const { initial, successors } = transitionSystem(lock);
  const words = (state, length) =>
    length === 0
      ? ['']
      : successors(state).flatMap(({ args, state: next }) =>
          words(next, length - 1).map((rest) => (args.client ?? 'x') + rest),
        );
  const possible = new Set(words(initial[0], 4));
  for (let number = 0; number < 81; number++) {
    const word = [...number.toString(3).padStart(4, '0')].map((digit) => 'abx'[digit]);
    const events = word.map((letter) => (letter === 'x' ? { action: 'expire' } : acquire(letter)));
    expect(checkObserved(lock, events, { trace: false }).verdict).toBe(
      possible.has(word.join('')) ? 'conforms' : 'violated',
    );
  }
});

it.each([
  [[], {}, /no events/],
  [[{ action: 'aquire' }], {}, /no action "aquire".*acquire/],
  [[{ action: 'acquire', args: { clint: 'a' } }], {}, /no binding "clint"/],
  [[{ action: 'acquire', args: { client: undefined } }], {}, /"client".*undefined/],
  [[{ type: 'acquire' }], {}, /Event 1 is/],
  [[{ state: () => 1 }], {}, /must return true or false/],
  [[acquire('a')], { hidden: ['expir'] }, /no action "expir"/],
  [[acquire('a')], { hiden: [] }, /no option "hiden"/],
])('refuses what would pass unchecked: %#', (events, options, message) => {
  expect(() => checkObserved(lock, events, options)).toThrow(message);
});
