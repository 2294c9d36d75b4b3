import Module, { register } from 'node:module';
import { isAbsolute } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import * as library from '../../index.js';

/**
 * Imports a TypeScript or JavaScript file, in an ESM or a CommonJS project. In it, `hustings` is the copy that is
 * running: a spec needs no install beside it, and two copies would not know each other's classes.
 */
export async function importFile(file: string, onFile?: (file: string) => void): Promise<unknown> {
  const [esm, commonJs] = await Promise.all([import('tsx/esm/api'), import('tsx/cjs/api')]);
  commonJs.register();
  function note(path: string): void {
    if (isAbsolute(path) && !/[\\/]node_modules[\\/]/.test(path)) onFile?.(path);
  }
  note(file);
  esm.register(onFile && { onImport: (url) => url.startsWith('file:') && note(fileURLToPath(url)) });
  register('./resolve-hook.js', import.meta.url);
  // Node 20 has no public hook for `require`.
  const loader = Module as unknown as Record<
    '_load' | '_resolveFilename',
    (request: string, ...rest: unknown[]) => unknown
  >;
  const load = loader._load;
  loader._load = (request, ...rest) => (request === 'hustings' ? library : load.call(loader, request, ...rest));
  // A file that fails to load leaves no trace in `require.cache`.
  const find = loader._resolveFilename;
  loader._resolveFilename = (...args) => {
    const path = find.apply(loader, args) as string;
    note(path);
    return path;
  };
  return import(pathToFileURL(file).href);
}
