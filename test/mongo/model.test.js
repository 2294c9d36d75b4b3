import { check, follow } from 'hustings';
import { expect, it } from 'vitest';
import pv1 from '../../specs/mongo-pv1.js';

async function witnessed(params, goal) {
  const spec = follow(pv1, [], { restarts: 0, elections: 1, ...params }).onward((m) => m.sometimes('goal', goal));
  const { properties } = await check(spec, { properties: ['goal', 'at most one primary per term'], maxMemory: 3000 });
  expect(properties.find(({ kind }) => kind === 'always').verdict).toBe('holds');
  return properties.find(({ name }) => name === 'goal').verdict === 'holds';
}

it('a member in initial sync votes, but does not stand', async () => {
  const params = { nodes: 2, initialSync: true };
  expect(await witnessed(params, ({ node }) => node.n1.syncing === true && node.n2.role === 'primary')).toBe(true);
  expect(await witnessed(params, ({ node }) => node.n1.syncing === true && node.n1.role !== 'secondary')).toBe(false);
});

it('a step-up deposes a healthy primary of higher priority', async () => {
  const params = { members: '1,2', start: 'primary', steady: true };
  const isDeposed = ({ node }) => node.n1.role === 'primary';
  expect(await witnessed(params, isDeposed)).toBe(false);
  expect(await witnessed({ ...params, stepUps: 1 }, isDeposed)).toBe(true);
});

it('an added member leads only once it is no longer newlyAdded', async () => {
  const params = { reconfig: 'add', start: 'primary' };
  expect(await witnessed(params, ({ node }) => node.n1.role === 'primary')).toBe(true);
  expect(await witnessed(params, ({ node }) => node.n1.role !== 'secondary' && node.n1.config.version < 3)).toBe(false);
});

it('a removed member no longer stands', async () => {
  const params = { reconfig: 'remove', start: 'primary' };
  const isRemoved = ({ node }) => node.n2.config.version === 2 && node.n3.config.version === 2;
  const stands = (s) => s.node.n1.role === 'candidate' && s.node.n1.config.version === 2;
  expect(await witnessed(params, isRemoved)).toBe(true);
  expect(await witnessed(params, stands)).toBe(false);
});

it('a primary that is stepping down already may vote in its old term', async () => {
  const hasVotedAhead = ({ node: { n3 } }) => n3.role === 'primary' && n3.lastVote.term > n3.term;
  expect(await witnessed({ start: 'primary', writes: 1 }, hasVotedAhead)).toBe(true);
});

it('refuses a number of nodes that is not that of the members', async () => {
  await expect(check(pv1, { params: { nodes: 5, members: '2,1,a' } })).rejects.toThrow(
    'members lists 3, but nodes is 5',
  );
});
