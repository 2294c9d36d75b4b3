import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError, Option } from 'commander';
import { ENGINES } from '../../analyses/check/engines.js';
import { OPTION_RULES } from '../../analyses/check/options.js';
import { DEFAULT_MAX_STEPS, DEFAULT_RUNS, FUZZ_RULES } from '../../analyses/fuzz/options.js';
import { type Rule, WHOLE } from '../../spec/options.js';
import { printable } from '../../values/text/escape.js';
import { checkCommand } from './commands/check.js';
import { initCommand } from './commands/init.js';
import { listCommand } from './commands/list.js';
import { addMongoCommands } from './mongo-program.js';
import { PACKAGE_JSON } from './package-files.js';
import { toNumber } from './params.js';

const EXAMPLES = `
Examples:
  hustings init                            write a small spec to start from
  hustings check spec.ts                   check it
  hustings check raft -p nodes=5 -p maxTerm=1
  hustings check raft -p nodes=2..3        check each value in turn
  hustings check raft -p bug=forget-vote   see a counterexample
  hustings check mongo-pv0 -p restarts=1 --report bug.html
  hustings explore bully
  hustings check raft --json --max-time 60
  hustings fuzz raft -p nodes=5..7 --max-time 10
  hustings check raft -p bug=forget-vote --save-trace bug.json
  hustings replay bug.json -p bug=none

Exit codes:
  0 holds, or no violation found   3 violated   4 incomplete   2 the spec or an option is wrong`;

const REPORT_HELP = 'write a report: .html, .md or .itf.json';

const PORT: Rule = ['a whole number from 0 to 65535', (value) => value === ((value as number) & 0xffff)];

const LOCK_TIME: Rule = ['a number from 1 to 3600', (value) => (value as number) >= 1 && (value as number) <= 3600];

/** A misspelt option is shown with its value, which may be a URL with a password. */
const withoutPasswords = (text: string): string => text.replace(/:\/\/.*@/g, '://***@');

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

function numberFor([wanted, accepts]: Rule): (text: string) => number {
  return (text) => {
    if (!accepts(toNumber(text))) throw new InvalidArgumentError(`It must be ${wanted}.`);
    return toNumber(text);
  };
}

const MAX_TIME = new Option('--max-time <seconds>', 'stop after this long').argParser(numberFor(OPTION_RULES.maxTime));
const MAX_MEMORY = new Option('--max-memory <MiB>', 'stop at this size (default: 80% of what is free)').argParser(
  numberFor(OPTION_RULES.maxMemory),
);

export function program(): Command {
  const { description, version } = JSON.parse(readFileSync(PACKAGE_JSON, 'utf8'));
  const hustings = new Command('hustings')
    .description(description)
    .version(version)
    .exitOverride()
    .showHelpAfterError('Run with --help for the options.')
    .configureOutput({
      outputError: (text, write) => write(withoutPasswords(text).split('\n').map(printable).join('\n')),
    })
    .addHelpText('afterAll', EXAMPLES);

  const searching = (name: string, about: string): Command =>
    hustings
      .command(name)
      .description(about)
      .argument('<spec>', 'a bundled name, or a .ts, .mts or .js file')
      .option('-p, --param <key=value>', 'set a parameter (repeatable)', collect)
      .option('--property <name>', 'check only this property (repeatable)', collect)
      .addOption(MAX_TIME)
      .addOption(MAX_MEMORY)
      .option('--save-trace <file>', 'write the counterexample, for replay')
      .option('--report <file>', REPORT_HELP)
      .option('--json', 'print the result as one JSON object');

  searching('check', 'explore every interleaving of a spec')
    .option('--max-states <n>', 'stop after this many states', numberFor(OPTION_RULES.maxStates))
    .option('--max-preemptions <n>', 'for a scenario: leave out schedules with more', numberFor(WHOLE))
    .option('--max-steps <n>', 'for a scenario: cut each schedule after this many', numberFor(FUZZ_RULES.maxSteps))
    .option('--max-depth <n>', 'look no further than this many steps', numberFor(OPTION_RULES.maxDepth))
    .option('--continue', 'go on after a violation, to settle every property')
    .option('--graph <file>', 'write the state graph: .dot or .json')
    .option('--no-symmetry', 'ignore m.symmetric()')
    .addOption(new Option('--engine <name>', 'search states one by one, or as sets (default: auto)').choices(ENGINES))
    .option('--workers <n>', 'the most threads to use (default: all cores)', numberFor(OPTION_RULES.workers))
    .option('--dir <dir>', 'keep the search there: it can be resumed, and outgrow memory')
    .option('--queue <url>', 'with --dir: hand the work to `hustings worker`, through redis://HOST:PORT')
    .option('--stats', 'say where the time and the states went')
    .option('--plain', "run the spec's code on every state, for breakpoints and console.log")
    .action(checkCommand);

  hustings
    .command('worker')
    .description('do the jobs of a check that has --queue')
    .requiredOption('--dir <dir>', "the check's directory, as this machine sees it")
    .requiredOption('--queue <url>', 'redis://HOST:PORT. A password goes in HUSTINGS_QUEUE_PASSWORD')
    .option('--workers <n>', 'how many threads to use (default: all cores)', numberFor(OPTION_RULES.workers))
    .option('--lock-time <seconds>', 'a job goes to another worker after this much silence', numberFor(LOCK_TIME), 15)
    .action(async (flags) => (await import('./commands/worker.js')).workerCommand(flags));

  // These two load libraries that would slow every start.
  searching('fuzz', 'try random runs of a spec that is too large to search')
    .option('--seed <n>', 'repeat an earlier campaign (default: a new seed)', numberFor(FUZZ_RULES.seed))
    .option('--runs <n>', `how many runs (default: ${DEFAULT_RUNS}, or until --max-time)`, numberFor(FUZZ_RULES.runs))
    .option(
      '--max-steps <n>',
      `the most steps in a run (default: ${DEFAULT_MAX_STEPS})`,
      numberFor(FUZZ_RULES.maxSteps),
    )
    .action(async (target, flags) => (await import('./commands/fuzz.js')).fuzzCommand(target, flags));

  hustings
    .command('replay')
    .description('run a saved trace against the spec as it is today')
    .argument('<trace>', 'a file written by --save-trace')
    .argument('[spec]', 'the spec, if it is not where the trace says')
    .option('-p, --param <key=value>', 'change a saved parameter (repeatable)', collect)
    .addOption(MAX_TIME)
    .addOption(MAX_MEMORY)
    .option('--report <file>', REPORT_HELP)
    .option('--json', 'print the result as one JSON object')
    .action(async (file, target, flags) => (await import('./commands/replay.js')).replayCommand(file, target, flags));

  hustings
    .command('explore')
    .description('walk through a spec by hand, in a browser')
    .argument('<spec>', 'a bundled name, or a .ts, .mts or .js file')
    .option('-p, --param <key=value>', 'set a parameter (repeatable)', collect)
    .option('--trace <file>', 'start with a saved trace open')
    .option('--port <n>', 'the port on 127.0.0.1 (default: a free one)', numberFor(PORT))
    .action(async (target, flags) => (await import('./commands/explore.js')).exploreCommand(target, flags));

  addMongoCommands(hustings, REPORT_HELP);

  hustings.command('list').description('show the bundled specs and their parameters').action(listCommand);

  hustings
    .command('init')
    .description('write a small commented spec')
    .argument('[file]', 'where to write it', 'spec.ts')
    .action(initCommand);

  return hustings;
}
