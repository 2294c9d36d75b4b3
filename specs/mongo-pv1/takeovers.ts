// Elections beside a healthy primary. From _shouldTakeOverPrimary, _amIFreshEnoughFor... and isSafeToStepDown.
// Their delays are not modelled: a takeover may fire at any moment while its conditions hold.
import type { Frozen, Id } from 'hustings';
import type { Election } from './election.js';
import { type Context, compareOptimes, type Optime, optimeOf, type State } from './state.js';
import { stepDown } from './terms.js';

type S = Frozen<State>;

const FRESH_ENOUGH_SECONDS = 2;

export function declareTakeovers(context: Context, { mayStand, stand, isQuiet }: Election): void {
  const { c, p, nodes, member, isRanked, setOf } = context;
  const inReach = (s: S, i: Id): Id[] => nodes.filter((j) => c.canReach(s, i, j) && !member[j].arbiter);
  const latestKnown = (s: S, i: Id): Optime =>
    inReach(s, i)
      .map((j) => optimeOf(s.node[j]))
      .sort(compareOptimes)
      .at(-1)!;
  // A takeover is scheduled by a heartbeat from the primary of its own term, and a change of term cancels it.
  const takeover = (name: string) =>
    c
      .step(name)
      .fair('strong')
      .when((s) => p.timing === 'any' || isQuiet(s))
      .when(
        (s, { i, me }) =>
          me.primary !== null && s.history.won.has({ term: me.term, leader: me.primary }) && mayStand(s, i),
      );
  const outranks = (i: Id, j: Id): boolean =>
    member[i].priority > member[j].priority ||
    (p.bug === 'equal-takeover' && member[i].priority === member[j].priority);

  if (isRanked || p.bug === 'equal-takeover') {
    takeover('priority takeover')
      .when((_, { i, me }) => outranks(i, me.primary!))
      .when((s, { i, me }) => {
        const [mine, latest] = [optimeOf(me), latestKnown(s, i)];
        return mine.term === latest.term && (latest.time - mine.time) * p.secondsPerWrite <= FRESH_ENOUGH_SECONDS;
      })
      .do((s, { i }) => {
        if (p.bug === 'remote-step-down' && s.node[s.node[i].primary!].role === 'primary')
          stepDown(context, s, s.node[i].primary!);
        stand(s, i, 'priority takeover');
      });
  }

  // It is the freshest that it knows of, it is ahead of the primary, and it has seen no entry of this term.
  if (p.writes > 0 && p.catchUpTakeover) {
    takeover('catch-up takeover')
      .when(
        (s, { me }) => optimeOf(me).term < me.term && compareOptimes(optimeOf(me), optimeOf(s.node[me.primary!])) > 0,
      )
      .when((s, { i, me }) => compareOptimes(optimeOf(me), latestKnown(s, i)) >= 0)
      .do((s, { i }) => stand(s, i, 'catch-up takeover'));
  }

  if (p.stepDowns === 0) return;
  const caughtUp = (s: S, i: Id): Id[] =>
    inReach(s, i).filter((j) => compareOptimes(optimeOf(s.node[j]), optimeOf(s.node[i])) === 0);
  /** The highest priority, and then the lowest index. */
  const heirOf = (s: S, i: Id): Id | undefined =>
    caughtUp(s, i)
      .filter((j) => j !== i && setOf(s, i).member[j].priority > 0)
      .sort((a, b) => member[b].priority - member[a].priority)[0];

  // The command fails unless a write majority and an electable secondary hold its last entry. It may not stand again
  // for a while, and it asks that secondary to stand at once, with no dry run.
  c.step('replSetStepDown')
    .when((s, { me }) => me.role === 'primary' && s.history.stepDowns < p.stepDowns)
    .when((s, { i }) => setOf(s, i).votesOf(caughtUp(s, i)) >= setOf(s, i).writeMajority && heirOf(s, i) !== undefined)
    .do((s, { i }) => {
      s.history.stepDowns++;
      c.send(s, i, heirOf(s, i)!, { kind: 'StepUp' });
      stepDown(context, s, i);
      c.start(s, i, 'freeze');
    });
  c.receive('StepUp')
    .fair('weak')
    .do((s, { i }) => mayStand(s, i) && stand(s, i, 'handoff'));
  c.timeout('freeze')
    .fair('weak')
    .do(() => {});
}
