import { bugHelp, COMMON_HELP, NO_FAULTS } from '../shared/common.js';
import { CLOCK, CLOCK_HELP } from '../shared/failover.js';
import { DEFAULT_NODES, MEMBERS_HELP } from '../shared/members.js';
import { TIMING_HELP } from '../shared/timing.js';

export const DEFAULTS = {
  nodes: DEFAULT_NODES,
  members: '',
  start: 'cold',
  version: '3.x',
  attempts: 3,
  maxWins: 3,
  writes: 0,
  secondsPerWrite: 1,
  staleViews: true,
  timeouts: true,
  slowVotes: true,
  timing: 'any',
  extra: false,
  ...NO_FAULTS,
  ...CLOCK,
  bug: 'none',
};
export type Params = typeof DEFAULTS;

const BUGS = {
  'no-lock': 'a vote takes no 30 s lease',
  'sloppy-timer': 'with a clock, a lease lasts anywhere from 28 to 33 s',
  'count-abstentions': 'a candidate counts every reply as a yes',
  'ignore-priority-0': 'a member with priority 0 is taken for electable (needs one in members)',
  'ignore-refusal': 'a candidate goes on after a refusal or a veto',
  'secondary-writes': 'a secondary accepts writes (needs writes)',
  'stale-veto':
    'a voter vetoes only if the primary that it sees is not behind the candidate (SERVER-9730, needs writes and cuts)',
};

export const HELP = {
  about: "MongoDB's protocol version 0: two phases, vetoes and a 30 s lock, with no terms",
  params: {
    ...COMMON_HELP,
    ...CLOCK_HELP,
    members: MEMBERS_HELP,
    version: { about: 'whose rules for counting votes and asking a primary to step down', choices: ['3.x', '2.6'] },
    attempts: 'how many times, in all, a member may start phase 1. There is no limit with a clock or a timing',
    maxWins: 'with a timing, the bound on how many elections are won',
    writes: 'how many entries clients may write',
    secondsPerWrite: 'the time between two writes, which decides who is within 10 s of the latest',
    staleViews: 'whether members know each other only from heartbeats. Otherwise they see the present',
    timeouts: 'whether a candidate may give up on replies that are still on their way',
    slowVotes: 'whether a lease may run out while a vote is still open',
    timing: TIMING_HELP,
    extra: 'whether to check claims that hold only sometimes, or never. Pick one with --property',
    bug: bugHelp(BUGS),
  },
};
