// An invariant that reads everything: transfers between accounts, which must conserve money (Gray, 1981).
import { byId, defineSpec, ids, model } from 'hustings';

export default defineSpec('bank', { accounts: 5, money: 3 }, (p) => {
  const accounts = ids('a', p.accounts);
  const m = model({ balance: byId(accounts, () => p.money), owed: byId(accounts, () => 0) });
  m.action('withdraw')
    .for('from', accounts)
    .when((s, { from }) => s.balance[from] > 0)
    .for('to', accounts)
    .when((s, { to }) => s.owed[to] < 2)
    .do((s, { from, to }) => {
      s.balance[from]--;
      s.owed[to]++;
    });
  m.action('deposit')
    .for('to', accounts)
    .when((s, { to }) => s.owed[to] > 0)
    .do((s, { to }) => {
      s.owed[to]--;
      s.balance[to]++;
    });
  m.always(
    'money is conserved',
    (s) => accounts.reduce((sum, i) => sum + s.balance[i] + s.owed[i], 0) === p.accounts * p.money,
  );
  return m;
});
