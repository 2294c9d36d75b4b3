// Wide counters: the bakery algorithm (Lamport, 1974), whose tickets grow without end.
import { byId, defineSpec, type Id, ids, model } from 'hustings';

interface Process {
  at: 'idle' | 'choosing' | 'waiting' | 'critical';
  ticket: number;
  highest: number;
  next: number;
}

export default defineSpec('bakery', { nodes: 3, maxTicket: 400 }, (p) => {
  const nodes = ids('n', p.nodes);
  const m = model<Record<Id, Process>>(byId(nodes, () => ({ at: 'idle', ticket: 0, highest: 0, next: 0 })));
  m.bound('tickets', (s) => nodes.every((i) => s[i].ticket <= p.maxTicket));
  const at = (name: string, place: Process['at']) =>
    m
      .action(name)
      .for('i', nodes)
      .let('me', (s, { i }) => s[i])
      .when((_, { me }) => me.at === place);

  at('arrive', 'idle').do((_, { me }) => (me.at = 'choosing'));
  at('choose', 'choosing').do((s, { me }) => {
    const other = nodes[me.next++];
    if (other) me.highest = Math.max(me.highest, s[other].ticket);
    else Object.assign(me, { at: 'waiting', ticket: me.highest + 1, highest: 0, next: 0 });
  });
  at('wait', 'waiting')
    .when((s, { i, me }) => {
      const j = nodes[me.next]!;
      const { at: place, ticket } = s[j];
      return place !== 'choosing' && (ticket === 0 || ticket > me.ticket || (ticket === me.ticket && i <= j));
    })
    .do((_, { me }) => {
      if (++me.next === nodes.length) Object.assign(me, { at: 'critical', next: 0 });
    });
  at('leave', 'critical').do((_, { me }) => Object.assign(me, { at: 'idle', ticket: 0 }));

  m.always('mutual exclusion', (s) => nodes.filter((i) => s[i].at === 'critical').length <= 1);
  return m;
});
