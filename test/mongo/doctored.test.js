import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { examine, linesOf, shifted } from './scenarios.js';

const isRealAnswer = (term) => (line) => line.includes('"id":23980') && line.includes(`dryRun: false, term: ${term},`);
const isCount = (term) => (line) => line.includes(`"attr":{"term":${term},"dryRun":false,"vote"`);
const isWin = (term) => (line) => line.includes('"id":21450') && line.includes(`"term":${term}`);
const edit = (logs, at, test, change) =>
  logs.with(
    at,
    logs[at].flatMap((line) => (test(line) ? change(line) : line)),
  );
const drop = () => [];
const grant = (line) => line.replace('voteGranted: false', 'voteGranted: true');
const refuse = (line) => line.replace('voteGranted: true', 'voteGranted: false');

// In term 2 of kill-primary, member 0 is down and member 1 votes for member 2.
const killed = linesOf('kill-primary');
const old = linesOf('kill-primary-4.2');
const catchup = linesOf('catchup');
const secondVote = edit(killed, 1, isRealAnswer(2), (line) => [
  line,
  line.replace('candidateIndex: 2', 'candidateIndex: 0'),
]);
const noVotes = edit(edit(killed, 1, isRealAnswer(2), drop), 2, isCount(2), drop);
const staler = edit(catchup, 2, isRealAnswer(2), grant);

/** The logs, the file and a test of the line that is to blame, and what is said of it. */
const CASES = {
  'a second vote in one term': [secondVote, 1, isRealAnswer(2), /already voted for localhost:28102/],
  "a second vote, with only the voter's log": [[secondVote[1]], 0, isRealAnswer(2), /already voted/],
  'a second vote after a restart': [
    killed.with(1, [
      ...killed[1],
      ...shifted([killed[1][0], killed[1].find(isRealAnswer(2)).replace('candidateIndex: 2', 'candidateIndex: 0')], 30),
    ]),
    1,
    isRealAnswer(2),
    /already voted/,
  ],
  'a second vote in a text log': [
    edit(
      old,
      1,
      (line) => /Sending vote response: \{ term: 2/.test(line),
      (line) => [
        line,
        old[1]
          .findLast((each) => each.includes('Received vote request'))
          .replace('candidateIndex: 2', 'candidateIndex: 0'),
        line,
      ],
    ),
    1,
    (line) => line.includes('Sending vote response'),
    /already voted/,
  ],
  'a win without a majority': [noVotes, 2, isWin(2), /without a majority: it has 1 of 3/],
  "a win without a majority, with only the winner's log": [[noVotes[2]], 0, isWin(2), /without a majority/],
  'a win without a majority in a text log': [
    edit(old, 2, (line) => line.includes('(term 2) received a yes'), drop),
    2,
    (line) => line.includes('election succeeded'),
    /without a majority/,
  ],
  'a win without standing': [
    edit(killed, 1, isRealAnswer(2), (line) => [line, killed[2].find(isWin(2)).replace('"term":2', '"term":3')]),
    1,
    isWin(3),
    /without standing/,
  ],
  'a win after a loss': [
    edit(
      linesOf('psa-handoff-then-kill'),
      1,
      (line) => line.includes('"id":21434'),
      (line) => [line, line.replace('21434', '21450').replace(/"attr":.*/, '"attr":{"term":2}}')],
    ),
    1,
    isWin(2),
    /wins term 2 without/,
  ],
  'a yes that the voter refused': [edit(killed, 1, isRealAnswer(2), refuse), 2, isCount(2), /did not give/],
  'a yes that the voter never logged': [edit(killed, 1, isRealAnswer(2), drop), 2, isCount(2), /did not give/],
  'a dry run passed without a majority': [
    edit(killed, 2, (line) => line.includes('"term":1,"dryRun":true,"vote"'), drop),
    2,
    (line) => line.includes('"id":21444'),
    /1 of 3 votes in its dry run/,
  ],
  'a vote for a staler candidate': [staler, 2, isRealAnswer(2), /staler than its own/],
  "a vote for a staler candidate, with only the voter's log": [[staler[2]], 0, isRealAnswer(2), /staler than its own/],
  'a request that the candidate never sent': [
    edit(killed, 1, isRealAnswer(2), (line) =>
      line.replace(/OpTime: \{ ts: Timestamp\(17/, 'OpTime: { ts: Timestamp(18'),
    ),
    1,
    isRealAnswer(2),
    /no such request/,
  ],
  "an arbiter's vote against a healthy primary": [
    edit(linesOf('psa-handoff-veto'), 2, isRealAnswer(2), grant),
    2,
    isRealAnswer(2),
    /healthy primary/,
  ],
  'a candidate with priority 0': [
    killed.map((lines) => lines.map((line) => line.replace(/("host":"localhost:28102",[^}]*?"priority":)1/, '$10'))),
    2,
    (line) => line.includes('"id":21438'),
    /not an electable secondary/,
  ],
};

describe.each([0, 60])('with a clock %i s out, it catches', (seconds) => {
  it.each(Object.keys(CASES))('%s', async (name) => {
    const [logs, at, isToBlame, message] = CASES[name];
    const { verdict, violation } = await examine(logs.with(at, shifted(logs[at], seconds)));
    expect(verdict).toBe('violated');
    expect(violation.message).toMatch(message);
    expect(basename(violation.event.segment.file)).toBe(`${at}.log`);
    expect(logs[at][violation.event.line - 1]).toSatisfy(isToBlame);
  });
});
