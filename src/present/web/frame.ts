// Where things are in a sequence diagram.

/** The width of a character in the drawing. */
export const CHARACTER = 6.4;

export interface Frame {
  laneWidth: number;
  rowHeight: number;
  /** From the top of a row to where its step happens. Labels are above that, and the outcome is below. */
  drop: number;
  /** The scenes that are drawn. */
  first: number;
  last: number;
  current: number;
}

export const px = (length: number): string => `${length}px`;
export const xOf = ({ laneWidth }: Frame, lane: number): number => (lane + 0.5) * laneWidth;
export const yOf = ({ rowHeight, drop }: Frame, scene: number): number => scene * rowHeight + drop;

/** For a `marker` that turns with its line, and has this size however thick that is. */
export const markerOf = (size: number) =>
  ({ markerWidth: size, markerHeight: size, markerUnits: 'userSpaceOnUse', orient: 'auto' }) as const;
