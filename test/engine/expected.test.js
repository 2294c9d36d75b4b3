// Counts from other checkers, and small specs that each set a trap for the engine.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { check } from 'hustings';
import { describe, expect, it } from 'vitest';
import { EXIT } from '../../src/hosts/cli/exit-codes.js';
import { parseParams } from '../../src/hosts/cli/params.js';
import { instantiate } from '../../src/spec/spec.js';
import { withoutAudits } from '../support/agreement.js';
import { inRepo } from '../support/cli.js';
import { checkThreaded, refusal } from '../support/specs.js';

/** Larger rows take up to a minute each. LARGE=1 runs them too. */
const MAX_STATES = process.env.LARGE ? Infinity : 2_000_000;
/** Diagrams are far too slow for these. The next take them seconds each, so they too wait for LARGE=1. */
const BEYOND_DIAGRAMS = /^(lamport-mutex|reconfig|counter|wide)\.ts$|at=20000|^reconfig.ts -p nodes=4/;
const SLOW_ON_DIAGRAMS = /^(reconfig|counter|deep-bug|outer-local)\.ts/;
const suitsDiagrams = ([name]) => !BEYOND_DIAGRAMS.test(name) && (process.env.LARGE || !SLOW_ON_DIAGRAMS.test(name));
const FLAGS = {
  p: { type: 'string', multiple: true },
  'no-symmetry': { type: 'boolean' },
  'max-states': { type: 'string' },
  'max-time': { type: 'string' },
};

describe.each(['specs', 'traps', 'verdicts'])('%s', (folder) => {
  const rows = JSON.parse(readFileSync(inRepo(`test/fixtures/${folder}/expected.json`), 'utf8'))
    .filter((row) => !(row.states > MAX_STATES))
    // A limit on memory is for a whole process, so test/hosts runs that row.
    .filter((row) => !row.args?.includes('--max-memory'))
    .map((row) => [[row.spec, ...(row.args ?? [])].join(' '), row]);

  async function load(row) {
    const { default: spec } = await import(inRepo(`test/fixtures/${folder}/${row.spec}`));
    const { values } = parseArgs({ args: row.args ?? [], options: FLAGS });
    const options = {
      params: parseParams(values.p ?? [], spec),
      symmetry: !values['no-symmetry'],
      maxStates: Number(values['max-states'] ?? Infinity),
      maxTime: Number(values['max-time'] ?? 120),
    };
    return { spec, options };
  }

  it.each(rows)('%s', async (_, row) => {
    const { spec, options } = await load(row);
    if (folder === 'verdicts') withoutAudits();
    const modes = [
      { workers: 1 },
      { workers: 2 },
      ...(row.states > 1000 || row.spec.startsWith('symmetry') ? [] : [{ plain: true }]),
    ];
    const results = [];
    for (const mode of modes) {
      const checking = checkThreaded(spec, { ...options, ...mode, engine: 'explicit' });
      if ([row.exit].flat().includes(EXIT.refused)) {
        expect((await refusal(checking)).message).toContain(row.stderr);
        continue;
      }
      const { stats, ...result } = await checking;
      expect(EXIT[result.verdict]).toBe(row.exit);
      if ('states' in row) expect(result.states).toBe(row.states);
      if ('steps' in row)
        expect(result.properties.find((each) => each.verdict === 'violated').trace.steps).toHaveLength(row.steps);
      results.push(result);
      expect(result).toEqual(results[0]);
    }
  });

  // Diagrams use no symmetry, so rows that differ only in that are one.
  const unreduced = new Map(rows.map(([name, row]) => [name.replace(' --no-symmetry', ''), row]));

  it.each([...unreduced].filter(suitsDiagrams))('%s, on both engines', async (_, row) => {
    const { spec, options } = await load(row);
    if (folder === 'verdicts') withoutAudits();
    const outcomeOn = (engine) =>
      check(spec, { ...options, symmetry: false, engine }).then(
        ({ stats, engine, depth, levels, ...rest }) =>
          // Where a limit stops a search, the counts depend on how it was going about it.
          rest.stopped ? { reason: rest.stopped.reason } : rest,
        ({ name, message, trace }) => ({ name, message: message.replace(/run for [\d.]+ s/, ''), trace }),
      );
    const diagrams = await outcomeOn('diagrams');
    const { liveness } = diagrams.message?.includes('liveness') ? instantiate(spec, options.params).definition : {};
    if (liveness) expect(diagrams.message).toContain(`cannot check liveness, such as "${liveness[0].name}"`);
    else expect(diagrams).toEqual(await outcomeOn('explicit'));
  });

  const falseSymmetries = rows.filter(([name, row]) => /symmetry[.-]/.test(name) && [row.exit].flat().includes(2));

  it.each(falseSymmetries)('%s is refused alike by both engines', async (_, row) => {
    const { spec, options } = await load(row);
    const explicit = await refusal(check(spec, { ...options, engine: 'explicit' }));
    await expect(check(spec, { ...options, engine: 'diagrams' })).rejects.toThrow(
      new RegExp(`^${explicit.message.split(' does not')[0]} (does|may) not treat the symmetric ids alike`),
    );
  });
});
