// The comparison with the oracle is worth having only if it fails when the engine is wrong.
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { Encoding } from '../../src/engine/diagrams/encoding.js';
import { Levels } from '../../src/engine/diagrams/levels.js';
import { EMPTY, FULL } from '../../src/engine/diagrams/node-table.js';
import { Partition } from '../../src/engine/diagrams/partition.js';
import * as relations from '../../src/engine/diagrams/relations.js';
import { Saturation } from '../../src/engine/diagrams/saturation.js';
import { joinAll } from '../../src/engine/diagrams/sets.js';
import { SymbolicModel } from '../../src/engine/diagrams/symbolic-model.js';
import { Translator } from '../../src/engine/diagrams/translator.js';
import { Marks } from '../../src/engine/explicit/marks.js';
import { NO, YES } from '../../src/engine/formats/nodes.js';
import { Commuting } from '../../src/engine/learning/commuting.js';
import { ReadLog } from '../../src/engine/learning/views/read-log.js';
import { SetView } from '../../src/engine/learning/views/set-view.js';
import { ViewWrites } from '../../src/engine/learning/views/view-writes.js';
import { Layout } from '../../src/engine/packing/layout.js';
import { Recent } from '../../src/engine/store/recent.js';
import { Swapper } from '../../src/engine/symmetry/swapper.js';
import { TieBreaker } from '../../src/engine/symmetry/tie-breaker.js';
import { Pool } from '../../src/engine/threads/pool.js';
import { Circuit } from '../../src/engine/trees/circuit.js';
import * as merging from '../../src/engine/trees/merging.js';
import { Patches } from '../../src/engine/trees/patches.js';
import * as scans from '../../src/engine/trees/scan-reader.js';
import { Callbacks } from '../../src/spec/vetting/callbacks.js';
import {
  agreesWithOracle,
  collectAllTheTime,
  leaveSharedRoundsToWorkers,
  WIRE_AT_ONCE,
  withoutAudits,
  withoutWalks,
} from '../support/agreement.js';
import { specSources } from '../support/random-spec.js';

// Some faults show only in one random spec of a thousand.
vi.setConfig({ testTimeout: 600_000 });

function wrap({ prototype }, method, around) {
  const original = prototype[method];
  vi.spyOn(prototype, method).mockImplementation(function (...args) {
    return around.call(this, original.bind(this), ...args);
  });
}

function mergeWith(mistake) {
  const { merge } = merging;
  vi.spyOn(merging, 'merge').mockImplementation((top, branchAt) =>
    merge(top, (node) => branchAt(node) && { ...branchAt(node), children: branchAt(node).children.map(mistake) }),
  );
}

const FAULTS = {
  'a write of the value already there is dropped': () =>
    wrap(ViewWrites, 'assignNumber', function (assign, cell, number) {
      if (this.view.layout.read(cell, this.view.state) !== number) assign(cell, number);
    }),
  'a write leaves alone the bits that its cell gains later': () =>
    wrap(Patches, 'add', (add, { cells, members }) => {
      const bits = cells.flatMap(([cell, number]) => cell.bits.map((bit, at) => [bit, number && (number >> at) & 1]));
      const final = new Map([...bits, ...members]);
      return add({ cells: [], members: [...final] });
    }),
  'a test of membership is not logged': () => wrap(ReadLog, 'bit', () => {}),
  "what a set's callback reads is forgotten": () =>
    wrap(ReadLog, 'apart', (apart, ...args) => ({ ...apart(...args), reads: [] })),
  'every callback is taken to be free of effects': () => wrap(Callbacks, 'objection', () => {}),
  'clearing a set removes only the members present': () =>
    wrap(SetView, 'clear', function () {
      const { layout, state } = this.scope;
      for (const bit of layout.present(this.cell, state)) this.changes.set(layout.memberAt[bit], false);
    }),
  'members are listed in the order in which they were first seen': () =>
    wrap(Layout, 'membersOf', function (_, __, bits) {
      return bits.map((bit) => this.memberAt[bit]);
    }),
  'ids with equal signatures are taken for twins': () => wrap(Swapper, 'areTwins', () => true),
  'steps that write one place are taken to commute': () => wrap(Commuting, 'noteWrites', () => {}),
  'what a guard reads is taken not to matter to its step': () =>
    wrap(Commuting, 'noteReads', (note, footprint, reads) => footprint.step && note(footprint, reads)),
  'a circuit is kept after a cell has gained a bit': () => {
    wrap(Circuit, 'use', function (use, ...args) {
      const { netlist } = this;
      use(...args);
      this.netlist = netlist;
    });
  },
  'an invariant is taken to hold where it has not been learned': () => mergeWith((child) => child || YES),
  'a merged tree says yes where it has learned no': () => mergeWith((child) => (child === NO ? YES : child)),
  'a compiled swap is kept after the layout has grown': () => {
    wrap(Swapper, 'use', function (use, ...args) {
      const { compiled } = this;
      use(...args);
      if (compiled.some(Boolean)) Object.assign(this, { compiled, untilCompiled: 0 });
    });
  },
  'ties are not broken': () => wrap(TieBreaker, 'settle', () => {}),
  'the last state of a batch is lost': () => wrap(Recent, 'sift', (sift, ...args) => Math.max(1, sift(...args) - 1)),
  'every state counts as on the way to a goal': () => wrap(Marks, 'isOnWayTo', () => true),
};

