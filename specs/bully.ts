// The Bully election, in its textbook form, after Garcia-Molina, "Elections in a Distributed Computing System" (1982).
// It assumes links that work and timeouts that are never wrong. Ids are ordered, so there is no symmetry.
import { type ClusterState, cluster, defineSpec, type Frozen, type Id, ids } from 'hustings';
import { bugHelp, COMMON_HELP, faultsOf, NO_FAULTS } from './shared/common.js';

interface Bully {
  durable: object;
  volatile: { coordinator: Id | null };
  message: { kind: 'Election' } | { kind: 'Answer' } | { kind: 'Victory' };
  history: object;
  /** A node is holding an election while either runs. */
  timer: 'answer' | 'victory';
}
type State = ClusterState<Bully>;

const BUGS = {
  'early-timeout': 'a node may stop waiting while an Answer is on its way',
  'ignore-election': 'a node neither answers an Election nor stands because of it',
};

export default defineSpec(
  'bully',
  { nodes: 3, start: 'cold', ...NO_FAULTS, crashes: 1, calmRestarts: false, bug: 'none' },
  (p) => {
    const nodes = ids('n', p.nodes);
    const last = nodes.at(-1)!;
    const above = (i: Id): Id[] => nodes.slice(nodes.indexOf(i) + 1);

    const c = cluster<Bully>(
      {
        nodes,
        durable: () => ({}),
        volatile: () => ({ coordinator: null }),
        history: {},
        faults: faultsOf(p),
        timers: { answer: {}, victory: {} },
        mayRestart: (s, i): boolean => !p.calmRestarts || (!s.node[i].up && isQuiet(s)),
        // A node that restarts holds an election.
        onRestart: (s, i) => stand(s, i),
      },
      (s, { crash }) => {
        if (p.start !== 'cold') for (const i of nodes) s.node[i].coordinator = last;
        if (p.start === 'primary-crashed') crash(s, last);
      },
    );
    const isStanding = (s: Frozen<State>, i: Id): boolean =>
      c.isRunning(s, i, 'answer') || c.isRunning(s, i, 'victory');

    // It needs no quorum, and nobody acknowledges it.
    function announce(s: State, i: Id): void {
      s.node[i].coordinator = i;
      c.broadcast(s, i, { kind: 'Victory' });
    }

    // Election goes to every higher id. The top id has nobody to ask.
    function stand(s: State, i: Id): void {
      for (const j of above(i)) c.send(s, i, j, { kind: 'Election' });
      if (i === last) announce(s, i);
      else c.start(s, i, 'answer');
    }

    const hasCoordinator = (s: Frozen<State>, i: Id): boolean => {
      const { coordinator } = s.node[i];
      return coordinator !== null && c.canReach(s, i, coordinator);
    };

    c.step('suspect')
      .fair('weak')
      .when((s, { i }) => !hasCoordinator(s, i) && !isStanding(s, i))
      .do((s, { i }) => stand(s, i));

    c.receive('Election')
      .fair('weak')
      .do((s, { i, msg }) => {
        if (p.bug === 'ignore-election') return;
        c.send(s, i, msg.from, { kind: 'Answer' });
        if (!isStanding(s, i)) stand(s, i);
      });

    c.receive('Answer')
      .fair('weak')
      .do((s, { i }) => {
        if (!c.isRunning(s, i, 'answer')) return;
        c.stop(s, i, 'answer');
        c.start(s, i, 'victory');
      });

    c.receive('Victory')
      .fair('weak')
      .do((s, { i, me, msg }) => {
        me.coordinator = msg.from;
        c.stop(s, i, 'answer');
        c.stop(s, i, 'victory');
      });

    // Delays are bounded, so this timeout outlasts any Election and its Answer.
    c.timeout('answer')
      .fair('weak')
      .when(
        (s, { i }) =>
          p.bug === 'early-timeout' ||
          !s.net.some((msg) => (msg.kind === 'Election' && msg.from === i) || (msg.kind === 'Answer' && msg.to === i)),
      )
      .do((s, { i }) => announce(s, i));

    // An Answer came, but no Victory: it starts again. This one may fire at any moment, which only repeats work.
    c.timeout('victory')
      .fair('weak')
      .do((s, { i }) => stand(s, i));

    const live = (s: Frozen<State>): Id[] => nodes.filter((i) => s.node[i].up);
    const isQuiet = (s: Frozen<State>): boolean => s.net.size === 0 && live(s).every((i) => !isStanding(s, i));
    const { m } = c;

    m.always('at most one coordinator', (s) => live(s).filter((i) => s.node[i].coordinator === i).length <= 1);
    // Once nothing is under way, a node that is content with its coordinator has the highest id that it can reach.
    m.always(
      'the live nodes agree on the highest live id',
      (s) =>
        !isQuiet(s) ||
        live(s).every(
          (i) => !hasCoordinator(s, i) || s.node[i].coordinator === nodes.findLast((j) => c.canReach(s, i, j)),
        ),
    );

    const followsHighest = (s: Frozen<State>, i: Id): boolean => s.node[i].coordinator === live(s).at(-1);
    m.eventuallyAlways('in the end all live nodes follow the highest', (s) =>
      live(s).every((i) => followsHighest(s, i)),
    );

    const alive = p.nodes - Number(p.start === 'primary-crashed');
    if (p.start !== 'primary' && alive > 0) {
      m.sometimes(
        'an election is won',
        (s) => isQuiet(s) && live(s).length > 0 && live(s).every((i) => hasCoordinator(s, i)),
      );
      if (alive > 1) m.sometimes('an election is lost', (s) => nodes.some((i) => c.isRunning(s, i, 'victory')));
      if (alive > 2)
        m.sometimes('two nodes stand at once', (s) => nodes.filter((i) => c.isRunning(s, i, 'answer')).length > 1);
    }
    return m;
  },
  {
    about: 'The Bully election: the highest live id takes over',
    params: {
      ...COMMON_HELP,
      calmRestarts: 'a node comes back only if it is down, and no election is under way',
      bug: bugHelp(BUGS),
    },
  },
);
