// The members' state, timers and faults, before any rule is declared.
import { cluster, ValueSet } from 'hustings';
import { faultsOf } from '../shared/common.js';
import { clockOptions, newStopwatch, noteDeath } from '../shared/failover.js';
import type { ReplicaSet } from '../shared/members.js';
import { startsInSync } from './membership.js';
import type { Params } from './params.js';
import { type Context, optimeOf, type Pv1 } from './state.js';
import { rearm } from './terms.js';

/** `sets` are the members as each config has them, starting with the first. */
export function newCluster(p: Params, set: ReplicaSet, sets: readonly ReplicaSet[], isObserved = false): Context {
  const { nodes, member, last } = set;
  const config = isObserved || sets.length > 1 ? { set: 0, version: 1, term: Number(p.start !== 'cold') } : undefined;
  const c = cluster<Pv1>(
    {
      nodes,
      durable: () => ({ lastVote: null, log: [], ...(config && { config: { ...config } }) }),
      volatile: () => ({
        term: 0,
        role: 'secondary',
        pendingTerm: null,
        yeses: 0,
        needs: null,
        primary: null,
        progress: {},
        commitPoint: null,
      }),
      history: {
        elections: 0,
        writes: 0,
        stepDowns: 0,
        ...(p.stepUps > 0 && { stepUps: 0 }),
        won: new ValueSet(),
        committed: new ValueSet(),
        rolledBack: false,
        refusedOnPriority: false,
        ...newStopwatch(p.tick),
      },
      network: { calls: true, ...(isObserved && { loss: true, countCopies: true }) },
      faults: faultsOf(p),
      timers: {
        // electionTimeoutMillis, and a random 0 to 15% more.
        election: { after: p.bug === 'sloppy-timer' ? [9, 12.5] : [10, 11.5] },
        freeze: { after: 60 },
        heartbeat: { after: 2 },
        'first heartbeat': { after: [0, 2] },
      },
      ...clockOptions(p.tick),
      isBusy: (s, i) => s.node[i].role === 'dry run' || s.node[i].role === 'candidate',
      onCrash(s, i) {
        if (s.node[i].role === 'primary') noteDeath(s.history.watch);
      },
      // The term comes back from the log and from lastVote, so it can fall.
      onRestart(s, i) {
        const me = s.node[i];
        if (p.bug === 'forget-vote') me.lastVote = null;
        me.term = Math.max(optimeOf(me).term, me.lastVote?.term ?? 0);
        rearm(context, s, i);
        if (p.tick > 0) c.start(s, i, 'first heartbeat');
      },
    },
    (s, tools) => {
      for (const i of p.tick > 0 ? nodes : []) {
        tools.start(s, i, 'first heartbeat');
        if (member[i].priority > 0 && (p.start !== 'primary' || i !== last)) tools.start(s, i, 'election');
      }
      if (startsInSync(p)) s.node[nodes[0]!].syncing = true;
      if (p.start === 'cold') return;
      for (const i of nodes) {
        s.node[i].term = 1;
        if (sets[0]!.member[i].votes > 0) s.node[i].lastVote = { term: 1, candidate: last };
        if (member[i].arbiter) s.node[i].primary = last;
      }
      s.node[last].role = 'primary';
      s.history.won.add({ term: 1, leader: last });
      if (p.start === 'primary-crashed') tools.crash(s, last);
    },
  );
  const setOf: Context['setOf'] = (s, i) => (config ? sets[s.node[i].config!.set]! : set);
  const context: Context = { ...set, c, p, setOf, isObserved };
  return context;
}
