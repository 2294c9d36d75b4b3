// Builds Rumur's and SPIN's verifiers for a model, with the fastest flags that we have found.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const source = (name) => fileURLToPath(new URL(`peers/${name}`, import.meta.url));
const shell = (command, cwd) => execFileSync('sh', ['-c', command], { cwd, stdio: ['ignore', 'ignore', 'inherit'] });

export function buildRumur({ model, nodes, terms = 1, symmetry, states }, folder) {
  const murphi = readFileSync(source(`${model}.m`), 'utf8');
  writeFileSync(
    join(folder, 'model.m'),
    murphi.replace(/^ {2}N: \d+/m, `  N: ${nodes}`).replace(/^ {2}T: \d+/m, `  T: ${terms}`),
  );
  shell(
    `rumur -q --threads ${availableParallelism()} --deadlock-detection off --symmetry-reduction ${symmetry ?? 'off'} ` +
      '--scalarset-schedules off --counterexample-trace off --set-capacity 400000000 -o model.c model.m',
    folder,
  );
  // Built by gcc, the same verifier is several times slower.
  const wideAtomics = process.arch === 'x64' ? '-mcx16' : '';
  shell(
    `clang -std=c11 -O3 -march=native ${wideAtomics} -mllvm -inline-threshold=5000 -o rumur model.c -lpthread -latomic`,
    folder,
  );
  return {
    command: [join(folder, 'rumur')],
    // Heuristic symmetry may count an orbit more than once.
    read: (output) => ({
      states: Math.min(
        symmetry === 'heuristic' ? states : Infinity,
        Number([...output.matchAll(/(\d+) states,/g)].at(-1)[1]),
      ),
    }),
  };
}

/** Depth-first on one core, which beat every breadth-first and two-core mode tried. It has no symmetry reduction. */
export function buildSpin({ model, nodes, terms, states }, folder) {
  const args = [source('promela.mjs'), model, nodes, ...(terms ? [terms] : [])].map(String);
  writeFileSync(join(folder, 'model.pml'), execFileSync(process.execPath, args));
  shell('spin -a model.pml', folder);
  shell('gcc -O2 -march=native -w -DSAFETY -DNOREDUCE -DNOBOUNDCHECK -DNOFAIR -DMEMLIM=16000 -o pan pan.c', folder);
  return {
    command: [join(folder, 'pan'), '-E', '-n', `-w${Math.ceil(Math.log2(states)) + 1}`, '-m100000'],
    read: (output) => ({ states: Number(/(\d+) states, stored/.exec(output)[1]) }),
  };
}
