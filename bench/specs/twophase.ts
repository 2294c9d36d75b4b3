// Two-phase commit, after Gray and Lamport, "Consensus on Transaction Commit" (2006). Messages are never removed.
import { byId, defineSpec, type Id, ids, model } from 'hustings';

interface State {
  rm: Record<Id, 'working' | 'prepared' | 'committed' | 'aborted'>;
  tm: 'init' | 'committed' | 'aborted';
  tmPrepared: Set<Id>;
  preparedMsg: Set<Id>;
  commitMsg: boolean;
  abortMsg: boolean;
}

export default defineSpec('twophase', { nodes: 3 }, (p) => {
  const nodes = ids('n', p.nodes);
  const m = model<State>({
    rm: byId(nodes, () => 'working'),
    tm: 'init',
    tmPrepared: new Set(),
    preparedMsg: new Set(),
    commitMsg: false,
    abortMsg: false,
  });
  m.symmetric(nodes);
  const manager = (name: string) => m.action(name).when((s) => s.tm === 'init');
  const each = (name: string) => m.action(name).for('r', nodes);

  manager('TMRcvPrepared')
    .for('r', (s) => s.preparedMsg)
    .do((s, { r }) => s.tmPrepared.add(r));

  manager('TMCommit')
    .when((s) => s.tmPrepared.size === nodes.length)
    .do((s) => {
      s.tm = 'committed';
      s.commitMsg = true;
    });

  manager('TMAbort').do((s) => {
    s.tm = 'aborted';
    s.abortMsg = true;
  });

  each('RMPrepare')
    .when((s, { r }) => s.rm[r] === 'working')
    .do((s, { r }) => {
      s.rm[r] = 'prepared';
      s.preparedMsg.add(r);
    });

  each('RMChooseToAbort')
    .when((s, { r }) => s.rm[r] === 'working')
    .do((s, { r }) => {
      s.rm[r] = 'aborted';
    });

  each('RMRcvCommitMsg')
    .when((s) => s.commitMsg)
    .do((s, { r }) => {
      s.rm[r] = 'committed';
    });

  each('RMRcvAbortMsg')
    .when((s) => s.abortMsg)
    .do((s, { r }) => {
      s.rm[r] = 'aborted';
    });

  m.always(
    'Consistent',
    (s) => !(nodes.some((r) => s.rm[r] === 'committed') && nodes.some((r) => s.rm[r] === 'aborted')),
  );
  return m;
});
