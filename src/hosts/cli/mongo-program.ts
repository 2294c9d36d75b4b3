import type { Command } from 'commander';

const MEMBERS_HELP = 'a comma-separated list of indexes, hosts or tag=value';
const TIME_HELP = 'such as 2027-01-01T11:20:00Z; with no zone, UTC';

/** Giving the option twice adds to the list. */
const joined = (list: string, earlier?: string): string => (earlier === undefined ? list : `${earlier},${list}`);

export function addMongoCommands(hustings: Command, reportHelp: string): void {
  const mongo = hustings.command('mongo').description('answer questions about a real MongoDB replica set');
  const answering = (name: string, about: string): Command =>
    mongo
      .command(name)
      .description(about)
      .option('--report <file>', reportHelp)
      .option('--json', 'print the result as one JSON object');

  answering('config', 'who takes over if a member, a machine or a site is lost')
    .argument('<file>', 'the output of rs.conf(), or - for standard input')
    .option('--down <members>', `ask about these being down: ${MEMBERS_HELP}`, joined)
    .option('--split <members>', 'ask about these being cut off from the rest', joined)
    .action(async (file, flags) => (await import('./commands/mongo-config.js')).mongoConfigCommand(file, flags));

  answering('logs', 'tell the story of each election, and check it against mongo-pv1')
    .argument('<files...>', "the members' logs, gzipped or not, in any order, or - for standard input")
    .option('--config <file>', 'the output of rs.conf(), for logs that do not show the config')
    .option('--since <time>', `tell only of elections from this time on, ${TIME_HELP}`)
    .option('--until <time>', 'tell only of elections up to this time')
    .action(async (files, flags) => (await import('./commands/mongo-logs.js')).mongoLogsCommand(files, flags));
}
