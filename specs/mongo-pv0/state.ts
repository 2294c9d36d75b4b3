import type { Cluster, ClusterState, Id } from 'hustings';
import type { Stopwatch } from '../shared/failover.js';
import type { ReplicaSet } from '../shared/members.js';
import type { Params } from './params.js';

/** What a heartbeat reply says of its sender. A member that is marked down has `null`. */
export interface View {
  /** A primary's election time, which here is the number of its win. 0 for any other member. */
  electedAt: number;
  optime: number;
  electable: boolean;
}

export interface Pv0 {
  /** The timestamps of its entries. There are no terms. */
  durable: { log: number[] };
  volatile: {
    /** In phases 1 and 2 a candidate reports itself as a secondary. */
    role: 'secondary' | 'phase1' | 'phase2' | 'primary';
    electedAt: number;
    /** The votes of those that have replied in phase 1, or the tally of phase 2. */
    tally: number;
    tied: boolean;
    sleptOnTie: boolean;
    /** Whom its vote is leased to. It is in memory only. */
    lease: Id | null;
    view: Partial<Record<Id, View | null>>;
  };
  message:
    | { kind: 'Fresh'; optime: number }
    | { kind: 'Elect' }
    | { kind: 'ElectReply'; vote: number }
    | { kind: 'StepDown' };
  history: {
    attempts: number;
    wins: number;
    writes: number;
    /** By voter: whom it has said yes to in the last 30 s. */
    saidYes: Record<Id, Set<Id>>;
    /** By candidate, in its present phase: who has said yes, and whether anyone has refused or vetoed. */
    round: Record<Id, { backers: Set<Id>; opposed: boolean; overlapsWin: boolean }>;
    /** Writes that a primary has acknowledged as held by a majority, each with the number of wins until then. */
    acknowledged: Map<number, number>;
    rolledBack: boolean;
    watch?: Stopwatch;
  };
  timer: 'lease' | 'sleep' | 'freeze' | 'heartbeat' | 'first heartbeat';
}

export type State = ClusterState<Pv0>;

/** What each part of the spec works with. */
export interface Context extends ReplicaSet {
  c: Cluster<Pv0>;
  p: Params;
}
