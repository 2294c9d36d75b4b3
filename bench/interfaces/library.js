import { check } from 'hustings';
import { CASES } from './cases.js';

const { verdict, states } = await check(...CASES[process.argv[2]]);
if (verdict !== 'holds') throw new Error(`The verdict is ${verdict}`);
console.log(JSON.stringify({ states }));
