import { check, follow } from 'hustings';
import { expect, it } from 'vitest';
import bully from '../../specs/bully.ts';

const params = { start: 'primary-crashed', crashes: 0 };
const suspect = (i) => ({ action: 'suspect', args: { i } });

it('follows steps that are named by part of their arguments, and searches on from there', async () => {
  const run = follow(bully, [suspect('n1'), { action: 'receive Election', args: { msg: { to: 'n2' } } }], params);
  expect(run.enabled.map(({ action }) => action)).toEqual(['receive Answer', 'answer timer']);
  const onward = run.onward((m) => m.always('nobody follows n2', (s) => s.node.n1.coordinator !== 'n2'));
  const { trace } = (await check(onward, { properties: ['nobody follows n2'] })).properties[0];
  expect(trace.initial).toEqual(run.state);
  expect(trace.steps.map(({ action }) => action)).toEqual(['answer timer', 'receive Victory']);
});

it.each([
  [['suspect'], /array of \{ action, args \}/],
  [[{ action: 'suspekt' }], /Step 1.*Did you mean "suspect"/],
  [[{ action: 'suspect' }], /could be any of these.*i = n1.*i = n2/s],
  [[suspect('n1'), suspect('n1')], /Step 2.*is not enabled. These are:\s+suspect {2}i = n2/],
])('says what is wrong with the script %#', (script, message) => {
  expect(() => follow(bully, script, params)).toThrow(message);
});
