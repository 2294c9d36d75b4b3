// A real replica set on loopback, in a folder of the caller's.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MongoClient } from 'mongodb';

const MONGOD = process.env.MONGOD ?? 'mongod';
const LOOPBACK = '127.0.0.1';
const PATIENCE_MILLISECONDS = 90_000;

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** The first truthy answer. A member that is starting or changing state fails commands, so errors only mean "not yet". */
export async function eventually(what, ask) {
  let failure;
  for (const end = Date.now() + PATIENCE_MILLISECONDS; Date.now() < end; await sleep(150)) {
    const answer = await ask().catch((error) => void (failure = error));
    if (answer) return answer;
  }
  throw new Error(`Gave up waiting for ${what}.`, { cause: failure });
}

class Member {
  #process;

  constructor(folder, index, port) {
    this.host = `${LOOPBACK}:${port}`;
    this.log = join(folder, `member${index}.log`);
    const data = join(folder, `data${index}`);
    mkdirSync(data);
    this.args = [
      ...['--replSet', 'rs0', '--bind_ip', LOOPBACK, '--port', String(port), '--nounixsocket', '--dbpath', data],
      ...['--logpath', this.log, '--logappend', '--oplogSize', '50', '--wiredTigerCacheSizeGB', '0.25'],
    ];
    this.client = new MongoClient(`mongodb://${this.host}`, { directConnection: true, serverSelectionTimeoutMS: 500 });
  }

  async start() {
    this.#process = spawn(MONGOD, this.args, { stdio: 'ignore' });
    await eventually(`${this.host} to start`, () => this.client.connect().then(() => this.run({ ping: 1 })));
  }

  run(command) {
    return this.client.db('admin').command(command);
  }

  signal(name) {
    return this.#process?.kill(name);
  }

  async kill() {
    if (this.signal('SIGKILL')) await once(this.#process, 'exit');
  }
}

export async function newMembers(folder, count) {
  if (spawnSync(MONGOD, ['--version']).status !== 0)
    throw new Error(`Could not run ${MONGOD}. Put mongod on the PATH, set MONGOD, or see scripts/install-mongod.sh.`);
  return (await freePorts(count)).map((port, index) => new Member(folder, index, port));
}

export function stop(members) {
  return Promise.all(members.map((member) => member.kill().then(() => member.client.close())));
}
