// Raft, after Ongaro, "Consensus: Bridging Theory and Practice" (2014). Section numbers are that dissertation's.
// Messages may be delayed for ever, reordered or duplicated. A refusal matters only for its term, so it is one step.
import { clone, cluster, defineSpec, type Frozen, type Id, ids, ValueSet } from 'hustings';
import { DEFAULTS, HELP } from './raft/params.js';
import { declareProperties } from './raft/properties.js';
import { declareRenumbering } from './raft/renumbering.js';
import type { Log, Position, Raft, State } from './raft/state.js';
import { faultsOf, majorityOf, startsWith } from './shared/common.js';
import { declareStanding } from './shared/timing.js';

const lastOf = (log: Frozen<Log>): Position => [log.at(-1) ?? 0, log.length];
const isAtLeast = (a: Frozen<Position>, b: Frozen<Position>): boolean => a[0] > b[0] || (a[0] === b[0] && a[1] >= b[1]);

export default defineSpec(
  'raft',
  DEFAULTS,
  (p) => {
    const nodes = ids('n', p.nodes);
    const last = nodes.at(-1)!;
    const majority = majorityOf(nodes.length);
    const isTimed = p.timing !== 'any';
    // No leader outlasts faults that never end.
    const budget = (count: number): number => (isTimed && count === Infinity ? 0 : count);

    const c = cluster<Raft>(
      {
        nodes,
        // 3.8: these are on stable storage.
        durable: () => ({ term: 0, votedFor: null, log: [] }),
        volatile: () => ({ role: 'follower', leader: null, votes: new Set(), recounted: 0, match: {} }),
        history: {
          elections: 0,
          writes: 0,
          won: new ValueSet(),
          votes: new ValueSet(),
          committed: new ValueSet(),
          rolledBack: false,
        },
        network: { duplicates: budget(p.duplicates) },
        faults: faultsOf({ ...p, restarts: budget(p.restarts) }),
        onRestart(s, i) {
          if (p.bug === 'forget-vote' || p.bug === 'forget-term') s.node[i].votedFor = null;
          if (p.bug === 'forget-term') s.node[i].term = 0;
          dropDeadReplies(s, i);
        },
      },
      (s, { crash }) => {
        if (p.start === 'cold') return;
        for (const i of nodes) Object.assign(s.node[i], { term: 1, votedFor: last, leader: last });
        s.node[last].role = 'leader';
        s.history.won.add({ term: 1, leader: last });
        if (p.start === 'primary-crashed') crash(s, last);
      },
    );
    const { m } = c;
    m.symmetric(nodes);

    // A reply counts only in the role and term that asked for it, and a server never returns to those. Its term is
    // no higher than the server's, so it has no other effect.
    function dropDeadReplies(s: State, i: Id): void {
      if (p.bug !== 'stale-vote')
        c.discard(s, (msg) => msg.to === i && (msg.kind === 'Vote' || msg.kind === 'Appended'));
    }

    // A request from an earlier term is rejected, now and for ever, as long as terms never fall.
    const dropsOldRequests = p.bug !== 'forget-term' && p.bug !== 'heed-old-leader';
    function request(s: State, i: Id, body: Raft['message']): void {
      for (const j of c.others(i)) if (!dropsOldRequests || s.node[j].term <= body.term) c.send(s, i, j, body);
    }
    const append = (s: State, i: Id): void =>
      request(s, i, { kind: 'Append', term: s.node[i].term, log: s.node[i].log });

    function become(s: State, i: Id, role: Raft['volatile']['role']): void {
      Object.assign(s.node[i], { role, votes: new Set(), recounted: 0, match: {} });
      dropDeadReplies(s, i);
    }

    // 3.3: a higher term makes any server a follower.
    function meetTerm(s: State, i: Id, term: number): void {
      if (term <= s.node[i].term) return;
      Object.assign(s.node[i], { term, votedFor: null, leader: null });
      become(s, i, 'follower');
      if (dropsOldRequests)
        c.discard(s, (msg) => msg.to === i && msg.term < term && (msg.kind === 'RequestVote' || msg.kind === 'Append'));
      for (const vote of s.history.votes.filter((vote) => vote.voter === i && vote.term < term))
        s.history.votes.delete(vote);
    }

    function vote(s: State, i: Id, candidate: Id): void {
      s.node[i].votedFor = candidate;
      if (p.extra) s.history.votes.add({ term: s.node[i].term, voter: i, candidate });
    }

    // 3.4: a majority of the whole cluster wins. 9.6: a Pre-Vote is counted in the same way.
    function count(s: State, i: Id, voter: Id): void {
      const me = s.node[i];
      if (p.bug === 'count-replies' && me.votes.has(voter)) me.recounted++;
      me.votes.add(voter);
      if (me.votes.size + me.recounted < majority) return;
      if (me.role === 'precandidate') stand(s, i);
      else {
        become(s, i, 'leader');
        me.leader = i;
        s.history.won.add({ term: me.term, leader: i });
        append(s, i);
      }
    }

    // 3.4: it raises its term, votes for itself and asks the others.
    function stand(s: State, i: Id): void {
      const me = s.node[i];
      meetTerm(s, i, me.term + 1);
      me.role = 'candidate';
      vote(s, i, i);
      request(s, i, { kind: 'RequestVote', term: me.term, last: lastOf(me.log) });
      count(s, i, i);
    }

    const hearsLeader = (s: Frozen<State>, i: Id): boolean =>
      (p.steady || isTimed) &&
      c.others(i).some((j) => s.node[j].role === 'leader' && s.node[j].term >= s.node[i].term && c.canReach(s, i, j));
    // 3.6.1: the later last term is the more up to date, and then the longer log.
    const isUpToDate = (s: Frozen<State>, i: Id, position: Frozen<Position>): boolean =>
      p.bug === 'no-log-check' || isAtLeast(position, lastOf(s.node[i].log));

    const isQuiet = (s: Frozen<State>): boolean =>
      s.net.every((msg) => msg.kind === 'Append' || msg.kind === 'Appended');
    const mayRenumber = isTimed && p.writes === 0 ? declareRenumbering(c, nodes, isQuiet) : () => false;
    declareStanding(c, 'time out', nodes, p.timing, {
      isQuiet: (s) => isQuiet(s) && !mayRenumber(s),
      mayStand: (s, i) =>
        s.history.elections < p.elections &&
        s.node[i].role !== 'leader' &&
        (isTimed || s.node[i].term < p.maxTerm) &&
        !hearsLeader(s, i),
      stand(s, i) {
        const me = s.node[i];
        if (p.elections < Infinity) s.history.elections++;
        if (!p.preVote) return stand(s, i);
        // 9.6: it first asks whether it could win the next term, and nobody's term changes.
        become(s, i, 'precandidate');
        me.leader = null;
        c.broadcast(s, i, { kind: 'PreVote', term: me.term + 1, last: lastOf(me.log) });
        count(s, i, i);
      },
    });

    // 3.3: a request from an earlier term is rejected, and the rejection carries the later one.
    c.exchange('rejection')
      .fair('weak')
      .when((_, { me, peer }) => me.role !== 'follower' && peer.term > me.term)
      .do((s, { i, peer }) => meetTerm(s, i, peer.term));

    if (p.preVote) {
      // 9.6: a server that has heard from a leader lately says no. Unless `steady`, that may have lapsed at any time.
      c.receive('PreVote')
        .fair('weak')
        .do((s, { i, me, msg }) => {
          const loyal = p.bug !== 'no-stickiness' && (me.role === 'leader' || hearsLeader(s, i));
          if (!loyal && msg.term > me.term && isUpToDate(s, i, msg.last))
            c.send(s, i, msg.from, { kind: 'PreVoteYes', term: msg.term });
        });
      c.receive('PreVoteYes')
        .fair('weak')
        .do((s, { i, me, msg }) => {
          if (me.role === 'precandidate' && msg.term === me.term + 1) count(s, i, msg.from);
        });
    }

    // 3.4: one candidate in a term, first come, first served. The same vote may be given again.
    c.receive('RequestVote')
      .fair('weak')
      .do((s, { i, me, msg }) => {
        meetTerm(s, i, msg.term);
        if (msg.term < me.term || (me.votedFor ?? msg.from) !== msg.from || !isUpToDate(s, i, msg.last)) return;
        vote(s, i, msg.from);
        const { role, term } = s.node[msg.from];
        if (p.bug === 'stale-vote' || (role === 'candidate' && term === msg.term))
          c.send(s, i, msg.from, { kind: 'Vote', term: msg.term });
      });

    c.receive('Vote')
      .fair('weak')
      .do((s, { i, me, msg }) => {
        if (me.role === 'candidate' && (msg.term === me.term || p.bug === 'stale-vote')) count(s, i, msg.from);
      });

    c.step('heartbeat')
      .fair('weak')
      .when((_, { me }) => me.role === 'leader')
      .do((s, { i }) => append(s, i));

    c.receive('Append')
      .fair('weak')
      .do((s, { i, me, msg }) => {
        meetTerm(s, i, msg.term);
        // 3.3: a request from an earlier term is rejected.
        if (msg.term < me.term && p.bug !== 'heed-old-leader') return;
        // 3.4: a candidate yields to a leader whose term is at least its own.
        if (me.role !== 'follower' && p.bug !== 'never-yield') become(s, i, 'follower');
        me.leader = msg.from;
        // 3.5: entries that conflict with the leader's are deleted, and those after its last are kept.
        if (!startsWith(me.log, msg.log)) {
          if (!startsWith(msg.log, me.log)) s.history.rolledBack = true;
          me.log = clone(msg.log);
        }
        const { role, term } = s.node[msg.from];
        if (msg.log.length > 0 && role === 'leader' && term === msg.term) {
          c.send(s, i, msg.from, { kind: 'Appended', term: msg.term, length: msg.log.length });
        }
      });

    // 3.6.2: counting replicas commits only an entry of the leader's own term, and with it all before it.
    function commit(s: State, i: Id, length: number): void {
      const { log, term, match } = s.node[i];
      const holders = 1 + Object.values(match).filter((held) => held >= length).length;
      if (holders >= majority && log[length - 1] === term) s.history.committed.add({ term, log: log.slice(0, length) });
    }

    if (p.writes > 0) {
      c.step('write')
        .when((s, { me }) => me.role === 'leader' && s.history.writes < p.writes)
        .do((s, { i, me }) => {
          s.history.writes++;
          commit(s, i, me.log.push(me.term));
          append(s, i);
        });

      c.receive('Appended')
        .fair('weak')
        .do((s, { i, me, msg }) => {
          if (me.role !== 'leader' || msg.term !== me.term) return;
          me.match[msg.from] = Math.max(me.match[msg.from] ?? 0, msg.length);
          for (let length = 1; length <= msg.length; length++) commit(s, i, length);
        });
    }

    declareProperties(c, nodes, p);
    return m;
  },
  HELP,
);
