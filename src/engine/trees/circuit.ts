import type { CellTables } from '../packing/packed.js';
import { repeated } from '../unroll.js';
import type { TreeTables } from './nodes.js';
import type { Walker } from './walker.js';
import { ALWAYS, AT_ONCE, type Netlist, wire } from './wiring.js';

interface Schedule {
  /** A batch with fewer states is only walked. */
  leastLanes: number;
  samples: number;
  /** In batches: between two samples at first, and at most. It doubles with each wiring. */
  firstStride: number;
  lastStride: number;
}

const SCHEDULE: Schedule = { leastLanes: 16, samples: 16, firstStride: 256, lastStride: 4096 };

const settle = new Function(
  'wires, gates, first',
  `for (let at = 0; at < gates.length; ) {
    ${repeated(
      AT_ONCE,
      `const lanes = wires[gates[at]] & wires[gates[(at + 1) | 0]];
      wires[(first + at) | 0] = lanes;
      wires[(first + at + 1) | 0] = ~lanes;
      at = (at + 2) | 0;`,
    )}
  }`,
) as (wires: Int32Array, gates: Int32Array, first: number) => void;

/** Lists the exits in a span that any lane takes, and returns how many they are. */
const listTaken = new Function(
  'wires, exits, at, end, taken',
  `let count = 0;
  while (at < end) {
    ${repeated(
      AT_ONCE,
      `const lanes = wires[exits[at]] & wires[exits[(at + 1) | 0]];
      taken[count] = at;
      count = (count + ((lanes | (0 - lanes)) >>> 31)) | 0;
      at = (at + 2) | 0;`,
    )}
  }
  return count;`,
) as (wires: Int32Array, exits: Int32Array, at: number, end: number, taken: Int32Array) => number;

/**
 * Does the busy part of a walk with no branch on the data, which the processor would mispredict, and leaves the rest to
 * the walker. It stays right while the trees grow, and is wired again now and then to follow the search.
 */
export class Circuit {
  private cells: CellTables | undefined;
  private trees!: TreeTables;
  private netlist: Netlist | undefined;
  /** The netlist, while the wires hold the batch that the walker has. */
  private live: Netlist | undefined;
  private wires = new Int32Array(0);
  private taken = new Int32Array(0);
  private samples: Int32Array[] = [];
  private readonly timing = this.schedule;
  private stride = this.timing.firstStride;
  private untilSample = this.stride;

  constructor(
    private readonly walker: Walker,
    /** The trees that are worth wiring, in ascending order. */
    private readonly roots: () => number[],
  ) {}

  get schedule(): Schedule {
    return SCHEDULE;
  }

  use(cells: CellTables, trees: TreeTables): void {
    // By its size, since a worker gets copies, and a layout only grows.
    if (cells.bits.length !== this.cells?.bits.length || trees.generation !== this.trees.generation)
      this.netlist = undefined;
    this.cells = cells;
    this.trees = trees;
    this.live = undefined;
  }

  /** Call it once the walker's planes hold `size` states. */
  load(size: number): void {
    this.live = undefined;
    if (size < this.timing.leastLanes) return;
    if (--this.untilSample === 0) this.sample();
    const { wires, netlist } = this;
    if (netlist === undefined) return;
    const { inputs } = netlist;
    const { byBit } = this.walker.planes;
    for (let at = 0; at < inputs.length; at += 2) {
      const lanes = byBit[inputs[at]!]!;
      wires[inputs[at + 1]!] = lanes;
      wires[inputs[at + 1]! + 1] = ~lanes;
    }
    settle(wires, netlist.gates, netlist.firstGate);
    this.live = netlist;
  }

  /** As `Walker.run`. */
  run(root: number, all: number): number {
    const { walker, wires, taken, live } = this;
    if (live === undefined || 2 * root >= live.spans.length || live.spans[2 * root]! < 0) return walker.run(root, all);
    const { exits, onward, spans } = live;
    const count = listTaken(wires, exits, spans[2 * root]!, spans[2 * root + 1]!, taken);
    let yes = 0;
    for (let each = 0; each < count; each++) {
      const at = taken[each]!;
      const lanes = all & wires[exits[at]!]! & wires[exits[at + 1]!]!;
      if (lanes !== 0) yes |= walker.walk(onward[at]! || this.trees.code[onward[at + 1]!]!, lanes, onward[at + 1]!);
    }
    return yes;
  }

  private sample(): void {
    if (this.samples.push(this.walker.planes.byBit.slice()) === this.timing.samples) {
      const netlist = (this.netlist = wire(this.trees, this.cells!, this.roots(), this.samples));
      this.wires = new Int32Array(netlist.firstGate + netlist.gates.length);
      this.wires[ALWAYS] = -1;
      this.taken = new Int32Array(netlist.exits.length / 2 + 1);
      this.samples = [];
      this.stride = Math.min(2 * this.stride, this.timing.lastStride);
    }
    this.untilSample = this.stride;
  }
}
