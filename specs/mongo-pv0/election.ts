// The two phases of an election. From FreshnessChecker, ElectCmdRunner and replication_coordinator_impl_elect.cpp.
import { type Frozen, type Id, recordEvent } from 'hustings';
import { noteWin } from '../shared/failover.js';
import type { Context, Pv0, State } from './state.js';
import { optimeOf, type Views } from './views.js';

type S = Frozen<State>;

const VETO = -10_000;

/** Moves a member to another role, with its present round over. */
export function enter({ c }: Pick<Context, 'c'>, s: State, i: Id, role: Pv0['volatile']['role']): void {
  Object.assign(s.node[i], { role, tally: 0, tied: false, electedAt: 0 });
  s.history.round[i] = { backers: new Set(), opposed: false, overlapsWin: false };
  // Phase 1 changes nothing on the responder, so a request that nobody waits for is dead.
  c.discard(s, (msg) => msg.from === i && msg.kind === 'Fresh');
  c.hangUp(s, i);
}

/** processLoseElection: a loser drops a lease that names itself. Its supporters stay bound. */
export function withdrawOwnVote({ c }: Pick<Context, 'c'>, s: State, i: Id): void {
  if (s.node[i].lease === i) s.node[i].lease = null;
  s.history.saidYes[i].delete(i);
  if (s.history.saidYes[i].size === 0) c.stop(s, i, 'lease');
}

