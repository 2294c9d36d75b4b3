// This module runs from dist/src/cli.
export const PACKAGE_JSON = new URL('../../../package.json', import.meta.url);
export const COMPILED_SPECS = new URL('../../specs/', import.meta.url);
export const STARTER_SPEC = new URL('../../../specs/starter/lock.ts', import.meta.url);
export const LIBRARY = new URL('../index.js', import.meta.url);
