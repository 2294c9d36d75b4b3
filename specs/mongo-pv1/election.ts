// The dry run and the real election. From ElectionState, VoteRequester and processReplSetRequestVotes.
import type { Frozen, Id } from 'hustings';
import { noteWin } from '../shared/failover.js';
import { declareStanding } from '../shared/timing.js';
import { startsInSync } from './membership.js';
import { type Context, compareConfigs, compareOptimes, optimeOf, type Reason, type State } from './state.js';
import { declareRenumbering, dropSpentRequests, enter, meetTerm, rearm, stepDown } from './terms.js';

type S = Frozen<State>;

export function declareElection(context: Context) {
  const { c, p, nodes, setOf, isObserved } = context;
  const isRationed = p.tick === 0 && p.timing === 'any';
  const maySync = isObserved || startsInSync(p);
  const hasConfigs = isObserved || p.reconfig !== 'none';

  // _getMyUnelectableReason. Other members' priorities play no part. Its view of who is up may be stale, so with no
  // clock it is let stand without a majority in reach: that only adds behaviours.
  const mayStand = (s: S, i: Id): boolean =>
    setOf(s, i).member[i].priority > 0 &&
    s.node[i].role === 'secondary' &&
    !(maySync && s.node[i].syncing) &&
    !c.isRunning(s, i, 'freeze') &&
    (isRationed ? s.history.elections < p.elections : reachesMajority(context, s, i));

  function requestVotes(s: State, i: Id, dryRun: boolean): void {
    const me = s.node[i];
    enter(context, s, i, dryRun ? 'dry run' : 'candidate');
    me.yeses = 1;
    // Every voter is asked, even one that is seen as down. A dry run names the present term, not the next.
    const request = { term: me.term, dryRun, optime: optimeOf(me), ...(hasConfigs && { config: me.config }) };
    for (const j of c.others(i))
      if (setOf(s, i).member[j].votes > 0) c.call(s, i, j, { kind: 'RequestVotes', ...request });
  }

  // lastVote is on disk before anything is sent.
  function standForReal(s: State, i: Id): void {
    const me = s.node[i];
    me.term++;
    me.lastVote = { term: me.term, candidate: i };
    if (s.history.watch && nodes.some((j) => s.node[j].role === 'candidate')) s.history.watch.splits++;
    requestVotes(s, i, false);
    advance(s, i);
  }

  // Counting stops at a majority.
  function advance(s: State, i: Id): void {
    const me = s.node[i];
    if (me.yeses < setOf(s, i).majority || me.needs !== null) return;
    if (me.role === 'dry run') return standForReal(s, i);
    enter(context, s, i, 'primary');
    me.primary = null;
    c.stop(s, i, 'election');
    s.history.won.add({ term: me.term, leader: i });
    noteWin(s.history.watch);
  }

  function stand(s: State, i: Id, reason: Reason): void {
    if (isRationed) s.history.elections++;
    rearm(context, s, i);
    if (reason === 'handoff') return standForReal(s, i);
    requestVotes(s, i, true);
    if (reason === 'catch-up takeover') s.node[i].needs = s.node[i].primary;
    advance(s, i);
  }

  const isStranger = (i: Id): boolean => p.stranger !== 'none' && i === nodes[0];

  // The voter adopts a higher term even if it then refuses. A primary can step down and vote in one go. But if it is
  // stepping down already, it does not wait, and answers in its old term.
  c.receive('RequestVotes')
    .fair('weak')
    .do((s, { i, me, msg }) => {
      const waits = me.pendingTerm === null;
      meetTerm(context, s, i, msg.term);
      if (waits && me.pendingTerm !== null) stepDown(context, s, i);
      const { member } = setOf(s, i);
      const refused =
        // The configs differ, or the names of the sets do.
        isStranger(i) !== isStranger(msg.from) ||
        (hasConfigs && compareConfigs(msg.config!, me.config!) < 0) ||
        msg.term < me.term ||
        compareOptimes(msg.optime, optimeOf(me)) < 0 ||
        // Unlike Raft, this refuses the same candidate too. A dry run gets a yes even from a healthy primary.
        (!msg.dryRun && (me.lastVote?.term ?? 0) >= msg.term);
      // An arbiter stays with a healthy primary whose priority is at least the candidate's.
      const loyal =
        member[i].arbiter &&
        p.bug !== 'arbiter-flaps' &&
        me.primary !== null &&
        me.primary !== msg.from &&
        member[me.primary].priority >= member[msg.from].priority;
      if (p.extra && loyal && !refused) s.history.refusedOnPriority = true;
      const yes = !refused && !loyal;
      if (isObserved) s.history.saidYes = yes;
      if (yes && !msg.dryRun) {
        me.lastVote = { term: msg.term, candidate: msg.from };
        dropSpentRequests(context, s, i);
      }
      c.reply(s, msg, { kind: 'VoteReply', vote: yes ? 'yes' : msg.term < me.term ? 'higher term' : 'no' });
      // Where a candidate may give up at any moment, a refusal could make it do nothing new.
      if (!yes && isRationed && !isObserved)
        c.discard(s, (reply) => reply.kind === 'VoteReply' && reply.vote !== 'yes');
    });

  // A higher term in a reply fails the election, but is not adopted.
  c.receive('VoteReply')
    .fair('weak')
    .do((s, { i, me, msg }) => {
      if (msg.vote === 'higher term') return enter(context, s, i, 'secondary');
      if (msg.vote === 'no') return;
      me.yeses++;
      if (me.needs === msg.from) me.needs = null;
      advance(s, i);
    });

  // Every call has been answered or has failed, and with no clock any of them may fail. Nothing is sent again.
  c.step('lose election')
    .fair('weak')
    .when((s, { i, me }) => (me.role === 'dry run' || me.role === 'candidate') && (isRationed || !c.isAwaiting(s, i)))
    .do((s, { i }) => enter(context, s, i, 'secondary'));

  const isIdle = (s: S): boolean =>
    s.net.size === 0 && nodes.every((i) => s.node[i].role === 'secondary' || s.node[i].role === 'primary');
  const mayRenumber =
    p.timing !== 'any' && p.writes + p.restarts === 0 && !hasConfigs
      ? declareRenumbering(context, isIdle)
      : () => false;
  const isQuiet = (s: S): boolean => isIdle(s) && !mayRenumber(s);

  if (p.tick > 0) {
    c.timeout('election').do((s, { i }) => (mayStand(s, i) ? stand(s, i, 'timeout') : rearm(context, s, i)));
  } else {
    declareStanding(c, 'time out', nodes, p.timing, {
      mayStand: (s, i) => mayStand(s, i) && !((p.steady || !isRationed) && hearsPrimary(context, s, i)),
      stand: (s, i) => stand(s, i, 'timeout'),
      isQuiet,
    });
  }

  // An operator may tell any electable secondary to stand, whatever its priority and however healthy the primary.
  if (p.stepUps > 0) {
    c.step('replSetStepUp')
      .when((s, { i }) => s.history.stepUps! < p.stepUps && mayStand(s, i))
      .for('skipDryRun', [false, true])
      .do((s, { i, skipDryRun }) => {
        s.history.stepUps!++;
        stand(s, i, skipDryRun ? 'handoff' : 'step-up');
      });
  }
  return { mayStand, stand, isQuiet };
}

export type Election = ReturnType<typeof declareElection>;

export function reachesMajority({ c, nodes, setOf }: Context, s: S, i: Id): boolean {
  const { votesOf, majority } = setOf(s, i);
  return votesOf(nodes.filter((j) => c.canReach(s, i, j))) >= majority;
}

/** Whether heartbeats from a primary of its own term, or a later one, can reach it. */
export function hearsPrimary({ c }: Context, s: S, i: Id): boolean {
  return c
    .others(i)
    .some((j) => s.node[j].role === 'primary' && s.node[j].term >= s.node[i].term && c.canReach(s, i, j));
}
