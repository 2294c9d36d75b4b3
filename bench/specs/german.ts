// German's cache-coherence protocol with data, in the version of Chou, Mannava and Park, "A Simple Method for
// Parameterized Verification of Cache Coherence Protocols" (FMCAD 2004). Each channel holds one message.
import { byId, defineSpec, type Id, ids, model, range } from 'hustings';

type Request = 'ReqS' | 'ReqE';
type Data = number | null;

interface Client {
  cache: 'I' | 'S' | 'E';
  cacheData: Data;
  req: Request | null;
  down: 'Inv' | 'GntS' | 'GntE' | null;
  downData: Data;
  ack: boolean;
  ackData: Data;
}

interface State {
  client: Record<Id, Client>;
  toInvalidate: Set<Id>;
  sharer: Set<Id>;
  exGranted: boolean;
  curReq: Request | null;
  curNode: Id | null;
  mem: Data;
  latest: number;
}

function grant(s: State, i: Id, message: 'GntS' | 'GntE'): void {
  s.client[i].down = message;
  s.client[i].downData = s.mem;
  s.sharer.add(i);
  s.exGranted = message === 'GntE';
  s.curReq = null;
  s.curNode = null;
}

export default defineSpec('german', { nodes: 3, values: 2 }, (p) => {
  const nodes = ids('n', p.nodes);
  const values = range(1, p.values);
  const m = model.from<State>(
    values.map((d) => ({
      client: byId(nodes, () => ({
        cache: 'I',
        cacheData: null,
        req: null,
        down: null,
        downData: null,
        ack: false,
        ackData: null,
      })),
      toInvalidate: new Set(),
      sharer: new Set(),
      exGranted: false,
      curReq: null,
      curNode: null,
      mem: d,
      latest: d,
    })),
  );
  m.symmetric(nodes);
  const each = (name: string) =>
    m
      .action(name)
      .for('i', nodes)
      .let('me', (s, { i }) => s.client[i]);
  const granting = (name: string, request: Request) =>
    each(name).when((s, { i, me }) => s.curReq === request && s.curNode === i && me.down === null && !s.exGranted);

  each('SendReqS')
    .when((_, { me }) => me.req === null && me.cache === 'I')
    .do((_, { me }) => {
      me.req = 'ReqS';
    });

  each('SendReqE')
    .when((_, { me }) => me.req === null && me.cache !== 'E')
    .do((_, { me }) => {
      me.req = 'ReqE';
    });

  each('RecvReq')
    .when((s, { me }) => s.curReq === null && me.req !== null)
    .do((s, { i, me }) => {
      s.curReq = me.req;
      s.curNode = i;
      me.req = null;
      s.toInvalidate = new Set(s.sharer);
    });

  each('SendInv')
    .when((s, { i, me }) => s.toInvalidate.has(i) && me.down === null)
    .when((s) => s.curReq === 'ReqE' || (s.curReq === 'ReqS' && s.exGranted))
    .do((s, { i, me }) => {
      me.down = 'Inv';
      s.toInvalidate.delete(i);
    });

  each('SendInvAck')
    .when((_, { me }) => me.down === 'Inv' && !me.ack)
    .do((_, { me }) => {
      me.down = null;
      me.ack = true;
      if (me.cache === 'E') me.ackData = me.cacheData;
      me.cache = 'I';
      me.cacheData = null;
    });

  each('RecvInvAck')
    .when((s, { me }) => me.ack && s.curReq !== null)
    .do((s, { i, me }) => {
      me.ack = false;
      s.sharer.delete(i);
      if (!s.exGranted) return;
      s.exGranted = false;
      s.mem = me.ackData;
      me.ackData = null;
    });

  granting('SendGntS', 'ReqS').do((s, { i }) => grant(s, i, 'GntS'));

  granting('SendGntE', 'ReqE')
    .when((s) => s.sharer.size === 0)
    .do((s, { i }) => grant(s, i, 'GntE'));

  each('RecvGnt')
    .when((_, { me }) => me.down === 'GntS' || me.down === 'GntE')
    .do((_, { me }) => {
      me.cache = me.down === 'GntS' ? 'S' : 'E';
      me.cacheData = me.downData;
      me.down = null;
      me.downData = null;
    });

  each('Store')
    .when((_, { me }) => me.cache === 'E')
    .for('d', values)
    .do((s, { me, d }) => {
      me.cacheData = d;
      s.latest = d;
    });

  m.always('CtrlProp', (s) =>
    nodes.every((i) => s.client[i].cache !== 'E' || nodes.every((j) => j === i || s.client[j].cache === 'I')),
  );
  m.always(
    'DataProp',
    (s) =>
      (s.exGranted || s.mem === s.latest) &&
      nodes.every((i) => s.client[i].cache === 'I' || s.client[i].cacheData === s.latest),
  );
  return m;
});
