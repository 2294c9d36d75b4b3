import { guardFrozenValues } from './freeze.js';

type Callee = NonNullable<Parameters<typeof Error.captureStackTrace>[1]>;

let isLoading = true;

/** Whether the code that called `callee` is outside strict mode. V8 shows the function of a stack frame only then. */
function isCallerSloppy(callee: Callee): boolean {
  const { prepareStackTrace } = Error;
  const site: { stack?: boolean } = {};
  Error.prepareStackTrace = (_, frames) => frames[0]?.getFunction() !== undefined;
  Error.captureStackTrace(site, callee);
  const isSloppy = site.stack === true;
  Error.prepareStackTrace = prepareStackTrace;
  return isSloppy;
}

export function guardAgainstCallerOf(callee: Callee): void {
  if (isCallerSloppy(callee)) guardFrozenValues();
}

/** A set that is made before its spec is declared freezes its members at once. Searches make too many sets to ask. */
export function guardWhileLoading(callee: Callee): void {
  if (isLoading) guardAgainstCallerOf(callee);
}

export function endLoading(): void {
  isLoading = false;
}
