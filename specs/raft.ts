// Raft's leader election, after Ongaro, "Consensus: Bridging Theory and Practice", chapter 3.
// Messages may be lost or reordered, and a server may restart at any moment. Logs are left out, so every candidate is
// up to date. A refusal is not sent: to the candidate it is a reply that was lost.
import { byId, defineSpec, type Frozen, type Id, ids, model, ValueSet } from 'hustings';

interface Server {
  // These two survive a restart.
  term: number;
  votedFor: Id | null;
  role: 'follower' | 'candidate' | 'leader';
  /** Who has voted for it in this term, while it is a candidate. */
  votes: Set<Id>;
}

interface Message {
  kind: 'RequestVote' | 'Vote' | 'Heartbeat';
  from: Id;
  to: Id;
  term: number;
}

interface State {
  server: Record<Id, Server>;
  net: ValueSet<Message>;
  /** Every election won so far. No server reads this: it lets the property see leaders that never overlapped. */
  won: ValueSet<{ term: number; leader: Id }>;
}

function becomeFollower(me: Server): void {
  me.role = 'follower';
  me.votes.clear();
}

/** Takes a message off the network. A higher term makes any server a follower that has not voted (section 3.3). */
function deliver(s: State, msg: Message): Server {
  s.net.delete(msg);
  const me = s.server[msg.to];
  if (msg.term > me.term) {
    me.term = msg.term;
    me.votedFor = null;
    becomeFollower(me);
  }
  return me;
}

export default defineSpec(
  'raft',
  { nodes: 3, maxTerm: 2, bug: 'none' },
  (p) => {
    const nodes = ids('n', p.nodes);
    const m = model<State>({
      server: byId(nodes, () => ({ term: 0, votedFor: null, role: 'follower', votes: new Set() })),
      net: new ValueSet(),
      won: new ValueSet(),
    });
    m.symmetric(nodes);

    function broadcast(s: State, kind: Message['kind'], from: Id): void {
      for (const to of nodes) if (to !== from) s.net.add({ kind, from, to, term: s.server[from].term });
    }

    // A majority of the whole cluster wins, and the winner announces itself (section 3.4).
    function countVote(s: State, candidate: Id, voter: Id): void {
      const me = s.server[candidate];
      me.votes.add(voter);
      if (2 * me.votes.size <= nodes.length) return;
      me.role = 'leader';
      me.votes.clear();
      s.won.add({ term: me.term, leader: candidate });
      broadcast(s, 'Heartbeat', candidate);
    }

    const receive = (kind: Message['kind']) =>
      m.action(`receive ${kind}`).for('msg', (s) => s.net.filter((msg) => msg.kind === kind));

    // A server that hears from no leader raises its term, votes for itself and asks the others (section 3.4).
    m.action('time out')
      .for('i', nodes)
      .when((s, { i }) => s.server[i].role !== 'leader' && s.server[i].term < p.maxTerm)
      .do((s, { i }) => {
        s.server[i] = { term: s.server[i].term + 1, votedFor: i, role: 'candidate', votes: new Set() };
        broadcast(s, 'RequestVote', i);
        countVote(s, i, i);
      });

    // One candidate per term, first come first served. The same vote may be repeated (section 3.4).
    receive('RequestVote').do((s, { msg }) => {
      const me = deliver(s, msg);
      if (msg.term < me.term || (me.votedFor !== null && me.votedFor !== msg.from)) return;
      me.votedFor = msg.from;
      s.net.add({ kind: 'Vote', from: msg.to, to: msg.from, term: me.term });
    });

    receive('Vote').do((s, { msg }) => {
      const me = deliver(s, msg);
      if (me.role === 'candidate' && msg.term === me.term) countVote(s, msg.to, msg.from);
    });

    // A candidate yields to a leader of its own term (section 3.4).
    receive('Heartbeat').do((s, { msg }) => {
      const me = deliver(s, msg);
      if (me.role === 'candidate' && msg.term === me.term) becomeFollower(me);
    });

    m.action('lose message')
      .for('msg', (s) => s.net)
      .do((s, { msg }) => s.net.delete(msg));

    // The term and the vote are on stable storage, so that a server cannot vote twice in a term (section 3.8).
    m.action('restart')
      .for('i', nodes)
      .do((s, { i }) => {
        becomeFollower(s.server[i]);
        if (p.bug === 'forget-vote') s.server[i].votedFor = null;
      });

    const hasRival = (s: Frozen<State>, term: number, leader: Id): boolean =>
      s.won.some((other) => other.term === term && other.leader !== leader);

    m.always('at most one primary per term', (s) => ![...s.won].some(({ term, leader }) => hasRival(s, term, leader)));
    m.sometimes('a primary is elected', (s) => s.won.size > 0);
    return m;
  },
  {
    about: "Raft's leader election, with lost and reordered messages and restarts",
    params: {
      nodes: 'how many servers there are',
      maxTerm: 'the last term in which an election may start',
      bug: { about: 'forget-vote loses the vote in a restart', choices: ['none', 'forget-vote'] },
    },
  },
);
