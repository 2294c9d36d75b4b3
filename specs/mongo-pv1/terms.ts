// Changes of term and of role. From updateTerm and _updateTerm_inlock.
import { type Frozen, type Id, ValueSet } from 'hustings';
import type { Context, Pv1, State } from './state.js';

/** Only an electable secondary runs the timer. With no clock it may fire at any moment, so it needs no state. */
export function rearm({ c, p, member }: Context, s: State, i: Id): void {
  if (p.tick > 0 && member[i].priority > 0) c.start(s, i, 'election');
}

/**
 * Drops the requests, to or from `i`, that can never have an effect: nobody waits for the reply, the voter will never
 * be in a lower term, and it could record no vote.
 */
export function dropSpentRequests({ c, p, isObserved }: Context, s: State, i: Id): void {
  if (isObserved) return;
  const lastVoteTerm = (j: Id): number => (p.bug === 'forget-vote' ? 0 : (s.node[j].lastVote?.term ?? 0));
  const lowestTerm = (j: Id): number => (p.restarts === 0 ? s.node[j].term : lastVoteTerm(j));
  c.discard(
    s,
    (msg) =>
      msg.kind === 'RequestVotes' &&
      !msg.call &&
      (msg.from === i || msg.to === i) &&
      (msg.term <= lastVoteTerm(msg.to) || msg.term < lowestTerm(msg.to) + Number(msg.dryRun)),
  );
}

/** Moves a member to another role, with any round of votes over. */
export function enter(context: Context, s: State, i: Id, role: Pv1['volatile']['role']): void {
  Object.assign(s.node[i], { role, yeses: 0, needs: null });
  context.c.hangUp(s, i);
  dropSpentRequests(context, s, i);
}

/** A primary steps down first and adopts a higher term afterwards, so it never leads a term that it did not win. */
export function stepDown(context: Context, s: State, i: Id): void {
  const me = s.node[i];
  Object.assign(me, {
    role: 'secondary',
    term: me.pendingTerm ?? me.term,
    pendingTerm: null,
    progress: {},
    commitPoint: null,
  });
  dropSpentRequests(context, s, i);
  rearm(context, s, i);
}

export function meetTerm(context: Context, s: State, i: Id, term: number): void {
  const me = s.node[i];
  if (term <= (me.pendingTerm ?? me.term)) return;
  if (me.role === 'primary') {
    me.pendingTerm = term;
    // The time until it has stepped down matters only to writes.
    if (context.p.writes === 0) stepDown(context, s, i);
    return;
  }
  me.term = term;
  // An election counts only in the term that it began in.
  enter(context, s, i, 'secondary');
  rearm(context, s, i);
}

/**
 * Not a step of the protocol. Terms are only compared and raised, so lowering them all by one changes no behaviour, and
 * lets an endless run of elections close into a loop. Returns whether it is due.
 */
export function declareRenumbering(
  { c, nodes }: Context,
  isIdle: (s: Frozen<State>) => boolean,
): (s: Frozen<State>) => boolean {
  const isDue = (s: Frozen<State>): boolean => nodes.every((i) => s.node[i].term > 1);
  c.m
    .action('renumber terms')
    .fair('weak')
    .when((s) => isDue(s) && isIdle(s))
    .do((s) => {
      for (const me of Object.values(s.node)) {
        me.term--;
        me.lastVote = me.lastVote && me.lastVote.term > 1 ? { ...me.lastVote, term: me.lastVote.term - 1 } : null;
      }
      const later = s.history.won.filter(({ term }) => term > 1);
      s.history.won = new ValueSet(later.map(({ term, leader }) => ({ term: term - 1, leader })));
    });
  return isDue;
}
