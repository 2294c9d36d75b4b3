// The full model delays and reorders messages, and lets heartbeats come at any time. There, a member is a settled
// primary if some fair behaviour leaves it primary for ever.
import { check, follow, ids } from 'hustings';
import { expect, it } from 'vitest';
import pv0 from '../../specs/mongo-pv0.js';
import pv1 from '../../specs/mongo-pv1.js';
import { toConfig } from '../../src/mongo/config/config.js';
import { Outcomes } from '../../src/mongo/config/outcomes.js';

const FIELDS = { a: { arbiterOnly: true }, n: { votes: 0, priority: 0 } };

function calmly(members, protocolVersion) {
  const documents = members
    .split(',')
    .map((code, _id) => ({ _id, host: `db${_id}`, ...(FIELDS[code] ?? { priority: Number(code) }) }));
  return new Outcomes(toConfig({ members: documents, protocolVersion }));
}

async function settledInFull(spec, params, { down = [], split }) {
  const nodes = ids('n', params.members.split(',').length);
  const script = [
    ...down.map((at) => ({ action: 'crash', args: { i: nodes[at] } })),
    ...(split ? [{ action: 'partition', args: { side: new Set(split.map((at) => nodes[at])) } }] : []),
  ];
  const faults = { crashes: down.length, restarts: 0, partitions: split !== undefined };
  const onward = follow(spec, script, { ...params, ...faults }).onward((m) => {
    for (const i of nodes) m.alwaysEventually(i, (s) => s.node[i].role !== 'primary');
  });
  const { properties } = await check(onward, { properties: nodes, symmetry: false, maxMemory: 3000, workers: 1 });
  expect(properties.map(({ verdict }) => verdict)).not.toContain('unknown');
  return nodes.flatMap((i, at) => (properties.find(({ name }) => name === i).verdict === 'violated' ? at : []));
}

const inCalm = (outcomes, { down = [], split = [] }) => outcomes.split(split, down).primaries;

it.each([
  ['1', 'apart', {}],
  ['1,1', 'random', { down: [0] }],
  ['1,1,1', 'random', {}],
  ['1,2,3', 'random', {}],
  ['1,2,3', 'random', { down: [2] }],
  ['1,2,3', 'random', { split: [2] }],
  ['2,1,a', 'random', { down: [0] }],
  ['2,0,a', 'random', { down: [0] }],
  ['2,2,1,n', 'random', { split: [0, 3] }],
  ['1,2,2,a', 'apart', {}],
  ['1,1,1,1', 'apart', { split: [0, 1] }],
  ['2,1,0,0,a', 'apart', {}],
  ['3,2,2,1,a', 'apart', { down: [0] }],
  ['1,1,1,1,1', 'apart', { split: [0, 1] }],
  ['5,4,3,2,1', 'apart', { split: [0, 2] }],
  ['2,1,0,a,a', 'apart', { down: [0, 3] }],
])('names the same settled primaries as mongo-pv1: %s, %s, %j', async (members, timing, failure) => {
  const full = await settledInFull(pv1, { members, timing, maxTerm: 3 }, failure);
  expect(inCalm(calmly(members, 1), failure)).toEqual(full);
});

it.each([
  ['1,1,1', {}],
  ['1,2,3', { down: [2] }],
  ['2,0,a', { down: [0] }],
  ['1,1,1,1,1', { split: [0, 1] }],
  ['3,2,2,1,a', { down: [0] }],
])('names the same settled primaries as mongo-pv0: %s, %j', async (members, failure) => {
  const full = await settledInFull(pv0, { members, timing: 'apart', staleViews: false, maxWins: 2 }, failure);
  expect(inCalm(calmly(members, 0), failure)).toEqual(full);
});

it('searches cases that are equal up to renaming once', () => {
  const outcomes = calmly('1,1,1,1,1', 1);
  expect([0, 1, 4].map((at) => outcomes.without([at]).primaries)).toEqual([
    [1, 2, 3, 4],
    [0, 2, 3, 4],
    [0, 1, 2, 3],
  ]);
  expect(outcomes.searches).toBe(1);
});
