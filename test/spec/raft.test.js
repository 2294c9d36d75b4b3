import { check } from 'hustings';
import { expect, it } from 'vitest';
import raft from '../../specs/raft.ts';
import { essentials, naiveCheck } from '../support/oracle.js';
import { actionsOf } from '../support/specs.js';

it('has at most one primary per term, and every action fires', async () => {
  const result = await check(raft);
  expect(result).toMatchObject({ verdict: 'holds', states: 136_191 });
  expect(result.actions.filter(({ fired }) => fired === 0)).toEqual([]);
});

it('elects two in one term when a restart forgets the vote', async () => {
  const { properties } = await check(raft, { params: { bug: 'forget-vote' } });
  expect(properties[0]).toMatchObject({ name: 'at most one primary per term', verdict: 'violated' });
  expect(actionsOf(properties[0])).toEqual([
    'time out',
    'time out',
    'receive RequestVote',
    'receive Vote',
    'restart',
    'receive RequestVote',
    'receive Vote',
  ]);
});

it.each([{ nodes: 1 }, { maxTerm: 1 }, { nodes: 2, bug: 'forget-vote' }])(
  'agrees with the oracle for %j',
  async (params) => {
    expect(essentials(await check(raft, { params }))).toEqual(naiveCheck(raft, { params }));
  },
);
