import { bugHelp, COMMON_HELP, NO_FAULTS } from '../shared/common.js';
import { TIMING_HELP } from '../shared/timing.js';

export const DEFAULTS = {
  nodes: 3,
  start: 'cold',
  maxTerm: 3,
  elections: Infinity,
  writes: 0,
  preVote: false,
  steady: false,
  timing: 'any',
  extra: false,
  ...NO_FAULTS,
  restarts: Infinity,
  duplicates: Infinity,
  bug: 'none',
};
export type Params = typeof DEFAULTS;

const BUGS = {
  'forget-vote': 'a restart loses the vote',
  'forget-term': 'a restart loses the term too',
  'stale-vote': 'a candidate counts a vote from an earlier term',
  'count-replies': 'a candidate counts replies, not voters (needs five nodes)',
  'no-log-check': "a voter does not look at the candidate's log (needs writes)",
  'never-yield': 'a candidate stays one when it hears a leader of its term',
  'heed-old-leader': 'a server follows a leader of an earlier term',
  'no-stickiness': 'a server that hears a leader still backs a Pre-Vote (needs preVote)',
};

export const HELP = {
  about: 'Raft: elections, replication and Pre-Vote',
  params: {
    ...COMMON_HELP,
    maxTerm: 'the last term in which an election may start',
    elections: 'how many times, in all, a server may time out',
    writes: 'how many entries clients may write',
    preVote: 'whether a server polls the others before it raises its term',
    steady: 'a server that can reach its leader never times out, and the leader keeps a majority',
    timing: TIMING_HELP,
    extra: 'whether to check the rules of voting and following too, which a bug may break sooner',
    duplicates:
      'how many messages the network may duplicate. With a timing, Infinity counts as 0 here and for restarts',
    bug: bugHelp(BUGS),
  },
};
