/** Thresholds that change how fast a search is, and never what it finds. Tests lower them, to use every part on small models. */
export const TUNING = {
  /** Another thread is started for each this many states stored, since one takes 30 ms to start. Zero starts them all. */
  statesPerThread: 60_000,
  /**
   * Workers get clones of the spec while its functions take this share of the main thread's time. One is started for each this
   * many milliseconds that they have taken, since it slows the others down until V8 has compiled it. Zero starts them all.
   */
  replicas: { share: 0.3, millisecondsPerReplica: 1500 },
  /** Less work than this many states is done on the main thread alone. */
  smallestShared: 2048,
  /** Once this many states are stored, a search keeps its steps for liveness. Earlier levels are expanded again. */
  keepStepsAfter: 20_000,
  /** If the kept steps outgrow this, every level is expanded again. */
  keptBytes: 2 ** 30,
  /** States of `leastWords` are compressed once they take `afterBytes` in all. Those below `wideWords` gain less, and wait 32 times as long. */
  compression: { leastWords: 7, wideWords: 16, afterBytes: 2 ** 22 },
  /** How many values a record, Map or array may have had before it is split by key. */
  openAfter: 256,
  /** After this many runs, a tree is learned afresh with `some`, `every` and `filter` taken item by item, if it has any. */
  quantifyAfter: 128,
  /** A swap of ids is compiled once this many have been made with no change to the layout. */
  compileSwapsAfter: 20_000,
  /**
   * A batch of fewer than `leastRows` is only walked. A circuit is wired from `samples` batches, which are `firstStride`
   * batches apart. The stride doubles with each wiring, up to `lastStride`.
   */
  circuits: { leastRows: 16, samples: 16, firstStride: 256, lastStride: 4096 },
  /** Diagrams are tried once more than this many states are stored. */
  tryDiagramsAfter: 200_000,
  /** Before a search by diagrams alone, a declared symmetry is tested by an explicit search of this many states. */
  auditSymmetryUntil: 10_000,
};

export type Tuning = typeof TUNING;
