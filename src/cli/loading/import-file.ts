import Module, { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import * as library from '../../index.js';

/**
 * Imports a TypeScript or JavaScript file, in an ESM or a CommonJS project. In it, `hustings` is the copy that is
 * running: a spec needs no install beside it, and two copies would not know each other's classes.
 */
export async function importFile(file: string): Promise<unknown> {
  const [esm, commonJs] = await Promise.all([import('tsx/esm/api'), import('tsx/cjs/api')]);
  commonJs.register();
  esm.register();
  register('./resolve-hook.js', import.meta.url);
  // Node 20 has no public hook for `require`.
  const loader = Module as unknown as { _load(request: string, ...rest: unknown[]): unknown };
  const load = loader._load;
  loader._load = (request, ...rest) => (request === 'hustings' ? library : load.call(loader, request, ...rest));
  return import(pathToFileURL(file).href);
}
