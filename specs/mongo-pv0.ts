// MongoDB's replication protocol version 0, as in the source of 3.4.7, with the differences of 2.6 as an option.
// Requests and replies may be delayed or reordered. A heartbeat and its reply are one step.
import { byId, cluster, defineSpec } from 'hustings';
import { enter, withdrawOwnVote } from './mongo-pv0/election.js';
import { declareHeartbeats } from './mongo-pv0/heartbeats.js';
import { DEFAULTS, HELP } from './mongo-pv0/params.js';
import { declareProperties } from './mongo-pv0/properties.js';
import { declareReplication } from './mongo-pv0/replication.js';
import type { Context, Pv0 } from './mongo-pv0/state.js';
import { views } from './mongo-pv0/views.js';
import { faultsOf } from './shared/common.js';
import { clockOptions, newStopwatch, noteDeath } from './shared/failover.js';
import { replicaSet } from './shared/members.js';

export default defineSpec(
  'mongo-pv0',
  DEFAULTS,
  (p) => {
    const set = replicaSet(p);
    const { nodes, last } = set;
    const peersOf = (i: string) => (p.staleViews ? nodes.filter((j) => j !== i) : []);
    let context: Context | undefined;

    const c = cluster<Pv0>(
      {
        nodes,
        durable: () => ({ log: [] }),
        // A member that has just started has heard from nobody.
        volatile: (i) => ({
          role: 'secondary',
          electedAt: 0,
          tally: 0,
          tied: false,
          sleptOnTie: false,
          lease: null,
          view: byId(peersOf(i), () => null),
        }),
        history: {
          attempts: 0,
          wins: 0,
          writes: 0,
          saidYes: byId(nodes, () => new Set()),
          round: byId(nodes, () => ({ backers: new Set(), opposed: false, overlapsWin: false })),
          acknowledged: new Map(),
          rolledBack: false,
          ...newStopwatch(p.tick),
        },
        network: { calls: true },
        faults: faultsOf(p),
        timers: {
          lease: { after: p.bug === 'sloppy-timer' ? [28, 33] : 30, firesWhenDown: true },
          sleep: { after: [0.05, 1.049] },
          freeze: { after: p.version === '3.x' ? 20 : 1 },
          heartbeat: { after: 2 },
          'first heartbeat': { after: [0, 2] },
        },
        ...clockOptions(p.tick),
        isBusy: (s, i) => s.node[i].role === 'phase1' || s.node[i].role === 'phase2',
        onCrash(s, i) {
          if (!context) return;
          if (s.node[i].role === 'primary') noteDeath(s.history.watch);
          if (s.node[i].role === 'phase2') withdrawOwnVote(context, s, i);
          enter(context, s, i, 'secondary');
        },
        onRestart(s, i) {
          if (p.tick > 0) c.start(s, i, 'first heartbeat');
        },
      },
      (s, tools) => {
        const led = p.start !== 'cold';
        for (const i of nodes) {
          for (const j of peersOf(i))
            s.node[i].view[j] = {
              electedAt: Number(led && j === last),
              optime: 0,
              electable: !set.isRanked || set.member[j].priority > 0,
            };
          if (p.tick > 0) tools.start(s, i, 'first heartbeat');
        }
        // That election was long ago, so its leases have run out.
        s.history.wins = Number(led);
        if (p.start === 'primary-crashed') tools.crash(s, last);
        if (p.start !== 'primary') return;
        Object.assign(s.node[last], { role: 'primary', electedAt: 1 });
        s.history.round[last].backers = new Set(nodes);
      },
    );
    context = { ...set, c, p };

    // The first member breaks ties in its own favour, so it is like no other. Ties in priority go by position too.
    if (!set.isRanked) for (const group of set.alike(nodes.slice(1))) c.m.symmetric(group);
    declareHeartbeats(context, views(context));
    if (p.writes > 0) declareReplication(context);
    declareProperties(context);
    return c.m;
  },
  HELP,
);
