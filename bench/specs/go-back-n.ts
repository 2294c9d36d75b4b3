// FIFO channels as arrays of records: the go-back-N sliding window (Tanenbaum, "Computer Networks"), over lossy links.
import { defineSpec, model, range } from 'hustings';

interface State {
  sender: { base: number; window: string[] };
  receiver: { expected: number; last: string | null };
  frames: { seq: number; data: string }[];
  acks: { seq: number }[];
}

export default defineSpec('go-back-n', { window: 2, capacity: 4 }, (p) => {
  const modulus = p.window + 1;
  const m = model<State>({
    sender: { base: 0, window: [] },
    receiver: { expected: 0, last: null },
    frames: [],
    acks: [],
  });

  m.action('accept')
    .when((s) => s.sender.window.length < p.window)
    .for('data', ['a', 'b'])
    .do((s, { data }) => s.sender.window.push(data));
  m.action('send')
    .when((s) => s.frames.length < p.capacity)
    .for('offset', (s) => range(0, s.sender.window.length - 1))
    .do((s, { offset }) => s.frames.push({ seq: (s.sender.base + offset) % modulus, data: s.sender.window[offset]! }));
  m.action('receive')
    .when((s) => s.frames.length > 0 && s.acks.length < p.capacity)
    .do((s) => {
      const { seq, data } = s.frames.shift()!;
      if (seq === s.receiver.expected) s.receiver = { expected: (seq + 1) % modulus, last: data };
      s.acks.push({ seq: s.receiver.expected });
    });
  m.action('acknowledge')
    .when((s) => s.acks.length > 0)
    .do((s) => {
      const count = (s.acks.shift()!.seq - s.sender.base + modulus) % modulus;
      if (count > s.sender.window.length) return;
      s.sender.window.splice(0, count);
      s.sender.base = (s.sender.base + count) % modulus;
    });
  for (const channel of ['frames', 'acks'] as const) {
    m.action(`lose ${channel}`)
      .for('at', (s) => range(0, s[channel].length - 1))
      .do((s, { at }) => s[channel].splice(at, 1));
  }
  m.always('the window fits', (s) => s.sender.window.length <= p.window);
  return m;
});
