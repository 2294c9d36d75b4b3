/** Whether the code that called `callee` is outside strict mode. V8 shows the function of a stack frame only then. */
export function isCallerSloppy(callee: (...args: never[]) => unknown): boolean {
  const { prepareStackTrace } = Error;
  const site: { stack?: boolean } = {};
  Error.prepareStackTrace = (_, frames) => frames[0]?.getFunction() !== undefined;
  Error.captureStackTrace(site, callee);
  const isSloppy = site.stack === true;
  Error.prepareStackTrace = prepareStackTrace;
  return isSloppy;
}
