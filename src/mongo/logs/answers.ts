// What a voter's answer claims of the model.
import { compareConfigs, type Optime } from '../../../specs/mongo-pv1/state.js';
import { type EventOf, hostOf, isNamed } from './facts.js';
import type { Observer, Seen } from './observer.js';
import { optimeInReason } from './shell-text.js';

type Answer = EventOf<'answer'>;

const HEALTHY_PRIMARY = /healthy primary \((\S+)\)/;
const EARLIER_VOTE = /already voted for another candidate(?: \((\S+)\))?/;

/** A voter cuts its reason short, but the candidate logs all of it. */
function ownOptime({ rounds }: Observer, answer: Answer): Optime | undefined {
  const count = rounds.of.get(answer)?.counts.find(({ peer }) => peer === hostOf(answer));
  return answer.status.optime ?? optimeInReason(answer.reason) ?? optimeInReason(count?.reason ?? '');
}

/** A yes always is. A refusal is if the log shows what it rests on. */
export function isCheckable(observer: Observer, answer: Answer): boolean {
  const { granted, reason, request, status, term } = answer;
  if (granted || request.term < term || EARLIER_VOTE.test(reason)) return true;
  if (reason.includes('staler')) return ownOptime(observer, answer) !== undefined;
  if (HEALTHY_PRIMARY.test(reason)) return isSameConfig(observer, answer);
  return status.config !== undefined && compareConfigs(request.config, status.config) < 0;
}

/** Whether the voter and the candidate go by one config, whose priorities are in the log. */
function isSameConfig({ configs }: Observer, answer: Answer): boolean {
  const { request, status } = answer;
  if (!isNamed(answer.segment)) return false;
  return (
    (status.config ?? request.config).version === request.config.version && configs.find(request.config).from === 'log'
  );
}

export function claimAnswer(observer: Observer, answer: Answer, seen: Seen): void {
  const { script, rounds, configs, unchecked } = observer;
  const { request, status, reason, granted } = answer;
  const { term, dryRun, optime, config } = request;
  const candidate = rounds.candidateOf(answer);
  const [from, to] = [script.id(candidate), script.id(hostOf(answer))];
  script.hear(answer, answer.term);
  // Only a primary that is stepping down answers in a term below the request's.
  if (answer.term < term) {
    if (seen.since >= answer.term) script.step(answer, 'unseen win');
    script.step(answer, 'begin stepping down', { term });
  }
  if (!isCheckable(observer, answer)) {
    if (!dryRun) unchecked.inTerm(term, `The log of ${hostOf(answer)} does not show the grounds for its refusal`);
    return;
  }

  const own = ownOptime(observer, answer);
  if (own) script.replicate(answer, own);
  else if (granted && !dryRun)
    unchecked.inTerm(term, 'A voter did not log how fresh its own data was, as none does before 4.4');
  // A new config would end a round of its own.
  const stamp = status.config ?? seen.stamp ?? config;
  if (!seen.round || (seen.round.stamp && status.config)) script.install(answer, configs.find(stamp).config, stamp);
  const primary = isSameConfig(observer, answer) && (HEALTHY_PRIMARY.exec(reason)?.[1] ?? status.primary);
  script.set(answer, 'see primary', 'primary', primary ? script.id(primary) : null);
  const earlier = EARLIER_VOTE.exec(reason);
  const mayHaveVoted = earlier && !granted && (seen.since >= answer.term || seen.unsureOf === term);
  const hidden = mayHaveVoted
    ? [script.pattern(answer, 'unseen vote', { candidate: earlier[1] ? script.id(earlier[1]) : to, term })]
    : [];

  const hasStood = rounds.hasStood(candidate, term);
  const isDoubted = !dryRun && !hasStood && rounds.covers(candidate, term) && configs.find(config).from === 'log';
  if (!observer.delivers(answer) && !isDoubted) {
    script.step(answer, 'unseen request', { i: from, to, request: script.request(request) });
    if (!dryRun && !hasStood) unchecked.inTerm(term, `That ${candidate} stood is known only from the voters' logs`);
  }
  script.add(answer, {
    hidden,
    action: 'receive RequestVotes',
    args: { msg: { kind: 'RequestVotes', from, to, term, dryRun, optime, config } },
    state: (s) => s.history.saidYes === granted && s.node[to].term === answer.term,
  });
}
