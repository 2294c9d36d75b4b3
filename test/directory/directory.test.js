import fs, {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { check, defineSpec, ids, model } from 'hustings';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { checkWith } from '../../src/analyses/check/check.js';
import { Auditor } from '../../src/engine/audit/auditor.js';
import { Orbits } from '../../src/engine/audit/orbits.js';
import { Expansion } from '../../src/engine/directory/jobs/expansion.js';
import { Slice } from '../../src/engine/directory/jobs/slice.js';
import { readTables, writeTables } from '../../src/engine/directory/jobs/snapshot.js';
import { closing, FileReader, Writer } from '../../src/engine/directory/storage/files.js';
import { writeManifest } from '../../src/engine/directory/storage/manifest.js';
import { Batch } from '../../src/engine/formats/batch.js';
import { Restart } from '../../src/engine/packing/restart.js';
import { SpecError } from '../../src/spec/errors.js';
import tickets from '../fixtures/directory/tickets.ts';
import { folderWith, hustings, inRepo } from '../support/cli.js';
import { dataFiles, manifestOf, newDir, savedLevels, TICKETS, TINY, withoutStats } from '../support/directory.js';
import { refusal } from '../support/specs.js';

const params = { nodes: 3, most: 2, lamps: 3, grows: true, bug: true };
const run = (options, tuning = TINY) => checkWith(tickets, { params, workers: 1, ...options }, tuning);
const straight = withoutStats(await check(tickets, { params, engine: 'explicit' }));
const messageOf = async (checking) => (await refusal(checking)).message;

/** Counts the states that the main thread expands to find their successors. */
function countExpanded() {
  const work = vi.spyOn(Expansion.prototype, 'work');
  return () =>
    work.mock.results.reduce(
      (sum, { value }, at) => sum + (work.mock.contexts[at].pass.kind === 'explore' ? value.expanded : 0),
      0,
    );
}

describe('a resumed search', () => {
  it('expands no level again that it had finished, even across a change of layout', async () => {
    const dir = newDir();
    const first = await run({ dir, maxDepth: 7 });
    expect(first).toMatchObject({ stopped: { reason: 'depth' }, stats: { restarts: 1 } });
    const expanded = countExpanded();
    const second = await run({ dir });
    expect(withoutStats(second)).toEqual(straight);
    expect([expanded(), second.stats.restarts]).toEqual([straight.states - first.states, 0]);
  });

  it('goes on past a limit on states, and in the plain semantics', async () => {
    const dir = newDir();
    expect((await run({ dir, maxStates: 50 })).stopped.reason).toBe('states');
    expect(withoutStats(await run({ dir, plain: true }))).toEqual(straight);
  });

  it('stays refused once an audit has refused it', async () => {
    const dir = newDir();
    const sample = vi.spyOn(Auditor.prototype, 'sample').mockImplementation((_, level) => {
      if (level[0] > 20) throw new SpecError('It is impure.');
    });
    await refusal(run({ dir }));
    sample.mockRestore();
    expect(await messageOf(run({ dir }))).toMatch(/An earlier run in .* refused this spec. It is impure/);
  });

  it('still distrusts a function that the learner was seen to fail on', async () => {
    const dir = newDir();
    const distrusted = [];
    vi.spyOn(Auditor.prototype, 'sample').mockImplementation(function () {
      const { unviewed } = this.model.layout.fallbacks;
      distrusted.push(unviewed.has(this.model.checks[1]));
      if (distrusted.length > 1) return;
      unviewed.add(this.model.checks[1]);
      throw new Restart();
    });
    await run({ dir, maxDepth: 1 });
    await run({ dir, maxDepth: 2 });
    expect(distrusted).toEqual([false, true, true, true, true, true]);
  });

  it('starts again if the states were packed into other cells', async () => {
    const dir = newDir();
    await run({ dir, maxDepth: 7 });
    const { id, subject, searches } = manifestOf(dir);
    Object.values(searches)[0].shape = 'another';
    writeManifest(dir, { id, subject, searches });
    const result = await run({ dir });
    expect([withoutStats(result), result.stats.restarts]).toEqual([straight, 1]);
  });

  it('checks that a property treats the ids alike in the levels that it did not expand itself', async () => {
    const spec = defineSpec('lopsided', {}, () => {
      const nodes = ids('n', 2);
      const m = model({ n1: 0, n2: 0 });
      m.symmetric(nodes);
      m.action('add')
        .for('i', nodes)
        .when((s, { i }) => s[i] < 4)
        .do((s, { i }) => void s[i]++);
      // Whichever of these two states stands for both, one of the properties misses the other.
      m.always('one', (s) => s.n1 !== 1 || s.n2 !== 0);
      m.always('other', (s) => s.n1 !== 0 || s.n2 !== 1);
      return m;
    });
    vi.spyOn(Auditor.prototype, 'sample').mockReturnValue();
    vi.spyOn(Auditor.prototype, 'followUp').mockReturnValue();
    const options = { dir: newDir(), workers: 1, continue: true };
    // It is stopped before the proof.
    const compare = vi.spyOn(Orbits.prototype, 'compare').mockImplementation(() => {
      throw new Error('killed');
    });
    await expect(checkWith(spec, options, TINY)).rejects.toThrow('killed');
    compare.mockRestore();
    const expanded = countExpanded();
    const inMemory = await messageOf(check(spec, { continue: true, engine: 'explicit' }));
    expect([await messageOf(checkWith(spec, options, TINY)), expanded()]).toEqual([inMemory, 0]);
  });
});

it('sorts a slice by value, in one order whatever the width that it is loaded at', () => {
  const store = {
    load: (index, into, at, words) => into.fill(0, at, at + words).set([Math.imul(index, 40503) & 15], at),
  };
  function rowsOf(words, done) {
    const [slice, batch, indexes] = [new Slice().load(store, [7, 1007], words, done), new Batch({ checks: [] }), []];
    batch.widen(3);
    const rows = [];
    while (!slice.isEmpty) {
      slice.take(batch, 1, indexes);
      rows.push({ index: indexes[0], value: batch.states[0] });
    }
    return rows;
  }
  const rows = rowsOf(1, 0);
  expect(new Set(rows.map(({ index }) => index)).size).toBe(1000);
  expect(rows.filter(({ value }, at) => value !== rows[at - 1]?.value)).toHaveLength(16);
  expect(rowsOf(3, 400)).toEqual(rows.slice(400));
});

describe('a full disk', () => {
  /** The disk fills at the nth write, and stays full. */
  function fillAt(writes) {
    let left = writes;
    const spies = ['writeSync', 'writeFileSync'].map((name) => {
      const real = fs[name];
      return vi.spyOn(fs, name).mockImplementation((...args) => {
        if (--left < 0) throw Object.assign(new Error('full'), { code: 'ENOSPC', syscall: 'write' });
        return real(...args);
      });
    });
    const makeRoom = () => {
      for (const spy of spies) spy.mockRestore();
      syncBuiltinESMExports();
    };
    syncBuiltinESMExports();
    onTestFinished(makeRoom);
    return makeRoom;
  }

  it.each([0, 1, 2, 3, 5, 8, 13, 40, 90, 150])('at write %i ends as incomplete, and then resumes', async (at) => {
    const dir = newDir();
    const makeRoom = fillAt(at);
    const stopped = await run({ dir });
    makeRoom();
    expect(stopped).toMatchObject({ verdict: 'incomplete', stopped: { reason: 'disk' } });
    expect(withoutStats(await run({ dir }))).toEqual(straight);
  });
});

describe('damage', () => {
  const flip = (file, share) => {
    const bytes = readFileSync(file);
    bytes[Math.floor(share * (bytes.length - 1))] ^= 1;
    writeFileSync(file, bytes);
  };
  const HARMS = {
    'an altered start': (file) => flip(file, 0),
    'an altered middle': (file) => flip(file, 0.5),
    'an altered end': (file) => flip(file, 1),
    'a lost end': (file) => truncateSync(file, fs.statSync(file).size - 1),
    'a lost file': (file) => rmSync(file),
  };

  it.each(Object.keys(HARMS))('never gives a verdict: %s', async (harm) => {
    const dir = newDir();
    // With no audit and no trace, nothing needs the states of a finished search.
    vi.spyOn(Auditor.prototype, 'sample').mockReturnValue();
    const options = { dir, params: { nodes: 2, most: 1, lamps: 2 }, symmetry: false, properties: ['someone is early'] };
    expect((await run(options)).verdict).toBe('holds');
    for (const file of [join(dir, 'hustings-search.json'), ...dataFiles(dir)]) {
      const bytes = readFileSync(file);
      HARMS[harm](file);
      expect(await messageOf(run(options))).toMatch(/(altered|cut short|missing), so the search .* cannot be trusted/);
      writeFileSync(file, bytes);
    }
    expect((await run(options)).verdict).toBe('holds');
  });

  it('cannot put text into the tables, from which code is generated', () => {
    const folder = folderWith();
    const read = (tables) =>
      readTables(
        new FileReader(folder),
        closing(new Writer(folder), (to) => writeTables(to, tables)),
      );
    const tables = { cells: { words: 2, bits: new Int32Array([1, 2, 3]) }, trees: [new Uint8Array([4])] };
    expect(read(tables)).toEqual(tables);
    expect(() => read({ cells: { words: '2); process.exit(' } })).toThrow(/only numbers/);
    expect(() => new FileReader(folder).readExtent({ file: '../a.bin', at: 0, bytes: 1 })).toThrow(/not the name/);
  });
});

describe('a directory is refused', () => {
  it('if it holds other files, which are left alone', async () => {
    const dir = folderWith({ 'notes.txt': 'mine' });
    expect(await messageOf(run({ dir }))).toMatch(/holds other files, such as "notes.txt"/);
    expect(await messageOf(run({ dir: join(dir, 'notes.txt') }))).toMatch(/Could not use .*: not a directory/);
    expect(readdirSync(dir)).toEqual(['notes.txt']);
  });

  it('if it is of another check', async () => {
    const dir = newDir();
    await run({ dir, maxDepth: 2 });
    writeFileSync(join(dir, 'hustings-states', 'notes.bin'), 'mine');
    const before = [manifestOf(dir), dataFiles(dir)];
    expect(await messageOf(run({ dir, params: { ...params, most: 3 } }))).toMatch(/other parameters: most = 2\./);
    expect(await messageOf(run({ dir, symmetry: false }))).toMatch(/holds a search with symmetry/);
    expect(await messageOf(run({ dir, properties: ['someone is early'] }))).toMatch(/of other properties/);
    expect(await messageOf(check({ ...tickets, name: 'other' }, { dir }))).toMatch(/of another spec, "tickets"/);
    expect([manifestOf(dir), dataFiles(dir)]).toEqual(before);
    await run({ dir });
    expect(readFileSync(join(dir, 'hustings-states', 'notes.bin'), 'utf8')).toBe('mine');
  });

  it('if a function or a value that the spec can reach has changed', async () => {
    const specWith = (helpers, read = () => 9) =>
      defineSpec('counter', {}, () => {
        const m = model({ n: 0 });
        const most = read();
        m.action('add')
          .when((s) => helpers.isBelow(s.n, helpers.limits.get('n')) && s.n < most)
          .do((s) => void s.n++);
        return m;
      });
    const helpers = () => ({ isBelow: (a, b) => a < b, limits: new Map([['n', 3]]) });
    const dir = newDir();
    await check(specWith(helpers()), { dir });
    expect((await check(specWith(helpers()), { dir })).states).toBe(4);
    for (const change of [{ isBelow: (a, b) => a <= b }, { limits: new Map([['n', 4]]) }])
      expect(await messageOf(check(specWith({ ...helpers(), ...change }), { dir }))).toMatch(/before its code/);

    const file = join(folderWith({ most: '2' }), 'most');
    const [reading, other] = [specWith(helpers(), () => Number(readFileSync(file, 'utf8'))), newDir()];
    await check(reading, { dir: other });
    expect((await check(reading, { dir: other })).states).toBe(3);
    writeFileSync(file, '1');
    expect(await messageOf(check(reading, { dir: other }))).toMatch(/before its code/);
  });

  it('if data that the spec gave to one of our functions has changed', async () => {
    const specWith = (kept) =>
      defineSpec('kept', {}, () => {
        const m = model({ n: 0 });
        m.action('add').do((s) => void (s.n = typeof kept.when === 'function' ? 1 : 0));
        return m;
      });
    const actionWith = (values) => specWith(model({}).action('a').for('n', values));
    const dir = newDir();
    await check(actionWith([1]), { dir });
    await check(actionWith([1]), { dir });
    expect(await messageOf(check(actionWith([2]), { dir }))).toMatch(/before its code/);
  });

  it('if a file that the spec imports has changed, but not if all has only moved', () => {
    const cwd = folderWith({
      'a/rules.ts': readFileSync(TICKETS),
      'a/spec.ts': "export { default } from './rules.js';",
    });
    const checkIn = (folder) =>
      hustings(['check', 'spec.ts', '-p', 'lamps=2', '--dir', 'd'], { cwd: join(cwd, folder) });
    expect(checkIn('a').status).toBe(0);
    cpSync(join(cwd, 'a'), join(cwd, 'b'), { recursive: true });
    expect(checkIn('b').status).toBe(0);
    appendFileSync(join(cwd, 'a/rules.ts'), 'Array.prototype.unused = 1;');
    expect(checkIn('a')).toMatchObject({ status: 2, stderr: expect.stringMatching(/before its code/) });
  });

  it('while it is in use, here or on another machine', async () => {
    const dir = newDir();
    const [first, second] = await Promise.allSettled([run({ dir }), run({ dir })]);
    expect([first, second].map(({ reason }) => reason?.message).join()).toContain(`in use by process ${process.pid}`);
    const claim = join(dir, 'hustings-states', `${'0'.repeat(16)}-1-1-${'0'.repeat(32)}.lock`);
    writeFileSync(claim, '');
    expect(await messageOf(run({ dir }))).toMatch(/in use by another machine/);
    utimesSync(claim, 0, 0);
    expect(withoutStats(await run({ dir }))).toEqual(straight);
  });

  it('if a later release wrote it', async () => {
    const dir = folderWith({ 'hustings-search.json': '{"format":"hustings-search","version":2}' });
    expect(await messageOf(run({ dir }))).toMatch(/a later release/);
  });

  it('for a sweep and for diagrams, and a queue has to have one', () => {
    const stderrOf = (...args) => hustings(['check', TICKETS, ...args]).stderr;
    expect(stderrOf('--dir', newDir(), '-p', 'nodes=2..3')).toMatch(/the search of one model/);
    expect(stderrOf('--dir', newDir(), '--engine', 'diagrams')).toMatch(/engine "diagrams" cannot keep/);
    return expect(run({ queue: 'redis://127.0.0.1' })).rejects.toThrow(/"queue" needs "dir"/);
  });
});

// Never make this fixture again: every later release has to go on with it as it is.
it('goes on with a directory of version 1', () => {
  const dir = newDir();
  cpSync(inRepo('test/fixtures/saved-search'), dir, { recursive: true });
  const settings = Object.entries(params).flatMap(([name, value]) => ['-p', `${name}=${value}`]);
  const args = ['check', TICKETS, ...settings, '--json'];
  const saved = Object.values(manifestOf(dir).searches)[0].levels;
  const result = JSON.parse(hustings([...args, '--dir', dir]).stdout);
  expect(withoutStats(result)).toEqual(withoutStats(JSON.parse(hustings([...args, '--engine', 'explicit']).stdout)));
  // It went on, and did not start again.
  expect(Object.values(manifestOf(dir).searches).map(({ levels }) => levels.slice(0, saved.length))).toEqual([saved]);
  expect(savedLevels(dir)).toBeGreaterThan(saved.length);
});

it('suggests a directory when a search runs out of memory without one', () => {
  const args = ['check', 'bench/specs/twophase.ts', '-p', 'nodes=12', '--no-symmetry', '--engine', 'explicit'];
  expect(hustings([...args, '--max-memory', '170']).stdout).toContain('--dir DIR, which keeps the states on disk');
});
