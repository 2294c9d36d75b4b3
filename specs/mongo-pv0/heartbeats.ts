// Heartbeats, and what a member does on their results. From _updatePrimaryFromHBData, in its order.
import type { Frozen, Id } from 'hustings';
import { declareStanding } from '../shared/timing.js';
import { declareElection, enter } from './election.js';
import type { Context, State } from './state.js';
import type { Views } from './views.js';

type S = Frozen<State>;
type Rule = [name: string, applies: (s: S, i: Id) => boolean, effect: (s: State, i: Id) => void];

export function declareHeartbeats(context: Context, v: Views): void {
  const { c, p, nodes, isRanked } = context;
  const { mayStand, stand } = declareElection(context, v);
  const isPrimary = (s: S, i: Id): boolean => s.node[i].role === 'primary';
  const stepDown = (s: State, i: Id): void => enter(context, s, i, 'secondary');
  /** With two other primaries in view, a member waits. */
  function otherPrimary(s: S, i: Id): Id | undefined {
    const seen = v.primariesSeen(s, i);
    return seen.length === 1 ? seen[0] : undefined;
  }
  const rivalIsLater = (s: S, i: Id): boolean => v.seenElection(s, i, otherPrimary(s, i)!) > s.node[i].electedAt;

  function shouldAskToStepDown(s: S, i: Id): boolean {
    const primary = otherPrimary(s, i);
    if (primary === undefined) return false;
    if (isPrimary(s, i)) return p.version === '3.x' && !rivalIsLater(s, i);
    const best = v.betterThan(s, i, primary);
    return p.version === '3.x' ? best === i && !c.isRunning(s, i, 'sleep') : best !== undefined;
  }

  const rules: Rule[] = [
    ['ask to step down', shouldAskToStepDown, (s, i) => c.send(s, i, otherPrimary(s, i)!, { kind: 'StepDown' })],
    [
      'yield to later primary',
      (s, i) => isPrimary(s, i) && otherPrimary(s, i) !== undefined && rivalIsLater(s, i),
      stepDown,
    ],
    // Until then it takes writes.
    ['lose majority', (s, i) => isPrimary(s, i) && !v.seesMajority(s, i), stepDown],
  ];
  if (isRanked)
    rules.unshift(['yield to priority', (s, i) => isPrimary(s, i) && v.betterThan(s, i, i) !== undefined, stepDown]);

  // The command is not forced, so it may fail, which is the same as never arriving. It freezes the member.
  c.receive('StepDown')
    .fair('weak')
    .do((s, { i }) => {
      if (!isPrimary(s, i)) return;
      stepDown(s, i);
      c.start(s, i, 'freeze');
    });
  c.timeout('freeze')
    .fair('weak')
    .do(() => {});

  // A peer is marked down only if it is down or cut off, but any time may pass before that.
  function poll(s: State, i: Id, j: Id): void {
    s.node[i].view[j] = c.canReach(s, i, j) ? v.replyOf(s, j) : null;
  }

  if (p.tick === 0) {
    // A heartbeat that changes nothing may come at any moment, so each rule is a step of its own.
    for (const [name, applies, effect] of rules)
      c.step(name)
        .fair('weak')
        .when((s, { i }) => applies(s, i))
        .do((s, { i }) => effect(s, i));
    const isQuiet = (s: S): boolean =>
      s.net.size === 0 && nodes.every((i) => s.node[i].role === 'secondary' || isPrimary(s, i));
    declareStanding(c, 'stand', nodes, p.timing, { mayStand, stand, isQuiet });
    if (!p.staleViews) return;
    c.exchange('heartbeat')
      .fair('weak')
      .do((s, { i, j }) => poll(s, i, j));
    c.step('mark down')
      .for('j', (_, { i }) => c.others(i))
      .fair('weak')
      .when((s, { i, j }) => !c.canReach(s, i, j))
      .do((s, { i, j }) => poll(s, i, j));
    return;
  }

  function react(s: State, i: Id): void {
    for (const [, applies, effect] of rules) if (applies(s, i)) effect(s, i);
    if (mayStand(s, i)) stand(s, i);
  }
  c.timeout('sleep').do((s, { i }) => react(s, i));
  for (const timer of ['first heartbeat', 'heartbeat'] as const) {
    c.timeout(timer).do((s, { i }) => {
      if (p.staleViews) for (const j of c.others(i)) poll(s, i, j);
      react(s, i);
      c.start(s, i, 'heartbeat');
    });
  }
}
