/** A loop's own instructions fill the processor's window, and so limit how many loads it has under way. */
const AT_ONCE = 8;

/**
 * Brings `arrays[places[2 * i]][places[2 * i + 1]]` into the cache, for each `i` below `count`, with the waits for memory
 * overlapped. Keep the result, or the loads may be dropped.
 */
export function touch(arrays: readonly Int32Array[], places: Int32Array, count: number): number {
  let all = 0;
  let at = 0;
  for (const last = 2 * (count - AT_ONCE); at <= last; at += 2 * AT_ONCE) {
    all |=
      arrays[places[at]!]![places[(at + 1) | 0]!]! |
      arrays[places[(at + 2) | 0]!]![places[(at + 3) | 0]!]! |
      arrays[places[(at + 4) | 0]!]![places[(at + 5) | 0]!]! |
      arrays[places[(at + 6) | 0]!]![places[(at + 7) | 0]!]! |
      arrays[places[(at + 8) | 0]!]![places[(at + 9) | 0]!]! |
      arrays[places[(at + 10) | 0]!]![places[(at + 11) | 0]!]! |
      arrays[places[(at + 12) | 0]!]![places[(at + 13) | 0]!]! |
      arrays[places[(at + 14) | 0]!]![places[(at + 15) | 0]!]!;
  }
  for (; at < 2 * count; at += 2) all |= arrays[places[at]!]![places[at + 1]!]!;
  return all;
}
