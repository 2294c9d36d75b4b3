import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { folderWith, hustings, inRepo } from '../support/cli.js';

it('--version and --help exit 0', () => {
  const { version } = JSON.parse(readFileSync(inRepo('package.json'), 'utf8'));
  expect(hustings(['--version'])).toMatchObject({ status: 0, stdout: `${version}\n` });
  expect(hustings(['check', '--help'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/--max-memory.*Examples:/s),
  });
});

it('list shows each parameter with its default and its meaning', () => {
  expect(hustings(['list']).stdout).toMatch(/^raft .*\n {2}-p nodes=3 +how many nodes/m);
});

describe('init', () => {
  it('writes a spec that passes, and that fails as its comment says', () => {
    const cwd = folderWith();
    expect(hustings(['init'], { cwd }).status).toBe(0);
    expect(hustings(['check', 'spec.ts'], { cwd }).status).toBe(0);
    expect(hustings(['check', 'spec.ts', '-p', 'atomic=false'], { cwd }).status).toBe(3);
  });

  it('overwrites nothing', () => {
    const cwd = folderWith({ 'spec.ts': 'mine' });
    expect(hustings(['init'], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('exists already') });
    expect(readFileSync(join(cwd, 'spec.ts'), 'utf8')).toBe('mine');
  });
});

it.each([
  ['chek raft', /Did you mean check/],
  ['check', /missing required argument/],
  ['check rfat', /Did you mean "raft"/],
  ['check specs/raft', /Did you mean "specs\/raft.ts"/],
  ['check specs', /not a spec file/],
  ['check raft --max-state 5', /Did you mean --max-states/],
  ['check raft --workers two', /whole number from 1/],
  ['check raft -p maxterm=1', /Did you mean "maxTerm"/],
  ['check raft -p nodes=three', /"nodes" must be a number, but got 'three'/],
  ['check raft -p nodes=', /"nodes" must be a number/],
  ['check raft -p nodes', /Write -p key=value/],
  ['check raft -p nodes=2.5', /whole number of ids/],
  ['check raft --property primary-per-term', /The properties are "at most one primary per term"/],
  ['check specs/starter/lock.ts -p atomic=no', /must be true or false/],
])('`%s` is refused with the cause', (command, message) => {
  const { status, stdout, stderr } = hustings(command.split(' '));
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/node:internal|dist.src/);
});
