// Long and thin: the towers of Hanoi (Lucas, 1883) with moves between neighbouring pegs only, whose states form one path.
import { defineSpec, model, range } from 'hustings';

export default defineSpec('hanoi', { discs: 11 }, (p) => {
  const m = model({ pegs: [range(1, p.discs).reverse(), [], []] as number[][] });
  const top = (peg: readonly number[]): number => peg.at(-1) ?? Infinity;
  m.action('move')
    .for('from', [0, 1, 2])
    .for('to', (_, { from }) => (from === 1 ? [0, 2] : [1]))
    .when((s, { from, to }) => top(s.pegs[from]!) < top(s.pegs[to]!))
    .do((s, { from, to }) => s.pegs[to]!.push(s.pegs[from]!.pop()!));
  m.always('no disc is lost', (s) => s.pegs.flat().length === p.discs);
  return m;
});
