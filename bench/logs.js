// Times `hustings mongo logs` on 1 GB of logs: a real failover, with the lines of a busy server between its own.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, statSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';

const WINNERS = 'localhost:28100,localhost:28102';
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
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
}

/** It throws if the answer is wrong. */
export function benchmarkLogs(bytes = 1e9) {
  const folder = mkdtempSync(join(tmpdir(), 'hustings-logs-'));
  try {
    const [log, times] = [join(folder, 'member2.log'), join(folder, 'time.txt')];
    writeLargeLog(log, bytes);
    const command = [process.execPath, here('../dist/src/cli/main.js'), 'mongo', 'logs', '--json'];
    const args = ['-o', times, '-f', '%e %M', ...command, realLog(0), realLog(1), log];
    const { status, stdout, stderr } = spawnSync('/usr/bin/time', args, { encoding: 'utf8' });
    if (status !== 0) throw new Error(`mongo logs ended with ${status}: ${stderr}`);
    const winners = JSON.parse(stdout)
      .elections.map(({ winner }) => winner)
      .join();
    if (winners !== WINNERS) throw new Error(`mongo logs found the winners ${winners}, not ${WINNERS}`);
    const [seconds, kib] = readFileSync(times, 'utf8').split(' ').map(Number);
    const megabytes = statSync(log).size / 1e6;
    return { seconds, megabytesPerSecond: megabytes / seconds, mib: kib / 1024 };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
