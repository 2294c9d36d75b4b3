// Runs that are spelt out step by step.
const by = (action, i) => ({ action, args: { i } });
const receive = (kind, from, ...receivers) =>
  receivers.map((to) => ({ action: `receive ${kind}`, args: { msg: { from, to } } }));
const replies = (kind, to, ...senders) => senders.flatMap((from) => receive(kind, from, to));

export const BULLY_EXAMPLE = [
  by('suspect', 'n2'),
  by('suspect', 'n3'),
  ...receive('Election', 'n2', 'n4', 'n3'),
  ...receive('Election', 'n3', 'n4'),
  ...replies('Answer', 'n2', 'n4', 'n3'),
  ...replies('Answer', 'n3', 'n4'),
  by('suspect', 'n1'),
  ...receive('Election', 'n1', 'n2', 'n3', 'n4'),
  ...replies('Answer', 'n1', 'n2', 'n3', 'n4'),
  by('answer timer', 'n4'),
  ...receive('Victory', 'n4', 'n1', 'n2', 'n3'),
];

const BOTH_STAND = [by('time out', 'n2'), by('time out', 'n3')];

export const RAFT_WIN = [
  ...BOTH_STAND,
  ...receive('RequestVote', 'n2', 'n1', 'n4'),
  ...receive('RequestVote', 'n3', 'n1', 'n4'),
  ...replies('Vote', 'n2', 'n1', 'n4'),
  ...receive('Append', 'n2', 'n3'),
];

export const RAFT_SPLIT = [
  ...BOTH_STAND,
  ...receive('RequestVote', 'n2', 'n1', 'n3'),
  ...receive('RequestVote', 'n3', 'n4', 'n1', 'n2'),
  ...receive('RequestVote', 'n2', 'n4'),
  ...replies('Vote', 'n2', 'n1'),
  ...replies('Vote', 'n3', 'n4'),
  by('time out', 'n3'),
  ...receive('RequestVote', 'n3', 'n1', 'n4'),
  ...replies('Vote', 'n3', 'n1', 'n4'),
];

/** n3, n4 and n5 stay linked. n1 reaches only n3, and n2 only n4. */
export const TWO_HALF_LINKED = ['n1 n2', 'n1 n4', 'n1 n5', 'n2 n3', 'n2 n5']
  .map((link) => link.split(' '))
  .map(([i, j]) => ({ action: 'cut link', args: { i, j } }));

/** Cut off from the rest, the old primary writes after the new one has had a write acknowledged. */
export const LATE_STALE_WRITE = [
  { action: 'partition', args: { side: new Set(['n3']) } },
  by('stand', 'n1'),
  ...receive('Fresh', 'n1', 'n2'),
  by('end phase 1', 'n1'),
  ...receive('Elect', 'n1', 'n2'),
  ...receive('ElectReply', 'n2', 'n1'),
  by('write', 'n1'),
  { action: 'sync', args: { i: 'n2', j: 'n1' } },
  by('acknowledge', 'n1'),
  by('write', 'n3'),
];
