// The tests' oracle: immer for each step, and a Map of strings. It runs on the source, so `hustings` must be that too.
import { pathToFileURL } from 'node:url';
import { naiveCheck } from '../../test/support/oracle.js';

const { default: spec } = await import(pathToFileURL(process.argv[2]));
console.log(JSON.stringify({ states: naiveCheck(spec).states }));
