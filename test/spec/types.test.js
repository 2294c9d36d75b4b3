import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { inRepo } from '../support/cli.js';

it('the types accept whole specs with no casts, and reject mistakes', () => {
  const args = [inRepo('node_modules/typescript/bin/tsc'), '--project', inRepo('test/fixtures/types')];
  expect(spawnSync(process.execPath, args, { encoding: 'utf8' })).toMatchObject({ status: 0, stdout: '' });
});
