// What each model has and lacks, in words. No verdict or figure belongs here.
const TIMINGS = `A run with \`timing\` checks liveness. Each message that can arrive does, and each step that stays possible is taken (weak
fairness). An election starts only when none is under way, and is not cut short by a timeout. With \`apart\`, one node stands at
a time, and each that keeps being able to gets its turn (strong fairness). With \`equal\`, all that may stand do so together.
With \`random\`, any group of them may, and in a state that keeps recurring each group does, which is what "with probability 1"
comes to in a finite model. Faults are not fair, and have budgets.`;

export const PROTOCOLS = {
  bully: {
    title: 'Bully',
    has: 'Election, Answer and Victory, both timeouts, crashes and restarts, and partitions. Messages may be delayed or reordered.',
    lacks: [
      'Time. The timeout for an Answer fires only when no Answer can still come, which is what the protocol assumes of its delays.',
      'False suspicion: a node suspects its coordinator only if it cannot reach it.',
      'Lost messages, except those to a node that is down or cut off.',
      "The extra phases of the 1982 paper. This is the textbook's form.",
    ],
    liveness:
      'Each message arrives, each timer that keeps running fires, and a node with no coordinator in reach notices (weak fairness). Crashes and restarts have budgets.',
  },
  'mongo-pv0': {
    title: 'MongoDB, protocol version 0',
    has: 'Views from heartbeats, both phases, freshness, priorities, the veto, the 30 s lock, the sleep on a tie, stepping down, arbiters and non-voters, writes and rollback. It follows the source of 3.4.7, with the rules of 2.6 as an option.',
    lacks: [
      'Reconfiguration, and so the votes and vetoes that turn on config versions or set names.',
      'Clocks that disagree. A later write has a later timestamp, and a later win a later election time.',
      "Delay in a heartbeat's reply, or a peer that is marked down while it can be reached.",
      'Weights of votes above 1, and the rule of 2.6 for a process under five minutes old.',
      'Delay in a phase 1 reply, which loses nothing: it changes only the candidate, and the candidate may wait before it goes on.',
    ],
    liveness: `${TIMINGS} A lease runs out only between votes, and wins are bounded.`,
  },
  raft: {
    title: 'Raft',
    has: 'Terms, votes and the log check, heartbeats, replication and commit, and Pre-Vote as an option. Messages may be delayed for ever, reordered or duplicated, and servers may restart at any time.',
    lacks: [
      'Changes of membership, snapshots, leadership transfer and CheckQuorum.',
      'The search for the point where two logs agree. A leader sends its whole log, which is always a legal AppendEntries.',
      "A follower's commit index. Commitment is judged at the leader.",
      'Messages that can have no effect, such as a request from a term that its receiver has left. Dropping them loses no behaviour, since terms never fall.',
    ],
    liveness: `${TIMINGS} A server that can reach a leader does not time out. All terms are lowered together when they can be, so that an endless run is a loop.`,
  },
  'mongo-pv1': {
    title: 'MongoDB, protocol version 1',
    has: 'The dry run and the real election, the durable last vote, the grounds of refusal, priority and catch-up takeovers, handoff, stepping down, arbiters and non-voters, initial sync, adding or removing a member, pulled replication and the commit point. It follows the source of November 2020.',
    lacks: [
      'Forced reconfiguration.',
      'The delays of takeovers, and so their order by rank. One may fire at any moment while its conditions hold.',
      'Delay in the reply to a heartbeat, a fetch or a progress report, and reports forwarded along a chain.',
      'The difference between an entry that is applied and one that is durable.',
      'Requests that nobody waits for and that can change nothing, and refusals where the candidate may give up anyway. Dropping them loses no behaviour.',
    ],
    liveness: `${TIMINGS} A member that can reach a primary does not time out. All terms are lowered together when they can be, so that an endless run is a loop.`,
  },
};
