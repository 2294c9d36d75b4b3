// MongoDB's replication protocol version 1, as in the source of late 2020. Votes travel as requests and replies, which
// may be delayed or reordered. A heartbeat, a fetch or a progress report is one step with its reply.
import { cluster, defineSpec, ValueSet } from 'hustings';
import { declareElection } from './mongo-pv1/election.js';
import { declareHeartbeats } from './mongo-pv1/heartbeats.js';
import { DEFAULTS, HELP } from './mongo-pv1/params.js';
import { declareProperties } from './mongo-pv1/properties.js';
import { declareReplication } from './mongo-pv1/replication.js';
import { type Context, optimeOf, type Pv1 } from './mongo-pv1/state.js';
import { declareTakeovers } from './mongo-pv1/takeovers.js';
import { rearm } from './mongo-pv1/terms.js';
import { faultsOf } from './shared/common.js';
import { newStopwatch, noteDeath, noteTick } from './shared/failover.js';
import { replicaSet } from './shared/members.js';

export default defineSpec(
  'mongo-pv1',
  DEFAULTS,
  (p) => {
    const set = replicaSet(p);
    const { nodes, member, last } = set;

    const c = cluster<Pv1>(
      {
        nodes,
        durable: () => ({ lastVote: null, log: [] }),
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
          won: new ValueSet(),
          committed: new ValueSet(),
          rolledBack: false,
          refusedOnPriority: false,
          ...newStopwatch(p.tick),
        },
        network: { calls: true },
        faults: faultsOf(p),
        timers: {
          // electionTimeoutMillis, and a random 0 to 15% more.
          election: { after: p.bug === 'sloppy-timer' ? [9, 12.5] : [10, 11.5] },
          freeze: { after: 60 },
          heartbeat: { after: 2 },
          'first heartbeat': { after: [0, 2] },
        },
        tick: p.tick,
        isBusy: (s, i) => s.node[i].role === 'dry run' || s.node[i].role === 'candidate',
        mayCrash: (s, i) => p.tick === 0 || (s.node[i].role === 'primary' && s.history.watch!.justWon),
        onTick: (s) => noteTick(s.history.watch!, p.tick),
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
        if (p.start === 'cold') return;
        for (const i of nodes) {
          s.node[i].term = 1;
          if (member[i].votes > 0) s.node[i].lastVote = { term: 1, candidate: last };
          if (member[i].arbiter) s.node[i].primary = last;
        }
        s.node[last].role = 'primary';
        s.history.won.add({ term: 1, leader: last });
        if (p.start === 'primary-crashed') tools.crash(s, last);
      },
    );
    const context: Context = { ...set, c, p };

    // A handoff goes to the lowest index among equals, so with one no two members are alike.
    if (p.stepDowns === 0)
      for (const group of set.alike(nodes.slice(p.stranger === 'none' ? 0 : 1))) c.m.symmetric(group);
    declareTakeovers(context, declareElection(context));
    declareHeartbeats(context);
    if (p.writes > 0) declareReplication(context);
    declareProperties(context);
    return c.m;
  },
  HELP,
);
