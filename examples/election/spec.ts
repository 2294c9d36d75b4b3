import { cluster, defineSpec, type Id, ids, ValueSet } from 'hustings';

interface Election {
  durable: { term: number; votedFor: Id | null };
  volatile: { role: 'follower' | 'candidate' | 'leader'; votes: Set<Id> };
  message: { kind: 'ask'; term: number } | { kind: 'grant'; term: number };
  history: { wins: ValueSet<{ term: number; leader: Id }> };
  timer: never;
}

export default defineSpec('election', { maxTerm: 2 }, (p) => {
  const nodes = ids('n', 3);
  const c = cluster<Election>({
    nodes,
    durable: () => ({ term: 0, votedFor: null }),
    volatile: () => ({ role: 'follower', votes: new Set() }),
    history: { wins: new ValueSet() },
    faults: { restarts: 1 },
  });
  c.m.symmetric(nodes);

  c.step('time out')
    .when((_, { me }) => me.role !== 'leader' && me.term < p.maxTerm)
    .do((s, { i, me }) => {
      Object.assign(me, { term: me.term + 1, votedFor: i, role: 'candidate', votes: new Set([i]) });
      c.broadcast(s, i, { kind: 'ask', term: me.term });
    });

  c.receive('ask').do((s, { i, me, msg }) => {
    if (msg.term > me.term) Object.assign(me, { term: msg.term, votedFor: null, role: 'follower', votes: new Set() });
    if (msg.term < me.term || (me.votedFor ?? msg.from) !== msg.from) return;
    me.votedFor = msg.from;
    c.send(s, i, msg.from, { kind: 'grant', term: msg.term });
  });

  c.receive('grant').do((s, { i, me, msg }) => {
    if (me.role !== 'candidate' || msg.term !== me.term || 2 * me.votes.add(msg.from).size <= nodes.length) return;
    me.role = 'leader';
    s.history.wins.add({ term: me.term, leader: i });
  });

  c.m.always(
    'one leader in a term',
    ({ history: { wins } }) => !wins.some((a) => wins.some((b) => a.term === b.term && a !== b)),
  );
  c.m.sometimes('a leader is elected', (s) => s.history.wins.size > 0);
  return c.m;
});
