import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BSON } from 'mongodb';
import { expect, it, onTestFinished } from 'vitest';
import { folderWith, hustings } from '../support/cli.js';
import { eventually, newMembers, stop } from './replica-set.js';

function answer(args) {
  const { status, stdout, stderr } = hustings(['mongo', ...args, '--json']);
  expect({ status, stderr, violation: stdout && JSON.parse(stdout).violation }).toEqual({ status: 0, stderr: '' });
  return JSON.parse(stdout);
}

const leads = async (member) => (await member.run({ hello: 1 })).isWritablePrimary;
const termOf = async (member) => (await member.run({ replSetGetStatus: 1 })).term;

it('a real set fails over as its config predicts, and its logs conform', async () => {
  const folder = folderWith();
  const members = await newMembers(folder, 3);
  onTestFinished(() => stop(members));
  await Promise.all(members.map((member) => member.start()));

  // With three priorities, one of the two survivors is a wrong answer.
  await members[0].run({
    replSetInitiate: {
      _id: 'rs0',
      members: members.map(({ host }, _id) => ({ _id, host, priority: [3, 1, 2][_id] })),
      settings: { electionTimeoutMillis: 2000, heartbeatIntervalMillis: 500 },
    },
  });
  await eventually('the first member to lead', () => leads(members[0]));
  await members[0].client
    .db('test')
    .collection('c')
    .insertOne({}, { writeConcern: { w: 3 } });
  const config = join(folder, 'config.json');
  writeFileSync(config, BSON.EJSON.stringify(await members[0].run({ replSetGetConfig: 1 })));
  const firstTerm = await termOf(members[0]);
  await members[0].kill();

  // A primary is settled once it has outlasted the delay of any takeover, which is at most 3 election timeouts.
  let latest = {};
  const winner = await eventually('a settled primary', async () => {
    const leading = await Promise.all(members.slice(1).map(leads));
    const index = leading.indexOf(true) + 1;
    if (index !== latest.index) latest = { index, since: Date.now() };
    return Date.now() - latest.since > 10_000 && index;
  });
  const lastTerm = await termOf(members[winner]);
  await stop(members);

  expect(answer(['config', config, '--down', '0']).primaries).toEqual([winner]);
  const { verdict, elections } = answer(['logs', ...members.map(({ log }) => log)]);
  expect(verdict).toBe('holds');
  expect(elections).toContainEqual(expect.objectContaining({ term: firstTerm, winner: members[0].host }));
  expect(elections.at(-1)).toMatchObject({ term: lastTerm, winner: members[winner].host });
});
