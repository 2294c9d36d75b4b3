import type { Limits } from '../engine/limits.js';
import { Machine } from '../engine/machine.js';
import { pack, unpack } from '../engine/packing/codec.js';
import type { Packed } from '../engine/packing/packed.js';
import { Cautions, Restart } from '../engine/restart.js';
import { AHEAD, Batch } from '../engine/stepping/batch.js';
import { withArgumentsTag } from '../semantics/tags.js';
import type { Definition } from '../spec/definition.js';
import { type Junction, type Move, moveOf, type Track } from './track.js';

/** What the visits of one attempt saw, by check. */
export interface Sightings {
  met: Uint8Array;
  cut: Float64Array;
}

/** Walks on the learned transitions. Its moves are the steps that change the state and stay within the bounds. */
export class LearnedTrack implements Track<Packed> {
  readonly initialCount: number;
  readonly actionCount: number;
  readonly sightings: Sightings;
  /** Changes whenever states get a new packing. */
  restarts = 0;
  private readonly cautions = new Cautions();
  private readonly batch: Batch;
  private machine!: Machine;
  private movesByLabel: Move[] = [];
  private starts: Packed[] = [];
  private readonly junction: Junction<Packed> & { moves: Move[] };

  /** Every initial state of `definition` must be within its bounds. */
  constructor(
    readonly definition: Definition,
    private readonly limits: Limits,
  ) {
    this.initialCount = definition.initials.length;
    this.actionCount = definition.actions.length;
    this.rebuild();
    const checks = this.machine.checks.map((check) => check.kind);
    this.batch = new Batch({ checks, actionCount: this.actionCount });
    this.sightings = { met: new Uint8Array(checks.length), cut: new Float64Array(checks.length) };
    this.junction = { faulty: false, moves: [], follow: (at) => this.batch.successor(at) };
  }

  start(initial: number): Packed {
    return (this.starts[initial] ??= pack(this.machine.layout, this.definition.initials[initial]));
  }

  visit(position: Packed): Junction<Packed> {
    const { batch, junction, sightings } = this;
    const { expander } = this.machine;
    expander.refresh(batch);
    batch.size = 1;
    for (let word = 0; word < batch.words; word++) batch.states[word] = word < position.length ? position[word]! : 0;
    expander.step(batch);
    junction.faulty = false;
    for (let finding = 0; finding < batch.found.length; finding++) {
      if (batch.found[finding] === 0) continue;
      if (batch.plan.checks[finding >> 2] === 'sometimes' && (finding & 3) <= AHEAD) sightings.met[finding >> 2] = 1;
      else junction.faulty = true;
    }
    for (let check = 0; check < batch.cut.length; check++) sightings.cut[check]! += batch.cut[check]!;
    junction.moves.length = batch.count;
    for (let at = 0; at < batch.count; at++) junction.moves[at] = this.moveFor(batch.origins[at]! >> 5);
    return junction;
  }

  keyOf(position: Packed): string {
    return position.join().replace(/(,0)+$/, '');
  }

  stateAt(position: Packed): unknown {
    return unpack(this.machine.layout, position);
  }

  attempt<T>(work: () => T): T {
    for (;;) {
      this.limits.check();
      this.machine.trimTrees();
      this.sightings.met.fill(0);
      this.sightings.cut.fill(0);
      try {
        return work();
      } catch (error) {
        if (!(error instanceof Restart)) throw error;
        this.restarts++;
        this.rebuild();
      }
    }
  }

  private moveFor(label: number): Move {
    const { list } = this.machine.labels;
    for (let next = this.movesByLabel.length; next <= label; next++)
      this.movesByLabel.push(moveOf(list[next]!.action, list[next]!.tags.join()));
    return this.movesByLabel[label]!;
  }

  private rebuild(): void {
    const tagged = { ...this.definition, actions: this.definition.actions.map(withArgumentsTag), groups: [] };
    this.machine = new Machine(tagged, false, this.cautions, this.limits);
    this.movesByLabel = [];
    this.starts = [];
  }
}
