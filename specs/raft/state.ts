import type { ClusterState, Id, ValueSet } from 'hustings';

/** The terms of the entries. Two logs with the same term at an index have the same entry there (3.5). */
export type Log = number[];

export interface Raft {
  durable: { term: number; votedFor: Id | null; log: Log };
  volatile: {
    role: 'follower' | 'precandidate' | 'candidate' | 'leader';
    /** The leader of its term, once it has heard from it. */
    leader: Id | null;
    votes: Set<Id>;
    /** Replies counted again. Only a bug does so. */
    recounted: number;
    /** On a leader: how much of its log each other server is known to hold. */
    match: Partial<Record<Id, number>>;
  };
  message:
    | { kind: 'PreVote'; term: number; last: Position }
    | { kind: 'PreVoteYes'; term: number }
    | { kind: 'RequestVote'; term: number; last: Position }
    | { kind: 'Vote'; term: number }
    // AppendEntries from the start of the log, which is always a legal one to send. It is the heartbeat too.
    | { kind: 'Append'; term: number; log: Log }
    | { kind: 'Appended'; term: number; length: number };
  history: {
    elections: number;
    writes: number;
    won: ValueSet<{ term: number; leader: Id }>;
    /** Votes in terms that the voter has left are dropped, which is sound as long as terms never fall. */
    votes: ValueSet<{ term: number; voter: Id; candidate: Id }>;
    /** Each committed prefix, with the term in which it was committed. */
    committed: ValueSet<{ term: number; log: Log }>;
    rolledBack: boolean;
  };
  timer: never;
}
export type State = ClusterState<Raft>;
export type Position = [term: number, index: number];
