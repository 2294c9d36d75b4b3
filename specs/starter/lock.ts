// A spec says what the state is, what steps can happen, and what must stay true.
// hustings tries every order of the steps, and shows the shortest one that breaks a property.
import { byId, defineSpec, type Id, ids, model } from 'hustings';

// State is plain data: objects, arrays, strings, numbers, booleans, null, Set, Map and ValueSet.
interface State {
  locked: boolean;
  client: Record<Id<'c'>, 'idle' | 'saw it free' | 'holding'>;
}

// The second argument has the parameters and their defaults. Try: -p atomic=false
export default defineSpec('lock', { clients: 3, atomic: true }, (p) => {
  const clients = ids('c', p.clients);
  const m = model<State>({ locked: false, client: byId(clients, () => 'idle') });

  // The clients are interchangeable, so states that differ only in their names are explored once.
  m.symmetric(clients);

  // .for is a choice, .when is a guard, and .do changes a draft of the state.
  m.action('look')
    .for('c', clients)
    .when((s, { c }) => s.client[c] === 'idle' && !s.locked)
    .do((s, { c }) => {
      s.client[c] = 'saw it free';
    });

  // An atomic test-and-set looks again as it takes the lock. A plain write does not.
  m.action('take')
    .for('c', clients)
    .when((s, { c }) => s.client[c] === 'saw it free' && !(p.atomic && s.locked))
    .do((s, { c }) => {
      s.locked = true;
      s.client[c] = 'holding';
    });

  m.action('release')
    .for('c', clients)
    .when((s, { c }) => s.client[c] === 'holding')
    .do((s, { c }) => {
      s.locked = false;
      s.client[c] = 'idle';
    });

  m.always('at most one holder', (s) => clients.filter((c) => s.client[c] === 'holding').length <= 1);
  // A spec that does nothing breaks no invariant. This shows that something happens.
  m.sometimes('the lock is taken', (s) => s.locked);
  return m;
});
