// A large, sparse set of messages: single-decree Paxos (Lamport, "Paxos Made Simple", 2001).
import { byId, defineSpec, type Id, ids, model, quorums, range, ValueSet } from 'hustings';

type Acceptor = Id<'a'>;
type Value = Id<'v'>;
type Vote = { ballot: number; value: Value };
type Message =
  | { kind: '1a'; ballot: number }
  | { kind: '1b'; ballot: number; from: Acceptor; last: Vote | null }
  | { kind: '2a'; ballot: number; value: Value }
  | { kind: '2b'; ballot: number; from: Acceptor; value: Value };
interface State {
  acceptor: Record<Acceptor, { promised: number; last: Vote | null }>;
  sent: ValueSet<Message>;
}

export default defineSpec('paxos', { acceptors: 3, values: 3, ballots: 4 }, (p) => {
  const acceptors = ids('a', p.acceptors);
  const values = ids('v', p.values);
  const ballots = range(1, p.ballots);
  const majorities = quorums(acceptors);
  const m = model<State>({ acceptor: byId(acceptors, () => ({ promised: 0, last: null })), sent: new ValueSet() });
  m.symmetric(acceptors);
  m.symmetric(values);

  m.action('1a')
    .for('ballot', ballots)
    .do((s, { ballot }) => s.sent.add({ kind: '1a', ballot }));
  m.action('1b')
    .for('msg', (s) => s.sent.filter((msg) => msg.kind === '1a'))
    .for('from', acceptors)
    .when((s, { msg, from }) => msg.ballot > s.acceptor[from].promised)
    .do((s, { msg: { ballot }, from }) => {
      s.acceptor[from].promised = ballot;
      s.sent.add({ kind: '1b', ballot, from, last: s.acceptor[from].last });
    });
  m.action('2a')
    .for('ballot', ballots)
    .when((s, { ballot }) => !s.sent.some((msg) => msg.kind === '2a' && msg.ballot === ballot))
    .for('quorum', majorities)
    .for('value', values)
    .when((s, { ballot, quorum, value }) => {
      const promises = s.sent
        .filter((msg) => msg.kind === '1b')
        .filter((msg) => msg.ballot === ballot && quorum.has(msg.from));
      if (promises.length < quorum.size) return false;
      const votes = promises.flatMap((msg) => msg.last ?? []).sort((a, b) => b.ballot - a.ballot);
      return (votes[0]?.value ?? value) === value;
    })
    .do((s, { ballot, value }) => s.sent.add({ kind: '2a', ballot, value }));
  m.action('2b')
    .for('msg', (s) => s.sent.filter((msg) => msg.kind === '2a'))
    .for('from', acceptors)
    .when((s, { msg, from }) => msg.ballot >= s.acceptor[from].promised)
    .do((s, { msg: { ballot, value }, from }) => {
      s.acceptor[from] = { promised: ballot, last: { ballot, value } };
      s.sent.add({ kind: '2b', ballot, from, value });
    });

  m.always('at most one value is chosen', (s) => {
    const isChosen = (value: Value): boolean =>
      ballots.some(
        (ballot) =>
          2 * s.sent.filter((msg) => msg.kind === '2b' && msg.ballot === ballot && msg.value === value).length >
          acceptors.length,
      );
    return values.filter(isChosen).length <= 1;
  });
  return m;
});
