import { quote } from '../../values/text/escape.js';
import { refuse } from '../arguments.js';
import { FLAG, FUNCTION, OBJECT, type Rule, validateOptions, WHOLE } from '../options.js';
import type { ClusterOptions, Faults, NetworkOptions } from './options.js';
import type { Protocol } from './state.js';

const isTime = (value: unknown): value is number => Number.isFinite(value) && (value as number) >= 0;
const BUDGET: Rule = ['a whole number, or Infinity', WHOLE[1]];
const LENGTH: Rule = [
  'a time, or its least and then its most',
  (value) =>
    isTime(value) || (Array.isArray(value) && value.length === 2 && value.every(isTime) && value[0]! <= value[1]!),
];

const CLUSTER: Record<keyof ClusterOptions<Protocol>, Rule> = {
  nodes: [
    "an array of ids, such as ids('n', 3)",
    (value) => Array.isArray(value) && value.every((id) => typeof id === 'string'),
  ],
  durable: FUNCTION,
  volatile: FUNCTION,
  history: OBJECT,
  network: OBJECT,
  faults: OBJECT,
  timers: OBJECT,
  tick: ['a time, or 0 for no clock', isTime],
  isBusy: FUNCTION,
  mayCrash: FUNCTION,
  mayRestart: FUNCTION,
  onCrash: FUNCTION,
  onRestart: FUNCTION,
  onTick: FUNCTION,
};
const NETWORK: Record<keyof NetworkOptions, Rule> = {
  loss: FLAG,
  duplicates: BUDGET,
  order: ["'any' or 'fifo'", (value) => value === 'any' || value === 'fifo'],
  countCopies: FLAG,
  calls: FLAG,
};
const FAULTS: Record<keyof Faults, Rule> = {
  crashes: BUDGET,
  restarts: BUDGET,
  partitions: BUDGET,
  cuts: BUDGET,
  heals: BUDGET,
};

/** Refuses bad options. If `crashs: 1` were ignored, the spec would hold without a single crash being tried. */
export function validateCluster(options: ClusterOptions<Protocol>): void {
  validateOptions('cluster()', CLUSTER, options);
  for (const name of ['nodes', 'durable', 'volatile', 'history'] as const)
    if (!options[name]) refuse(`cluster() needs the option ${quote(name)}: ${CLUSTER[name][0]}.`);
  validateOptions('The network', NETWORK, options.network ?? {});
  validateOptions('"faults"', FAULTS, options.faults ?? {});
  for (const [name, timer] of Object.entries(options.timers ?? {}))
    validateOptions(`Timer ${quote(name)}`, { after: LENGTH, durable: FLAG, firesWhenDown: FLAG }, timer);
}
