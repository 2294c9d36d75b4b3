// `hustings mongo logs` on 1 GB of logs: a real failover, with the lines of a busy server between its own.
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { folder, here, hustings } from './measure.js';

const WINNERS = 'localhost:28100,localhost:28102';
const realLog = (member) => here(`../test/fixtures/mongo/logs/kill-primary/member${member}.log.gz`);

/** Connections and slow queries, which are most of a production log. Some have text that is not ASCII. */
function chatter(t, number) {
  const line = (c, id, msg, attr) => `${JSON.stringify({ t, s: 'I', c, id, ctx: `conn${number}`, msg, attr })}\n`;
  const peer = { remote: `10.0.0.7:${30_000 + number}`, connectionId: number, connectionCount: 212 };
  const command = { find: 'orders', filter: { city: number % 50 ? 'Leeds' : 'Łódź', n: number }, $db: 'shop' };
  const query = { type: 'command', ns: 'shop.orders', command, planSummary: 'COLLSCAN', docsExamined: 91_000 };
  const locks = { Global: { acquireCount: { r: 92 } }, Mutex: { acquireCount: { r: 1 } } };
  return (
    line('NETWORK', 22943, 'Connection accepted', peer) +
    line('COMMAND', 51803, 'Slow query', { ...query, locks, protocol: 'op_msg', durationMillis: 141 }) +
    line('NETWORK', 22944, 'Connection ended', peer)
  );
}

function writeLargeLog(file, bytes) {
  const lines = gunzipSync(readFileSync(realLog(2)))
    .toString()
    .trimEnd()
    .split('\n');
  const descriptor = openSync(file, 'w');
  let written = 0;
  for (const [at, line] of lines.entries()) {
    const { t } = JSON.parse(line);
    const block = Buffer.from(Array.from({ length: 200 }, (_, number) => chatter(t, number)).join(''));
    written += writeSync(descriptor, `${line}\n`);
    while (written < (bytes * (at + 1)) / lines.length) written += writeSync(descriptor, block);
  }
  closeSync(descriptor);
  return written;
}

/** Writes the logs, and returns the command that reads them. Its `read` throws if the answer is wrong. */
export function largeLogs() {
  const log = join(folder, 'member2.log');
  const megabytes = writeLargeLog(log, 1e9) / 1e6;
  function read(output) {
    const winners = JSON.parse(output)
      .elections.map(({ winner }) => winner)
      .join();
    if (winners !== WINNERS) throw new Error(`mongo logs found the winners ${winners}, not ${WINNERS}`);
    return { megabytes };
  }
  return { command: [...hustings('mongo logs').command, realLog(0), realLog(1), log], read };
}
