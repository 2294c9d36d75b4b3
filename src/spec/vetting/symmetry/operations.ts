// What operators and built-ins make of abstract values. Whatever could show an id's name, or its place in an order,
// ends the proof.
import { equal } from '../../../values/compare.js';
import { quorums, range, subsets } from '../../domains.js';
import { isBuiltIn, isBuiltInMethod } from '../built-ins.js';
import type { Func } from '../closures.js';
import { type Abstract, anyOf, container, contentsOf, holdsShuffled, list, tuple, unproved } from './abstract.js';

export const BY_ORDER = 'depends on the order of the ids';

/** A position in a shuffled array, or a running total. To read it ends the proof. */
export const POSITION: Abstract = Object.freeze({});

export function primitive(value: Abstract): Abstract {
  return value.kinds || value.call ? unproved('turns an object into text') : value;
}

export function nameless(value: Abstract): Abstract {
  return value.id ? unproved("looks at an id's name") : value;
}

export function number(value: Abstract): Abstract {
  return nameless(primitive(value)).text ? unproved('builds a string') : value;
}

export function inOrder(value: Abstract): Abstract {
  return isUnordered(nameless(value)) ? unproved(BY_ORDER) : value;
}

const comparable = (value: Abstract = {}): Abstract => (holdsShuffled(value) ? unproved(BY_ORDER) : value);

function byIdentity(one: Abstract, other: Abstract): void {
  if (one.kinds && other.kinds && (one.placed || other.placed)) unproved('asks whether two outer objects are the same');
}

function setOf(collection: Abstract): Abstract {
  const items = itemsOf(collection);
  byIdentity(items, items);
  return container('set', { items });
}

/** Sets, Maps and keys are sorted by name. */
export const isUnordered = ({ shuffled, kinds }: Abstract): boolean =>
  Boolean(shuffled) || [...(kinds ?? [])].some((kind) => kind !== 'array');

export function itemsOf(value: Abstract): Abstract {
  if (nameless(value).text) unproved('takes a string apart');
  if (!value.kinds?.has('map')) return contentsOf(value);
  const entry = tuple([value.keys ?? {}, contentsOf(value)]);
  return value.kinds.size === 1 ? entry : anyOf([entry, contentsOf(value)]);
}

export function binary(operator: string, left: Abstract, right: Abstract): Abstract {
  if (/^[=!]=/.test(operator)) byIdentity(left, right);
  if (operator === '===' || operator === '!==') return {};
  if (operator === 'in') return primitive(left) && {};
  // An id is no number, so only an object can make these differ from the strict ones.
  if (operator === '==' || operator === '!=')
    return [left, right].some((side) => side.kinds) && [left, right].some((side) => side.id || side.text)
      ? unproved('turns an object into text')
      : {};
  if (/^[<>]=?$/.test(operator)) return nameless(primitive(left)) && nameless(primitive(right)) && {};
  const fraction = anyOf([number(left), number(right)]).fraction || operator === '/' || operator === '**';
  return { fraction };
}

function visit(receiver: Abstract, callback: Abstract = {}): Abstract {
  const call = callback.call ?? unproved('calls a function that is not known');
  return call([itemsOf(receiver), isUnordered(receiver) ? POSITION : {}, receiver]);
}

type Operation = (receiver: Abstract, args: Abstract[]) => Abstract;

const quantifier: Operation = (receiver, [test]) => visit(receiver, test) && {};
const membership: Operation = (receiver, [item = {}, ...more]) => {
  if (more.length > 0) unproved(BY_ORDER);
  if (item.kinds) byIdentity(item, comparable(contentsOf(receiver)));
  return comparable(nameless(receiver).text ? nameless(primitive(item)) : item) && {};
};
const search: Operation = (receiver, [test]) => visit(inOrder(receiver), test) && itemsOf(receiver);
const flattened = (items: Abstract, shuffled: boolean): Abstract =>
  items.kinds && !(items.kinds.size === 1 && items.kinds.has('array'))
    ? list(anyOf([items, contentsOf(items)]), shuffled || Boolean(items.shuffled))
    : list(
        anyOf([
          { ...items, kinds: undefined, fields: undefined, items: undefined, shuffled: false },
          contentsOf(items),
        ]),
        shuffled || Boolean(items.shuffled),
      );