export function declareElection(context: Context, v: Views) {
  const { c, p, nodes, member, majority } = context;
  const isRationed = p.tick === 0 && p.timing === 'any';
  const heedsRefusal = p.bug !== 'ignore-refusal';

  // checkShouldStandForElection. There is no election timer.
  const mayStand = (s: S, i: Id): boolean =>
    s.node[i].role === 'secondary' &&
    (!isRationed || s.history.attempts < p.attempts) &&
    !c.isRunning(s, i, 'sleep') &&
    v.primariesSeen(s, i).length === 0 &&
    v.isElectable(s, i);

  function stand(s: State, i: Id): void {
    if (isRationed) s.history.attempts++;
    Object.assign(s.node[i], { role: 'phase1', tally: member[i].votes });
    for (const j of v.peersUp(s, i)) c.send(s, i, j, { kind: 'Fresh', optime: optimeOf(s, i) });
  }

  // With no clock a sleep may end at once, and a member need never stand, so sleeping would add only states.
  function backOff(s: State, i: Id): void {
    if (p.tick > 0) c.start(s, i, 'sleep');
  }

  // VoteLease: a yes binds the voter to that candidate for 30 s. Another yes to it starts the 30 s again.
  function sayYes(s: State, i: Id, candidate: Id): void {
    if (p.bug !== 'no-lock') s.node[i].lease = candidate;
    s.history.saidYes[i].add(candidate);
    c.start(s, i, 'lease');
  }

  /** The primaries that `i` knows of, itself included, that do not look behind the candidate. */
  function primariesLevelWith(s: S, i: Id, candidate: Id): Id[] {
    const own = s.node[i].role === 'primary' && optimeOf(s, i) >= v.seenOptime(s, i, candidate) ? [i] : [];
    return [
      ...own,
      ...v.primariesSeen(s, i).filter((j) => j !== candidate && v.seenOptime(s, i, j) >= v.seenOptime(s, i, candidate)),
    ];
  }

  // prepareFreshResponse and _shouldVetoMember. The vetoes go by the responder's view of the candidate.
  c.receive('Fresh')
    .fair('weak')
    .do((s, { i, msg }) => {
      const refused =
        msg.optime < v.latest(s, i) ||
        primariesLevelWith(s, i, msg.from).length > 0 ||
        v.betterThan(s, i, msg.from) !== undefined ||
        !v.looksElectable(s, i, msg.from);
      // The reply arrives in the same step. That loses nothing: it changes only the candidate, which may still wait.
      const tie = optimeOf(s, i) === msg.optime;
      for (const kind of ['send', 'receive'])
        recordEvent({ kind, message: { kind: 'FreshReply', from: i, to: msg.from, refused, tie } });
      if (refused && p.extra) s.history.round[msg.from].opposed = true;
      // One refusal ends the attempt, with no sleep.
      if (refused && heedsRefusal) return enter(context, s, msg.from, 'secondary');
      const candidate = s.node[msg.from];
      candidate.tally += member[i].votes;
      // A tie is kept only where it can make the candidate withdraw.
      candidate.tied ||= tie && msg.from !== nodes[0];
    });

  /** With `timeouts`, any request may fail at any moment. Otherwise only those that cannot arrive do. */
  const mayGiveUp = p.timeouts && isRationed;

  // _onFreshnessCheckComplete
  c.step('end phase 1')
    .fair('weak')
    .when(
      (s, { i, me }) =>
        me.role === 'phase1' && (mayGiveUp || !s.net.some((msg) => msg.kind === 'Fresh' && msg.from === i)),
    )
    .do((s, { i, me }) => {
      const { tied, tally } = me;
      const { opposed } = s.history.round[i];
      enter(context, s, i, 'secondary');
      if (tally < majority) return;
      // On a tie it sleeps, once, for 50 to 1049 ms. The first member never does.
      me.sleptOnTie = tied && !me.sleptOnTie;
      if (me.sleptOnTie) return backOff(s, i);
      if ((me.lease ?? i) !== i) return;
      if (s.history.watch && nodes.some((j) => s.node[j].role === 'phase2')) s.history.watch.splits++;
      sayYes(s, i, i);
      Object.assign(me, { role: 'phase2', tally: member[i].votes });
      s.history.round[i].backers.add(i);
      s.history.round[i].opposed = opposed;
      for (const j of v.peersUp(s, i)) c.call(s, i, j, { kind: 'Elect' });
    });

  // prepareElectResponse. The request has no optime, so freshness is not checked again.
  c.receive('Elect')
    .fair('weak')
    .do((s, { i, me, msg }) => {
      const primaries = p.bug === 'stale-veto' ? primariesLevelWith(s, i, msg.from) : v.primariesSeen(s, i);
      const vetoes = me.role === 'primary' || primaries.length > 0 || v.betterThan(s, i, msg.from) !== undefined;
      const yes = !vetoes && (me.lease ?? msg.from) === msg.from;
      if (yes) sayYes(s, i, msg.from);
      if (msg.call && yes) s.history.round[msg.from].backers.add(i);
      if (msg.call && vetoes && p.extra) s.history.round[msg.from].opposed = true;
      c.reply(s, msg, { kind: 'ElectReply', vote: vetoes ? VETO : yes ? member[i].votes : 0 });
    });

  function conclude(s: State, i: Id): void {
    if (s.node[i].tally < majority) {
      enter(context, s, i, 'secondary');
      withdrawOwnVote(context, s, i);
      if (p.version === '3.x') backOff(s, i);
      return;
    }
    // The winner does not look again for another primary, and sends no Victory.
    s.node[i].role = 'primary';
    s.node[i].electedAt = ++s.history.wins;
    s.node[i].tally = 0;
    c.hangUp(s, i);
    if (p.extra) for (const j of c.others(i)) s.history.round[j].overlapsWin ||= s.node[j].role === 'phase2';
    noteWin(s.history.watch);
  }

  // 3.x stops counting at a majority or a veto. 2.6 waits for every member that it asked.
  c.receive('ElectReply')
    .fair('weak')
    .do((s, { i, me, msg }) => {
      if (p.bug === 'count-abstentions') me.tally += member[msg.from].votes;
      else if (heedsRefusal || msg.vote !== VETO) me.tally += msg.vote;
      if (p.version === '3.x' && (me.tally >= majority || me.tally < 0)) conclude(s, i);
    });

  c.step('end phase 2')
    .fair('weak')
    .when((s, { i, me }) => me.role === 'phase2' && (mayGiveUp || !c.isAwaiting(s, i)))
    .do((s, { i }) => conclude(s, i));

  // It measures 30 s of real time. A restart loses the lease, but the history keeps the vote until this fires.
  c.timeout('lease')
    .fair('strong')
    .when((s) => (p.slowVotes && p.timing === 'any') || nodes.every((j) => s.node[j].role !== 'phase2'))
    .do((s, { i, me }) => {
      me.lease = null;
      s.history.saidYes[i].clear();
    });

  return { mayStand, stand };
}
