// Every run behind the reports, with what it must show. A run that shows anything else stops the generator.
//   holds:    properties that hold, each with the bug that must break it in the same bounds. Liveness needs none.
//   violates: the property that has a counterexample.
//   meets:    a `sometimes` whose witness is the point of the run.
//   alone:    the spec's other invariants are not checked.
//   script:   steps to follow first. add: declares properties that the spec lacks.
import { BULLY_EXAMPLE, LATE_STALE_WRITE, RAFT_SPLIT, RAFT_WIN, TWO_HALF_LINKED } from './scripts.js';

const ONE_COORDINATOR = 'at most one coordinator';
const AGREEMENT = 'the live nodes agree on the highest live id';
const CONVERGES = 'in the end all live nodes follow the highest';
const LOCK = 'no double vote under lock';
const ONE_PER_TERM = 'at most one primary per term';
const SURVIVES = 'a majority write survives';
const IN_LATER_LOGS = "a committed entry is in every later leader's log";
const NOT_DEPOSED = 'a leader linked to a majority is not deposed';
const HIGHEST_LEADS = 'in the end the highest priority leads';
const STANDS_ONLY = 'a secondary stands only against no primary, or a lower priority';
export const AT_LEAST = 'a failover takes no less than atLeast';
export const AT_MOST = 'a failover takes no more than atMost';

const BULLY = {
  bully: { holds: { [ONE_COORDINATOR]: 'early-timeout', [AGREEMENT]: 'ignore-election', [CONVERGES]: null } },
  'bully-five': { params: { nodes: 5, start: 'primary-crashed', crashes: 0 }, holds: { [CONVERGES]: null } },
  'bully-example': { params: { nodes: 5, start: 'primary-crashed', crashes: 0 }, script: BULLY_EXAMPLE },
  'bully-calm-return': { params: { restarts: 1, calmRestarts: true }, alone: true, holds: { [CONVERGES]: null } },
  'bully-early-return': { params: { restarts: 1 }, violates: CONVERGES },
  'bully-restart': { params: { restarts: 1 }, violates: ONE_COORDINATOR },
  'bully-partition': { params: { nodes: 2, start: 'primary', partitions: true }, violates: ONE_COORDINATOR },
};

const ONE_CUT = { start: 'primary', timing: 'apart', cuts: 1 };
const TWO_VOTERS = { members: 'n,1,1', staleViews: false };
const CLOCK = { tick: 0.5, crashes: 1 };

/** The limits are claimed here, and each run shows that they hold and are reached. */
function failovers(name, params, limits) {
  const holds = { [AT_LEAST]: 'sloppy-timer', [AT_MOST]: 'sloppy-timer' };
  const runs = limits.map(([atLeast, atMost], splits) => [
    `${name}-failover-${splits}`,
    { params: { ...CLOCK, ...params, extra: true, splits, atLeast, atMost }, holds },
  ]);
  return Object.fromEntries(runs);
}

const BESIDE_PRIMARY = { start: 'primary', cuts: 1, attempts: 2, timeouts: false };
const PRIMARY_REFUSES = 'nobody passes phase 1 beside a live primary';
const declarePrimaryRefuses = (m) =>
  m.always(
    PRIMARY_REFUSES,
    ({ node }) => node.n3.role !== 'primary' || [node.n1, node.n2].every(({ role }) => role !== 'phase2'),
  );

