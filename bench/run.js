// Times hustings beside Rumur and SPIN, and prints a Markdown table. docs/performance.md has the method.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildRumur, buildSpin } from './peers.js';

const CASES = [
  { model: 'twophase', nodes: 9, states: 10_340_352 },
  { model: 'german', nodes: 5, states: 22_031_028 },
  { model: 'election', nodes: 3, terms: 2, states: 665_276 },
  { model: 'german', nodes: 5, symmetry: true, states: 262_224 },
  { model: 'election', nodes: 3, terms: 2, symmetry: true, states: 111_241 },
];
const SPECS = {
  twophase: 'specs/twophase.ts',
  german: 'specs/german.ts',
  election: '../test/fixtures/specs/election.ts',
};
const TIME = '/usr/bin/time';
const TIMEOUT_SECONDS = 600;

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const nameOf = ({ model, nodes, terms, symmetry }) =>
  `${model}(${nodes}${terms ? `, ${terms}` : ''})${symmetry ? ', symmetry' : ''}`;

function buildHustings({ model, nodes, terms, symmetry }) {
  const flags = [
    '-p',
    `nodes=${nodes}`,
    ...(terms ? ['-p', `maxTerm=${terms}`] : []),
    ...(symmetry ? [] : ['--no-symmetry']),
  ];
  return {
    command: [process.execPath, here('../dist/src/cli/main.js'), 'check', here(SPECS[model]), '--json', ...flags],
    statesIn: (output) => JSON.parse(output).states,
  };
}

function measure({ command, statesIn }, states, folder) {
  const args = ['-o', 'time.txt', '-f', '%e %M', 'timeout', String(TIMEOUT_SECONDS), ...command];
  const { status, stdout, stderr } = spawnSync(TIME, args, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 });
  if (status !== 0) throw new Error(`${command.join(' ')} ended with ${status}: ${stderr}`);
  if (statesIn(stdout) !== states)
    throw new Error(`${command.join(' ')} found ${statesIn(stdout)} states, not ${states}`);
  const [seconds, kib] = readFileSync(join(folder, 'time.txt'), 'utf8').split(' ').map(Number);
  return { seconds, mib: kib / 1024 };
}

function row(benchmark, runs, folder) {
  const tools = [buildHustings, buildRumur, buildSpin].map((build) => build(benchmark, folder));
  // The tools take turns, so that a slow spell of the machine falls on them all.
  const rounds = Array.from({ length: runs }, () =>
    tools.map((tool) => tool && measure(tool, benchmark.states, folder)),
  );
  const cells = tools.map((tool, at) => {
    const middle = (field) => median(rounds.map((round) => round[at][field]));
    return tool ? `${middle('seconds').toFixed(2)} s, ${middle('mib').toFixed(0)} MiB` : 'n/a';
  });
  const ratios = rounds.map(
    ([ours, ...peers]) => Math.min(...peers.map((peer) => peer?.seconds ?? Infinity)) / ours.seconds,
  );
  return [nameOf(benchmark), benchmark.states.toLocaleString('en'), ...cells, `${median(ratios).toFixed(1)}x`];
}

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '3' } },
  allowPositionals: true,
});
const missing = ['rumur', 'clang', 'spin', 'gcc', TIME].filter((tool) => spawnSync('which', [tool]).status !== 0);
if (missing.length > 0) {
  console.error(`Not found: ${missing.join(', ')}. On Debian: apt-get install rumur clang spin gcc time`);
  process.exit(2);
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}, median of ${values.runs}\n`);
console.log('| Model | States | hustings | Rumur | SPIN | Faster peer / hustings |\n|---|---:|---:|---:|---:|---:|');
const folder = mkdtempSync(join(tmpdir(), 'hustings-bench-'));
try {
  for (const benchmark of CASES.filter((each) => positionals.every((word) => nameOf(each).includes(word)))) {
    console.log(`| ${row(benchmark, Number(values.runs), folder).join(' | ')} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
