// Programs add methods to built-in classes, and to ours, before hustings is loaded or after it has checked a spec.
import { inspect } from 'node:util';
import { ids, ValueBag, ValueSet } from 'hustings';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { writeClone } from '../../src/spec/cloning/write.js';
import { forgetClosures } from '../../src/spec/vetting/closures.js';
import { vet } from '../../src/spec/vetting/vetting.js';
import { withoutAudits } from '../support/agreement.js';
import { checkModel, refusal } from '../support/specs.js';

const define = vi.hoisted(() => {
  const define = (Class, name, value) => Object.defineProperty(Class.prototype, name, { value, configurable: true });
  define(Set, 'addAll', function (members) {
    for (const member of members) this.add(member);
  });
  return define;
});

function count(test) {
  return this.filter(test).length;
}
define(ValueSet, 'count', count);

/** Adds a method for one test, once the built-ins have been listed. */
async function addLate(Class, name, method) {
  await checkModel({ n: 0 }, (m) => m.always('p', (s) => s.n === 0));
  define(Class, name, method);
  onTestFinished(() => delete Class.prototype[name]);
}

beforeEach(withoutAudits);

it('keeps what a method that was added to Set writes', async () => {
  const result = await checkModel({ votes: new Set() }, (m) => {
    m.action('vote').do((s) => s.votes.addAll(['a', 'b']));
    m.always('no votes', (s) => s.votes.size === 0);
  });
  expect(result.verdict).toBe('violated');
});

describe.each(ids('n', 2))('an added method that is asked about %s is not proved symmetric', (odd) => {
  const nodes = ids('n', 2);
  const checkBound = (test) =>
    checkModel({ voters: new ValueSet() }, (m) => {
      m.symmetric(nodes);
      m.action('vote')
        .for('i', nodes)
        .do((s, { i }) => s.voters.add(i));
      m.bound('b', test);
    });

  it('on a ValueSet', async () => {
    expect((await refusal(checkBound((s) => s.voters.count((i) => i === odd) === 0))).message).toMatch(/alike/);
  });

  it('on an array, after another check', async () => {
    await addLate(Array, 'count', count);
    expect((await refusal(checkBound((s) => [...s.voters].count((i) => i === odd) === 0))).message).toMatch(/alike/);
  });
});

describe('a method that the language calls by itself', () => {
  it('is vetted', async () => {
    await addLate(Set, 'toString', function () {
      return inspect(this);
    });
    const result = await checkModel({ votes: new Set() }, (m) => {
      m.action('vote').do((s) => s.votes.add('yea'));
      m.always('no votes', (s) => !`${s.votes}`.includes('yea'));
    });
    expect(result.verdict).toBe('violated');
  });

  it('stops a function from being cloned, since another thread would lack it', async () => {
    await addLate(Set, 'toJSON', function () {
      return [...this];
    });
    forgetClosures();
    expect(writeClone({ test: (s) => JSON.stringify(s.votes) === '[]' })).toBeUndefined();
  });
});

describe.each([ValueSet, ValueBag])('an outer value of a subclass of %o', (Base) => {
  class Shown extends Base {
    has(value) {
      return inspect(value) === '{}';
    }
  }
  const lists = [new Shown()];
  const test = (s) => lists.some((list) => list.has(s));

  it('has its methods vetted', () => expect(vet([{ test }]).obstacle).toBeDefined());
  it('is not cloned as its base class', () => expect(writeClone({ test })).toBeUndefined());
});