async function isCaught(options) {
  withoutAudits();
  const { failed, counterexample } = await fc.check(agreesWithOracle(options), {
    numRuns: 1500,
    seed: 5,
    endOnFailure: true,
  });
  return failed && counterexample !== null;
}

it.each(Object.entries(FAULTS))('the oracle notices when %s', async (name, plant) => {
  plant();
  const tuning = /circuit|learned/.test(name)
    ? WIRE_AT_ONCE
    : /compiled swap/.test(name)
      ? { compileSwapsAfter: 1 }
      : {};
  // Steps are left out only where there is no symmetry.
  expect(await isCaught({ workers: 1, symmetry: !/commute|its step/.test(name), tuning })).toBe(true);
});

it('the oracle notices when the states that a worker defers are lost', async () => {
  leaveSharedRoundsToWorkers();
  wrap(Pool, 'run', async (run, ...args) => (await run(...args)).map((report) => ({ ...report, deferred: [] })));
  expect(await isCaught({ workers: 2 })).toBe(true);
});

function wrapFunction(module, name, around) {
  const original = module[name];
  vi.spyOn(module, name).mockImplementation((...args) => around(original, ...args));
}

const DIAGRAM_FAULTS = {
  'what the trees lack is never learned': () =>
    wrap(Translator, 'translate', (translate, ...args) => ({ ...translate(...args), missed: EMPTY })),
  'a pair of bits is tested, or written, only where it is on': () =>
    wrap(Encoding, 'cube', (cube, values) => cube(values.length === 2 ? values.filter(([, isOn]) => isOn) : values)),
  "a set's last member is never scanned": () =>
    wrapFunction(scans, 'readScan', (read, ...args) => ({
      ...read(...args),
      members: read(...args).members.slice(0, -1),
    })),
  'saturation takes the steps of a level only once': () =>
    wrap(Saturation, 'nextStage', function (next, frame) {
      return this.stack[frame + 1] === 8 ? 8 : next(frame);
    }),
  'saturation steps out of the bounds': () =>
    wrap(SymbolicModel, 'after', (after, cube, set) => (set === FULL ? after(cube, set) : FULL)),
  'a step that changes nothing counts as a way out of a deadlock': () =>
    wrap(SymbolicModel, 'changedBy', function (_, { moves }) {
      return joinAll(
        this.table,
        moves.map(({ guard }) => guard),
      );
    }),
  'a step property is judged on no step': () => wrapFunction(relations, 'across', () => EMPTY),
  'every state counts as on the way to a goal': () => wrap(Partition, 'preimage', () => FULL),
  'the collector frees the levels': () => {
    collectAllTheTime();
    wrap(Levels, 'roots', () => []);
  },
};

/** A step property that fails is rare by chance. */
const sources = specSources.map((source) =>
  source.replace(/return m;$/, "m.everyStep('slow', (a, b) => distance(b) <= distance(a) + 1);\nreturn m;"),
);

it.each(Object.entries(DIAGRAM_FAULTS))('the oracle notices when, in diagrams, %s', async (_, plant) => {
  withoutWalks();
  plant();
  expect(await isCaught({ engine: 'diagrams', continue: true, sources })).toBe(true);
});
