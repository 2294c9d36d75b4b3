const ROWS = Array.from({ length: 32 }, (_, row) => row);
const MASKS = { 16: 0xffff, 8: 0xff00ff, 4: 0xf0f0f0f, 2: 0x33333333, 1: 0x55555555 };

const exchanges = Object.entries(MASKS).flatMap(([width, mask]) =>
  ROWS.filter((row) => (row & Number(width)) === 0).map((row) => {
    const [low, high] = [`r${row}`, `r${row + Number(width)}`];
    return `moved = ((${low} >>> ${width}) ^ ${high}) & ${mask}; ${low} ^= moved << ${width}; ${high} ^= moved;`;
  }),
);

/**
 * Transposes a 32 x 32 matrix of bits, in place (Warren, Hacker's Delight, section 7-3). It is written out in full, since
 * loops take several times as long.
 */
export const transpose = new Function(
  'rows',
  `let moved, ${ROWS.toReversed().map((row) => `r${row} = rows[${row}]`)};
  ${exchanges.join('\n')}
  ${ROWS.map((row) => `rows[${row}] = r${row};`).join('\n')}`,
) as (rows: Int32Array) => void;
