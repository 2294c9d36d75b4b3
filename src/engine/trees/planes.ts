/** States are walked this many at a time, each as one bit of a mask. */
export const LANES = 32;

const square = new Int32Array(LANES);

/** Transposes the 32 x 32 matrix of bits (Warren, Hacker's Delight, section 7-3). */
function transpose(): void {
  for (let width = 16, mask = 0xffff; width > 0; width >>= 1, mask ^= mask << width) {
    for (let row = 0; row < LANES; row = (row + width + 1) & ~width) {
      const moved = ((square[row]! >>> width) ^ square[row + width]!) & mask;
      square[row]! ^= moved << width;
      square[row + width]! ^= moved;
    }
  }
}

/** Turns `count` states, from `states[at]`, into planes: `planes[2 * bit + side]` is the mask of those with that bit on. */
export function loadPlanes(
  planes: Int32Array,
  side: number,
  states: Int32Array,
  at: number,
  count: number,
  words: number,
): void {
  for (let word = 0; word < words; word++) {
    for (let lane = 0; lane < count; lane++) square[lane] = states[at + lane * words + word]!;
    transpose();
    for (let bit = 0; bit < 32; bit++) planes[word * 64 + bit * 2 + side] = square[bit]!;
  }
}

export function allLanes(count: number): number {
  return count === LANES ? -1 : (1 << count) - 1;
}
