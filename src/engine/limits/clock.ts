import { performance } from 'node:perf_hooks';

const { nodeTiming } = performance;
const duration = Object.getOwnPropertyDescriptor(nodeTiming, 'duration')!.get!;

/** In milliseconds. It is not `performance.now()`, which a test may fake, and which is watched for a spec's calls. */
export const now = (): number => duration.call(nodeTiming);
