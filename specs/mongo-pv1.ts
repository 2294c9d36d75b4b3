// MongoDB's replication protocol version 1, as in the source of late 2020. Votes travel as requests and replies, which
// may be delayed or reordered. A heartbeat, a fetch or a progress report is one step with its reply.
import { defineSpec } from 'hustings';
import { newCluster } from './mongo-pv1/cluster.js';
import { declareElection } from './mongo-pv1/election.js';
import { declareHeartbeats } from './mongo-pv1/heartbeats.js';
import { declareMembership, plannedSets } from './mongo-pv1/membership.js';
import { DEFAULTS, HELP } from './mongo-pv1/params.js';
import { declareProperties } from './mongo-pv1/properties.js';
import { declareReplication } from './mongo-pv1/replication.js';
import { declareTakeovers } from './mongo-pv1/takeovers.js';
import { replicaSet } from './shared/members.js';

export default defineSpec(
  'mongo-pv1',
  DEFAULTS,
  (p) => {
    const set = replicaSet(p);
    const sets = plannedSets(p, set);
    const context = newCluster(p, set, sets);
    const { c, nodes } = context;
    const isFirstApart = p.stranger !== 'none' || p.reconfig !== 'none' || p.initialSync;

    // A handoff goes to the lowest index among equals, so with one no two members are alike.
    if (p.stepDowns === 0) for (const group of set.alike(nodes.slice(Number(isFirstApart)))) c.m.symmetric(group);
    declareTakeovers(context, declareElection(context));
    declareHeartbeats(context);
    if (p.writes > 0) declareReplication(context);
    declareMembership(context, sets);
    declareProperties(context);
    return c.m;
  },
  HELP,
);