const PV0 = {
  pv0: { holds: { [LOCK]: 'no-lock', 'a winner had a majority': 'count-abstentions' } },
  'pv0-priority-0': {
    params: { members: '0,a,1', crashes: 1 },
    holds: { 'priority 0 never leads': 'ignore-priority-0' },
  },
  'pv0-writes': {
    params: { writes: 1, attempts: 2, extra: true },
    holds: { 'no write without a primary': 'secondary-writes', 'one refusal ends phase 1': 'ignore-refusal' },
  },
  'pv0-primary-in-view': {
    params: BESIDE_PRIMARY,
    holds: { [PRIMARY_REFUSES]: 'ignore-refusal' },
    add: declarePrimaryRefuses,
  },
  'pv0-primary-looks-behind': {
    params: { ...BESIDE_PRIMARY, writes: 1 },
    violates: PRIMARY_REFUSES,
    add: declarePrimaryRefuses,
  },
  'pv0-veto-2.6': {
    params: { version: '2.6', timeouts: false, extra: true },
    holds: { 'one veto sinks an election': 'ignore-refusal' },
  },
  'pv0-late-veto': { params: { extra: true }, violates: 'one veto sinks an election' },
  'pv0-restart': { params: { restarts: 1 }, violates: LOCK },
  'pv0-quick-votes': { params: { slowVotes: false, extra: true }, holds: { 'no double win': 'no-lock' } },
  'pv0-double-win': { params: { extra: true }, violates: 'no double win' },
  'pv0-two-primaries': { params: { start: 'primary', partitions: true, extra: true }, violates: 'at most one primary' },
  'pv0-lost-write': {
    params: { start: 'primary', writes: 2, partitions: true, heals: 1, staleViews: false, extra: true },
    violates: SURVIVES,
  },
  'pv0-later-timestamp': {
    params: {
      start: 'primary',
      writes: 2,
      partitions: true,
      heals: 1,
      crashes: 1,
      attempts: 3,
      staleViews: false,
      extra: true,
    },
    script: LATE_STALE_WRITE,
    violates: SURVIVES,
  },
  'pv0-highest': { params: { members: '2,1,1', start: 'primary', timing: 'apart' }, holds: { [HIGHEST_LEADS]: null } },
  'pv0-highest-cut-off': { params: { members: '2,1,1', ...ONE_CUT }, violates: HIGHEST_LEADS },
  'pv0-random-sleep': { params: { ...TWO_VOTERS, timing: 'random' }, holds: { 'a primary is elected': null } },
  'pv0-equal-sleep': { params: { ...TWO_VOTERS, timing: 'equal' }, violates: 'a primary is elected' },
  'pv0-one-cut': { params: { ...ONE_CUT, writes: 1 }, holds: { 'in the end there is one primary': null } },
  'pv0-stale-veto': {
    params: { ...ONE_CUT, writes: 1, bug: 'stale-veto' },
    violates: 'in the end there is one primary',
  },
  ...failovers('pv0', {}, [
    [30, 33.5],
    [30, 36.5],
    [30, 39.5],
  ]),
  'pv0-failover-restart': { params: { ...CLOCK, restarts: 1, atLeast: 30 }, violates: AT_LEAST },
  'pv0-blackout': { params: { ...CLOCK, atMost: 12 }, violates: AT_MOST },
};

const FIVE_SERVERS = { nodes: 5, start: 'primary-crashed', restarts: 0, duplicates: 0 };
const STEADY = { start: 'primary', steady: true, restarts: 0, heals: 1 };
const HALF_LINKED = { nodes: 5, start: 'primary', timing: 'apart', cuts: 5, maxTerm: 4 };

const RAFT = {
  raft: { holds: { [ONE_PER_TERM]: 'forget-vote', 'terms never fall': 'forget-term' } },
  'raft-stale-vote': { params: { bug: 'stale-vote' }, violates: ONE_PER_TERM },
  'raft-five': { params: { nodes: 5, maxTerm: 1 }, holds: { [ONE_PER_TERM]: 'count-replies' } },
  'raft-rules': {
    params: { extra: true },
    holds: {
      'one vote per term': 'forget-vote',
      'a server follows only the winner of its own term': 'heed-old-leader',
      'no candidate has heard a leader of its term': 'never-yield',
    },
  },
  'raft-writes': {
    params: { start: 'primary', elections: 2, writes: 2, restarts: 0 },
    holds: { [IN_LATER_LOGS]: 'no-log-check' },
  },
  'raft-equal-timeouts': { params: { timing: 'equal' }, violates: 'a leader is elected' },
  'raft-random-timeouts': {
    params: { timing: 'random' },
    holds: { 'a leader is elected': null, 'a leader stays': null },
  },
  'raft-example-win': { params: FIVE_SERVERS, script: RAFT_WIN },
  'raft-example-split': { params: FIVE_SERVERS, script: RAFT_SPLIT },
  'raft-disrupted': { params: { ...STEADY, partitions: true }, violates: NOT_DEPOSED },
  'raft-pre-vote': { params: { ...STEADY, cuts: 1, preVote: true }, holds: { [NOT_DEPOSED]: 'no-stickiness' } },
  'raft-disrupted-for-ever': { params: HALF_LINKED, script: TWO_HALF_LINKED, violates: 'a leader stays' },
  'raft-pre-vote-for-ever': {
    params: { ...HALF_LINKED, preVote: true },
    script: TWO_HALF_LINKED,
    holds: { 'a leader stays': null },
  },
};

