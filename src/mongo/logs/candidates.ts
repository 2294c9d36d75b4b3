import type { Configs } from './configs.js';
import { type EventOf, groupBy, hostOf, isNamed, only, type Segment } from './facts.js';

/** A request names its candidate only by a position in a config, which the logs may not show. */
export class Candidates {
  readonly #byPosition: Map<string, string>;
  /** By voter and term. */
  readonly #yeses: Map<string, EventOf<'count'>[]>;

  constructor(
    segments: readonly Segment[],
    private readonly configs: Configs,
  ) {
    const events = segments.flatMap((segment) => segment.events);
    this.#byPosition = new Map(
      only(events, 'request').map((sent) => [`${sent.request.config.version} ${sent.request.index}`, hostOf(sent)]),
    );
    const yeses = only(events, 'count').filter(({ vote, dryRun }) => vote === 'yes' && !dryRun);
    this.#yeses = groupBy(yeses, ({ peer, term }) => `${peer} ${term}`);
  }

  of(answer: EventOf<'answer'>): string {
    const { config: stamp, index, term, dryRun } = answer.request;
    const { config, from } = this.configs.find(stamp);
    const [count] = (answer.granted && !dryRun && this.#yeses.get(`${hostOf(answer)} ${term}`)) || [];
    const sender = from === 'log' ? undefined : this.#byPosition.get(`${stamp.version} ${index}`);
    if (count && (!isNamed(count.segment) || (from === 'guess' && !sender))) return hostOf(count);
    return sender ?? config.members[index]?.host ?? `members[${index}]`;
  }
}
