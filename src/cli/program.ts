import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { type CheckOptions, OPTION_RULES } from '../check/options.js';
import { printable } from '../text/escape.js';
import { type CheckFlags, checkCommand } from './commands/check.js';
import { initCommand } from './commands/init.js';
import { listCommand } from './commands/list.js';
import { PACKAGE_JSON } from './package-files.js';
import { toNumber } from './params.js';

const EXAMPLES = `
Examples:
  hustings init                            write a small spec to start from
  hustings check spec.ts                   check it
  hustings check raft -p nodes=5 -p maxTerm=1
  hustings check raft -p bug=forget-vote   see a counterexample
  hustings check raft --json --max-time 60

Exit codes:
  0 holds   3 violated   4 incomplete   2 the spec or an option is wrong`;

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function numberFor(option: keyof CheckOptions): (text: string) => number {
  const [wanted, accepts] = OPTION_RULES[option];
  return (text) => {
    if (!accepts(toNumber(text))) throw new InvalidArgumentError(`It must be ${wanted}.`);
    return toNumber(text);
  };
}

export function program(): Command {
  const { description, version } = JSON.parse(readFileSync(PACKAGE_JSON, 'utf8'));
  const hustings = new Command('hustings')
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Run with --help for the options.')
    .configureOutput({ outputError: (text, write) => write(text.split('\n').map(printable).join('\n')) })
    .addHelpText('afterAll', EXAMPLES);

  hustings
    .command('check')
    .description('explore every interleaving of a spec')
    .argument('<spec>', 'a bundled name, or a .ts, .mts or .js file')
    .option('-p, --param <key=value>', 'set a parameter (repeatable)', collect)
    .option('--property <name>', 'check only this property (repeatable)', collect)
    .option('--no-symmetry', 'ignore m.symmetric()')
    .option('--workers <n>', 'the most threads to use (default: all cores)', numberFor('workers'))
    .option('--max-states <n>', 'stop after this many states', numberFor('maxStates'))
    .option('--max-time <seconds>', 'stop after this long', numberFor('maxTime'))
    .option('--max-memory <MiB>', 'stop at this size (default: 80% of what is free)', numberFor('maxMemory'))
    .option('--plain', "run the spec's code on every state, for breakpoints and console.log")
    .option('--json', 'print the result as one JSON object')
    .action(async (target: string, flags: CheckFlags) => {
      process.exitCode = await checkCommand(target, flags);
    });

  hustings.command('list').description('show the bundled specs and their parameters').action(listCommand);

  hustings
    .command('init')
    .description('write a small commented spec')
    .argument('[file]', 'where to write it', 'spec.ts')
    .action(initCommand);

  return hustings;
}