const keysOf = (value: Abstract): Abstract =>
  value.kinds?.has('array') && value.shuffled
    ? unproved(BY_ORDER)
    : anyOf([value.keys, value.kinds?.size === 1 && value.kinds.has('map') ? {} : contentsOf(value)]);

export const METHODS: Record<string, Operation> = {
  every: quantifier,
  some: quantifier,
  includes: membership,
  has: membership,
  count: membership,
  startsWith: membership,
  endsWith: membership,
  filter: (receiver, [test]) => visit(receiver, test) && list(itemsOf(receiver), isUnordered(receiver)),
  map: (receiver, [transform]) => list(anyOf([visit(receiver, transform)]), isUnordered(receiver)),
  flatMap: (receiver, [transform]) => flattened(visit(receiver, transform), isUnordered(receiver)),
  flat: (receiver, args) =>
    args.length > 0 ? unproved('flattens deeply') : flattened(itemsOf(receiver), isUnordered(receiver)),
  find: search,
  findLast: search,
  findIndex: (receiver, args) => search(receiver, args) && {},
  findLastIndex: (receiver, args) => search(receiver, args) && {},
  indexOf: (receiver, args) => membership(inOrder(receiver), args),
  at: (receiver, args) => args.map(number) && itemsOf(inOrder(receiver)),
  slice: (receiver, args) => args.map(number) && list(itemsOf(inOrder(receiver)), false),
  get: (receiver) => contentsOf(nameless(receiver)),
  keys: (receiver) => list(keysOf(receiver), isUnordered(receiver)),
  values: (receiver) => list(contentsOf(receiver), isUnordered(receiver)),
  entries: (receiver) => list(tuple([keysOf(receiver), contentsOf(receiver)]), isUnordered(receiver)),
};

/** The keys of a record, of which those that are ids lead to its items. */
function ownKeys(record: Abstract): Abstract {
  return record.shuffled || nameless(record).text ? unproved(BY_ORDER) : { id: record.items !== undefined, text: true };
}

const setsOf = ([items = {}]: Abstract[]): Abstract => list(setOf(items), true);

const OURS = new Map<unknown, (args: Abstract[]) => Abstract>([
  [equal, (args) => args.map(comparable) && {}],
  [range, (args) => args.map(number) && list({}, false)],
  [subsets, setsOf],
  [quorums, setsOf],
]);

const NATIVES: Record<string, (args: Abstract[]) => Abstract> = {
  keys: ([record = {}]) => list(ownKeys(record), true),
  values: ([record = {}]) => ownKeys(record) && list(contentsOf(record), true),
  entries: ([record = {}]) => list(tuple([ownKeys(record), contentsOf(record)]), true),
  hasOwn: ([record = {}, key = {}]) => nameless(record) && primitive(key) && {},
  from: ([items = {}, transform]) =>
    list(transform ? anyOf([visit(items, transform)]) : itemsOf(items), isUnordered(items)),
  Set: ([items = {}]) => setOf(items),
  Boolean: () => ({}),
  isArray: () => ({}),
  isInteger: () => ({}),
  Number: ([value = {}]) => number(value),
  ...Object.fromEntries(
    ['max', 'min', 'abs', 'sign'].map((name) => [name, (args: Abstract[]) => anyOf(args.map(number))]),
  ),
  ...Object.fromEntries(
    ['floor', 'ceil', 'round', 'trunc'].map((name) => [name, (args: Abstract[]) => args.map(number) && {}]),
  ),
};

export function builtIn(callable: Func): (args: Abstract[]) => Abstract {
  const isNative = isBuiltIn(callable) && !isBuiltInMethod(callable) && Object.hasOwn(NATIVES, callable.name);
  return OURS.get(callable) ?? (isNative ? NATIVES[callable.name]! : () => unproved(`calls ${callable.name}()`));
}
