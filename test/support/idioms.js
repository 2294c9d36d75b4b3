// Ways in which people look at, and change, a value such as `dataFor` makes. The engine must agree with a real value on each.
import assert from 'node:assert';
import { format, inspect, isDeepStrictEqual, types } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { clone, equal, ValueBag, ValueSet } from 'hustings';
import { produce } from 'immer';
import _ from 'lodash';

export const SWITCHES = ['list', 'set', 'map', 'net', 'record'];

/** Each changes the data in place, and keeps its shape, so that it is stored in parts. */
export const TURN_ON = {
  list: (d) => (d.list[1] = 7),
  set: (d) => d.set.add('c'),
  map: (d) => (d.map.get('b').n = 5),
  net: (d) => d.net.delete({ to: 'a', n: 1 }) && d.bag.add('x'),
  record: (d) => (d.record.inner.n = 9),
};

export function dataFor(switches) {
  const data = {
    bag: new ValueBag(['x']),
    list: [3, 1, 2],
    map: new Map(['a', 'b', 'c'].map((key, n) => [key, { n }])),
    net: new ValueSet(['a', 'b', 'c'].map((to, at) => ({ n: at + 1, to }))),
    record: { inner: { n: 0 }, name: 'r' },
    set: new Set(['a', 'b']),
  };
  for (const name of switches) TURN_ON[name](data);
  return data;
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const attempt = (work) => {
  try {
    return work();
  } catch {
    return 'failed';
  }
};
function* walk(value) {
  for (const part of Object.values(value)) yield* typeof part === 'object' ? walk(part) : [part];
}
class Summary {
  #top;
  constructor(data) {
    this.data = data;
  }
  get top() {
    return (this.#top ??= Math.max(...this.data.list));
  }
}
const counter = () => {
  let count = 0;
  return () => ++count;
};
const OPERATIONS = ['get', 'put'];
const scratch = new Set();
const toolbox = { check: () => true };
let helper = () => true;

/** These stay on the fast path. */
export const FAST_READS = [
  (d) => d.list,
  (d) => d.list.toSorted(),
  (d) => d.list.concat(d.list, [d.record]),
  (d) => d.list.includes(7),
  (d) => d.list.filter((n) => n > 1),
  (d) => {
    const all = d.list.filter((n) => n > 0);
    return d.net.some(({ n }) => all[1] + n > 0) && all[1];
  },
  (d) => ['a', 'c'].filter((key) => d.set.has(key)).length,
  (d) => ['a', 'b'].every((key) => d.list.some((n) => n > d.map.get(key).n + 2)),
  (d) => [d.list, [d.list]].flat(2),
  (d) => `${d.list}`,
  (d) => Math.max(...d.list),
  (d) => sum(d.list),
  (d) => Array.from(d.list.entries()),
  (d) => Array.isArray(d.list) && d.list.at(-2),
  ({ list: [, second, ...rest] }) => [second, rest],
  (d) => Array.prototype.slice.call(d.list, 1),
  (d) => ({ ...d.record }),
  (d) => Object.entries(d.record),
  (d) => Object.assign({}, d.record.inner),
  (d) => Object.hasOwn(d.record, 'inner') && 'n' in d.record.inner && d.record.inner.n,
  (d) => Object.hasOwn(d.record, 'name') && d.record.inner.n,
  (d) => JSON.parse(JSON.stringify(d.record)),
  (d) => [...walk(d.record)],
  (d) => [...d.set],
  (d) => new Set(d.set).size,
  (d) => d.set instanceof Set && d.set.size,
  (d) => [...d.set.entries()],
  (d) => equal(d.set, new Set(['b', 'a'])),
  (d) => [...clone(d.set)],
  (d) => Object.fromEntries(d.map),
  (d) => [...new Map(d.map)],
  (d) => Array.from(d.map.values(), ({ n }) => n),
  (d) => {
    const values = d.map.values();
    const [first] = values;
    const [second] = values;
    return [first, second];
  },
  (d) => d.net.map(({ n }) => n),
  (d) => d.net.filter(({ n }) => n < d.list[1]).length,
  (d) => d.net.find(({ to }) => d.set.has(to)),
  (d) => d.net.every(({ to, n }) => d.map.get(to).n < n),
  (d) => d.net.some((one) => d.net.some((other) => other !== one && other.n < 2)),
  (d) => [d.bag.count('x'), [...d.bag]],
  (d) => assert.ok(d.list.length > 0) ?? d.list[1],
];

// biome-ignore lint/complexity/noStaticOnlyClass: it is there to be extended
class Shower {
  static show(d) {
    return inspect(d.list);
  }
}
class Subshower extends Shower {
  static show(d) {
    // biome-ignore lint/complexity/noThisInStatic: the engine must not miss what this calls
    return super.show(d);
  }
}
const shown = () => '';
/** Inside it, `shown` is not the function above. */
const ownName = function shown(d) {
  return d ? inspect(d.list) : (data) => shown(data);
};

export const OTHER_READS = [
  ownName(),
  // The end of a comment is not the end of a statement.
  new Function(
    'inspect',
    'return ( // as in f();\nfunction own(d) { return d ? inspect(d.list) : (data) => own(data); })',
  )(inspect)(),
  (d) => d.net.filter(() => true).some.call([], () => true),
  new Function('return (d) => (function () { return this; })().structuredClone(d.list)')(),
  (d) => shown() + d.list.length,
  Subshower.show,
  // The language.
  (d) => String(d.net),
  (d) => `${d.set}`,
  (d) => JSON.stringify([d.set, d.map, d.net, d.bag]),
  (d) => Object.prototype.toString.call(d.map),
  (d) => Object.keys(d.set),
  (d) => Object.getOwnPropertyDescriptor(d.list, 1).value,
  (d) => Object.getOwnPropertyDescriptors(d.record.inner).n.value,
  (d) => Reflect.ownKeys(d.record).map((key) => Reflect.get(d.record, key)),
  (d) => Object.getPrototypeOf(d.set) === Set.prototype && d.set.size,
  (d) => d.set.constructor === Set && d.set.size,
  (d) => new d.map.constructor(d.map).get('b'),
  (d) => Object.create(d.record).inner,
  (d) => Set.prototype.has.call(d.set, 'c'),
  (d) => [...Map.prototype.values.call(d.map)],
  (d) => attempt(() => Set.prototype.has.call(d.set, 'c')),
  (d) => attempt(() => structuredClone(d.record)),
  (d) => attempt(() => [...structuredClone(d.set)]),
  (d) => [...structuredClone(d.map)],
  (d) => attempt(() => deserialize(serialize(d.list))),
  (d) => new WeakSet([d.record]).has(d.record) && d.record.inner,
  (d) => new Function('d', 'return d.list[1]')(d),
  (d) => new Date(d.list[1]).getTime(),
  // Callbacks that remember something from one member to the next.
  (d) => {
    const summary = new Summary(d);
    return d.net.filter(({ n }) => n + 1 < summary.top).length;
  },
  (d) => {
    const next = counter();
    return d.net.find(() => next() === 2);
  },
  (d) => {
    let top;
    const lazily = () => (top ??= d.list[1]);
    return d.net.some(({ n }) => lazily() > n + 3);
  },
  (d) => {
    const seats = [1, 2].values();
    return d.net.find(() => [...seats].length === 0);
  },
  (d) => {
    const seats = walk([1, 2]);
    return d.net.find(() => seats.next().done);
  },
  (d) => {
    const pattern = /a/g;
    return d.net.find(() => !pattern.test('a'));
  },
  (d) => {
    const seen = [];
    const add = seen.push.bind(seen);
    return d.net.find(() => add(0) === 2);
  },
  (d) => {
    const next = counter();
    const box = { has: () => next() === 2 };
    return d.net.find(() => box.has());
  },
  (d) => {
    const tallies = Object.fromEntries(OPERATIONS.map((name) => [name, counter()]));
    return d.net.find(() => tallies.get() === 2);
  },
  (d) => {
    const seen = new Set();
    const { add } = seen;
    return d.net.find((member) => [member].forEach(add, seen) ?? seen.size === 2);
  },
  (d) => {
    const next = counter();
    const tally = { valueOf: next };
    return d.net.find(() => tally > 1);
  },
  (d) => {
    const next = counter();
    return d.net.find(() => [0].map(next)[0] === 2);
  },
  (d) => {
    const next = counter();
    return d.net.find(() => Array.from([0], next)[0] === 2);
  },
  (d) => {
    const totals = { n: 0 };
    return d.net.find(() => Object.assign(totals, { n: totals.n + 1 }).n === 2);
  },
  (d) => {
    scratch.clear();
    return d.net.find(({ to }) => scratch.add(to).size === 2);
  },
  (d) => {
    const next = counter();
    helper = () => next() === 2;
    const found = d.net.find(() => helper());
    helper = () => true;
    return found;
  },
  (d) => {
    const next = counter();
    toolbox.check = () => next() === 2;
    const found = d.net.find(() => toolbox.check());
    toolbox.check = () => true;
    return found;
  },
  (d) => d.net.filter(() => true).find((_member, at) => at === 1),
  (d) => {
    const next = counter();
    return ['a', 'b', 'c'].filter((key) => d.map.get(key).n > 0 && next() === 2);
  },
  (d) => ['c', 'z'].some((key) => (key === 'z' ? d.set.has('c') && d.map.get(key).n : d.set.has(key))),
  // node:util
  (d) => inspect(d.list),
  (d) => inspect(d.record, { depth: null }),
  (d) => inspect(d.set),
  (d) => inspect(d.map),
  (d) => inspect(d.net),
  (d) => format('%s %j %O', d.list, d.list, d.record),
  (d) => types.isSet(d.set) && d.set.size,
  (d) => types.isMap(d.map) && d.map.get('b'),
  (d) => types.isProxy(d) || types.isProxy(d.list) || d.list,
  (d) => types.isMapIterator(d.map.values()) && d.list,
  (d) => isDeepStrictEqual(d.set, new Set(['a', 'b'])),
  (d) => isDeepStrictEqual(d.map, dataFor([]).map),
  (d) => isDeepStrictEqual(d.list, [3, 7, 2]),
  (d) => isDeepStrictEqual(d.record, dataFor([]).record),
  (d) => attempt(() => assert.deepStrictEqual(d.set, new Set(['a', 'b']))),
  // lodash
  (d) => _.isEqual(d.set, new Set(['a', 'b'])),
  (d) => _.isEqual(d.map, dataFor([]).map),
  (d) => _.isEqual(d.record, dataFor([]).record),
  (d) => _.isMatch(d, { record: { inner: { n: 9 } } }),
  (d) => _.isSet(d.set) && _.size(d.set),
  (d) => _.isMap(d.map) && _.toPairs(d.map),
  (d) => _.isEmpty(d.set) || _.toArray(d.set),
  (d) => _.isPlainObject(d.record) && _.get(d, 'record.inner.n'),
  (d) => [..._.cloneDeep(d.set)],
  (d) => [..._.cloneDeep(d).map],
  (d) => _.clone(d.list),
  (d) => _.sortBy(d.list),
  (d) => _.uniq([...d.list, 7]),
  (d) => _.sumBy([...d.net], 'n'),
  (d) => _.maxBy([...d.map.values()], 'n'),
  (d) => _.groupBy(d.list, (n) => n % 2),
  (d) => _.mapValues(d.record, (value) => value),
  (d) => _.pick(d, ['list', 'record.inner']),
  (d) => _.merge({}, d.record, { more: d.list }),
  (d) => _(d.list).map(String).uniq().value(),
  (d) => d.net.find(_.after(2, () => true)),
  (d) => {
    const top = _.once(() => d.list[1]);
    return d.net.some(({ n }) => top() > n + 3);
  },
  (d) => {
    const weight = _.memoize((key) => d.map.get(key).n);
    return d.net.filter(({ n }) => weight('b') > n).length;
  },
];

export const WRITES = [
  (d) => d.list.sort(),
  (d) => d.list.reverse().fill(0, 2),
  (d) => d.list.copyWithin(0, 1),
  (d) => d.list.splice(0, 1, d.list[1], 0),
  (d) => Object.assign(d.record, { inner: { ...d.record.inner, n: d.list[1] } }),
  (d) => (d.record = Object.freeze({ inner: d.record.inner, name: 'frozen' })),
  (d) => Object.defineProperty(d.record, 'name', { value: `${d.list}` }),
  (d) => Reflect.set(d.record.inner, 'n', d.set.size),
  (d) => Set.prototype.add.call(d.set, 'z') && 0,
  (d) => Map.prototype.delete.call(d.map, 'a'),
  (d) => {
    const seen = [];
    for (const key of d.map.keys()) seen.push(key, d.map.delete('c'));
    return seen;
  },
  (d) => {
    for (const [key, { n }] of d.map) if (key.length < 2) d.map.set(key + key, { n });
  },
  (d) => {
    for (const member of d.set) if (member.length < 3) d.set.add(member + member);
  },
  (d) => (d.set = structuredClone(d.set)).size,
  (d) => (d.list = [structuredClone(d.set)]).length,
  (d) => d.map.set('a', Object.freeze({ list: d.list })).size,
  (d) => (d.record = structuredClone(d.record)),
  (d) => (d.record = produce(d.record, (draft) => void draft.inner.n++)),
  (d) => _.set(d, 'record.inner.n', d.list[1]).list,
  (d) => _.merge(d.record, { inner: { m: d.set.size } }),
  (d) => _.pull(d.list, 7),
  (d) => _.remove(d.list, (n) => n > 2),
  (d) => _.unset(d.record, 'inner.n'),
  (d) => _.defaults(d.record, { extra: d.list[1] }),
  (d) => (d.map = _.cloneDeep(d.map)).size,
];