const WRITES = { start: 'primary', restarts: 0, writes: 2 };
const CLAIM = { restarts: 0, extra: true };
const PSA = { members: 'a,1,1', ...ONE_CUT, restarts: 0 };

const PV1 = {
  pv1: { holds: { [ONE_PER_TERM]: 'forget-vote' }, meets: 'an election is won before a live voter has answered' },
  'pv1-writes': { params: WRITES, holds: { [SURVIVES]: 'stale-commit' } },
  'pv1-sync-by-time': { params: { ...WRITES, bug: 'sync-by-time' }, violates: SURVIVES },
  'pv1-termless-progress': { params: { ...WRITES, bug: 'termless-progress' }, violates: SURVIVES },
  'pv1-standing': { params: { ...CLAIM, members: '2,1,1', steady: true }, holds: { [STANDS_ONLY]: 'equal-takeover' } },
  'pv1-catch-up': {
    params: { ...CLAIM, start: 'primary', steady: true, writes: 1, partitions: true, heals: 1 },
    violates: STANDS_ONLY,
  },
  'pv1-loyal-arbiter': {
    params: { ...CLAIM, members: 'a,1,1', start: 'primary' },
    violates: "no vote depends on another member's priority",
  },
  'pv1-highest': { params: { members: '2,1,1', timing: 'random', restarts: 0 }, holds: { [HIGHEST_LEADS]: null } },
  'pv1-lower-wins': {
    params: { members: '2,1,1', timing: 'apart', restarts: 0 },
    holds: { [HIGHEST_LEADS]: null },
    meets: 'a lower priority leads',
  },
  'pv1-highest-cut-off': { params: { members: '2,1,1', ...ONE_CUT, cuts: 2, restarts: 0 }, violates: HIGHEST_LEADS },
  'pv1-step-down': {
    params: { ...CLAIM, members: '2,1,1', start: 'primary', stepDowns: 1, partitions: true },
    holds: { 'a primary steps down only on a higher term, a lost majority or a command': 'remote-step-down' },
  },
  'pv1-arbiter': { params: PSA, holds: { 'a primary stays': null } },
  'pv1-arbiter-flaps': { params: { ...PSA, bug: 'arbiter-flaps' }, violates: 'a primary stays' },
  ...failovers('pv1', { restarts: 0 }, [
    [10, 11.5],
    [10, 23],
    [10, 34.5],
  ]),
};

/** Each run, followed by its twins. A twin's id is the run's and the bug's, and a number if one bug has two jobs. */
function withTwins(spec, runs) {
  return Object.entries(runs).flatMap(([id, run]) => {
    const bugs = Object.entries(run.holds ?? {}).filter(([, bug]) => bug);
    const twins = bugs.map(([violates, bug], at) => ({
      id: `${id}-${bug}${bugs.filter(([, other]) => other === bug).length > 1 ? `-${at + 1}` : ''}`,
      spec,
      params: { ...run.params, bug },
      violates,
      add: run.add,
      twinOf: id,
    }));
    return [{ id, spec, params: {}, ...run }, ...twins];
  });
}

export const RUNS = [
  ...withTwins('bully', BULLY),
  ...withTwins('mongo-pv0', PV0),
  ...withTwins('raft', RAFT),
  ...withTwins('mongo-pv1', PV1),
];
