// The configs that the logs show, and the one that was given.
import { equal } from 'hustings';
import { groupBy } from '../../values/group-by.js';
import { type Config, hostsOf, inModel, toConfig } from '../config/config.js';
import { type EventOf, type LogEvent, only, type Stamp } from './facts.js';

/** A forced reconfig adds a random number, of at least this, to the version. */
const FORCED_JUMP = 10_000;

export interface Known {
  config: Config;
  /** A guess is good for naming members, but nothing may be called wrong by it. */
  from: 'log' | 'option' | 'guess';
}

export const stampOf = ({ version = 0, term }: Config): Stamp => ({ version, term });
const rolesOf = ({ members }: Config): unknown => members.map((member) => [member.host, inModel(member)]);

export class Configs {
  /** By version, the lowest first. */
  readonly #logged: Map<number, EventOf<'config'>[]>;
  readonly #unlogged: Set<number>;
  /** The versions that reconfig commands asked for. A forced one never gets its own. */
  readonly #commanded: Set<number>;
  readonly #found = new Map<string, Known>();
  readonly all: Config[];
  readonly hosts: string[];

  constructor(
    events: readonly LogEvent[],
    private readonly given: Config | undefined,
  ) {
    const logged = only(events, 'config').sort((a, b) => a.config.version! - b.config.version!);
    this.#logged = groupBy(logged, ({ config }) => config.version!);
    const asked = events.flatMap((event) => ('request' in event ? event.request.config.version : []));
    this.#unlogged = new Set(asked.filter((version) => !this.#logged.has(version)));
    this.#commanded = new Set(only(events, 'reconfig').map(({ version }) => version));
    this.all = [...logged.map(({ config }) => config), ...(given ? [given] : [])];
    this.hosts = [...new Set(this.all.flatMap(hostsOf))];
  }

  /** The config with this version. With none, the config that was in force throughout, if there seems to be one. */
  find(stamp: Stamp | undefined): Known {
    const key = `${stamp?.version} ${stamp?.term}`;
    if (!this.#found.has(key)) this.#found.set(key, this.#search(stamp));
    return this.#found.get(key)!;
  }

  #search(stamp: Stamp | undefined): Known {
    const { given, all } = this;
    const same = (stamp && this.#logged.get(stamp.version)) || [];
    const logged = same.find(({ config }) => config.term === stamp!.term) ?? same[0];
    if (logged) return { config: logged.config, from: 'log' };
    const config = given ?? all[0] ?? toConfig({ members: [] });
    const isGiven = (version: number): boolean =>
      !!given && (given.version === undefined ? this.#unlogged.size === 1 : given.version === version);
    const isSure = stamp
      ? isGiven(stamp.version)
      : all.length > 0 &&
        [...this.#unlogged].every(isGiven) &&
        all.every((each) => equal(rolesOf(each), rolesOf(config)));
    return { config, from: isSure ? 'option' : 'guess' };
  }

  /** For each forced reconfig, the line of the member that was given the command, or else the first that shows it. */
  forced(): EventOf<'config'>[] {
    const versions = [...this.#logged.values()];
    return versions.flatMap((events, at) => {
      const termless = events.filter(({ config }) => config.term < 0);
      const first = termless.find(({ byCommand }) => byCommand) ?? termless[0];
      const before = versions[at - 1]?.at(-1)?.config;
      const { version } = stampOf(events[0]!.config);
      if (!before) return first?.byCommand && version > FORCED_JUMP && !this.#commanded.has(version) ? first : [];
      const hasJumped = version - before.version! >= FORCED_JUMP;
      return hasJumped || (first && before.term >= 0) ? (first ?? events[0]!) : [];
    });
  }
}
