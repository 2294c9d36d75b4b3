import { bugHelp, COMMON_HELP, NO_FAULTS } from '../shared/common.js';
import { CLOCK, CLOCK_HELP } from '../shared/failover.js';
import { DEFAULT_NODES, MEMBERS_HELP } from '../shared/members.js';
import { TIMING_HELP } from '../shared/timing.js';

export const DEFAULTS = {
  nodes: DEFAULT_NODES,
  members: '',
  stranger: 'none',
  start: 'cold',
  elections: 2,
  maxTerm: 4,
  writes: 0,
  secondsPerWrite: 1,
  catchUpTakeover: true,
  stepDowns: 0,
  stepUps: 0,
  reconfig: 'none',
  initialSync: false,
  steady: false,
  timing: 'any',
  extra: false,
  ...NO_FAULTS,
  restarts: 1,
  ...CLOCK,
  bug: 'none',
};
export type Params = typeof DEFAULTS;

const BUGS = {
  'forget-vote': 'a restart loses lastVote (SERVER-27154)',
  'stale-commit': 'a primary goes on committing after it has met a higher term (SERVER-27053, needs writes)',
  'sync-by-time': 'a sync source is chosen by timestamp alone (SERVER-27149, needs writes)',
  'termless-progress': "a progress report leaves out the reporter's term (SERVER-22136, needs writes)",
  'arbiter-flaps': 'an arbiter votes even though it sees a healthy primary (SERVER-27125, needs an arbiter in members)',
  'sloppy-timer': 'with a clock, the election timeout is anywhere from 9 to 12.5 s',
  'equal-takeover': 'a member takes over from a primary of its own priority',
  'remote-step-down':
    'a member makes a primary of lower priority step down, as in protocol version 0 (needs priorities in members)',
};

export const HELP = {
  about: "MongoDB's protocol version 1: terms, a dry run, takeovers and pulled replication",
  params: {
    ...COMMON_HELP,
    ...CLOCK_HELP,
    members: MEMBERS_HELP,
    stranger: {
      about: 'the first member has another config, or the name of another set',
      choices: ['none', 'config', 'set'],
    },
    elections: 'how many times, in all, a member may stand. There is no limit with a clock or a timing',
    maxTerm: 'with a timing, the bound on terms',
    writes: "how many entries primaries may write. A primary's first is its no-op",
    secondsPerWrite: 'the time between two writes, which decides who is within 2 s of the latest',
    catchUpTakeover: 'whether a member that is ahead of a new primary may take over',
    stepDowns: 'how many replSetStepDown commands, each with a handoff, may be given',
    stepUps: 'how many replSetStepUp commands an operator may give',
    reconfig: {
      about: 'an unforced reconfig adds the first member, as newlyAdded and then as a voter, or removes it',
      choices: ['none', 'add', 'remove'],
    },
    initialSync: 'whether the first member starts in initial sync, where it votes but may not stand',
    steady: 'a member that can reach its primary never times out',
    timing: TIMING_HELP,
    extra: 'whether to check claims that hold only sometimes, or never. Pick one with --property',
    bug: bugHelp(BUGS),
  },
};
