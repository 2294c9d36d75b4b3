// Runs on Node's thread for module hooks.
import type { ResolveHook } from 'node:module';
import { LIBRARY } from '../package-files.js';

export const resolve: ResolveHook = (specifier, context, next) =>
  specifier === 'hustings' ? { url: LIBRARY.href, format: 'module', shortCircuit: true } : next(specifier, context);
