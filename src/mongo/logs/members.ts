// Whose lines are whose, and in what order each member wrote them.
import { basename } from 'node:path';
import { groupBy } from '../../values/group-by.js';
import { isVoter, machineOf } from '../config/config.js';
import type { Configs } from './configs.js';
import { isNamed, isStartOrStop, type LogEvent, type Segment, selfIn } from './facts.js';
import { JITTER_MILLISECONDS } from './source.js';
import { spanOf, termsFall } from './spans.js';

const single = <T>(items: readonly T[]): T | undefined => (new Set(items).size === 1 ? items[0] : undefined);
const overlap = (a: Segment, b: Segment): boolean => a.firstTime < b.lastTime && b.firstTime < a.lastTime;
const shortName = (host: string): string =>
  machineOf(host)
    .toLowerCase()
    .replace(/^([a-z][^.]*)\..*/, '$1');
const portOf = (host: string): string => host.slice(machineOf(host).length);

function statedHost({ events }: Segment, configs: Configs): string | undefined {
  const asksOthers = events.some(({ kind }) => kind === 'request' || kind === 'count');
  let own: string | undefined;
  for (const event of events) {
    const self = selfIn(event);
    if (self) return self;
    if (own || (event.kind !== 'request' && event.kind !== 'own index')) continue;
    const { config, from } = configs.find(event.kind === 'request' ? event.request.config : undefined);
    // One that asks nobody for a vote is alone in its config, so if this one has other voters, it is not that config.
    const fits = asksOthers || config.members.filter(isVoter).length === 1;
    if (from !== 'guess' && fits) own = config.members[(event.kind === 'request' ? event.request : event).index]?.host;
  }
  return own;
}

/** The hosts that it cannot be: those that it speaks of or answers, and those whose own logs cover the same time. */
function othersOf(segment: Segment, named: readonly Segment[], configs: Configs): Set<string | undefined> {
  const spokenOf = segment.events.map((event) => {
    if (event.kind === 'answer') return configs.find(event.request.config).config.members[event.request.index]?.host;
    return 'peer' in event ? event.peer : undefined;
  });
  return new Set([...spokenOf, ...named.filter((other) => overlap(other, segment)).map(({ host }) => host)]);
}

const textOf = ({ segment: _, line: __, ...event }: LogEvent): string => JSON.stringify(event);

/** The lines that no other member could write in the same millisecond. An excerpt shares them with the whole log. */
const marksOf = ({ events }: Segment): string[] =>
  events.filter(({ kind }) => kind === 'won' || kind === 'own index').map(textOf);

/** The one host that is left, unless the segment shows that the set then had other members than the configs have. */
function hostLeft({ events }: Segment, possible: readonly string[], configs: Configs): string | undefined {
  const host = single(possible);
  const disagrees = (event: LogEvent): boolean =>
    event.kind === 'own index'
      ? !configs.all.some(({ members }) => members[event.index]?.host === host)
      : 'peer' in event && !configs.hosts.includes(event.peer);
  return host && !events.some(disagrees) ? host : undefined;
}

/** For a log that starts midway and never names its member. The surest clue comes first. */
function deducedHost(segment: Segment, named: readonly Segment[], configs: Configs): string | undefined {
  const others = othersOf(segment, named, configs);
  const possible = configs.hosts.filter((host) => !others.has(host));
  const [first] = segment.events;
  const address = (first && 'address' in first && first.address) || '';
  const words = segment.source
    .replace(segment.file, basename(segment.file))
    .toLowerCase()
    .split(/[^a-z\d-]+/);
  const stemOf = ({ source }: Segment): string => source.replace(/\.log\b[^/\\ ]*/, '');
  const sameAs = (test: (other: Segment) => boolean): string[] =>
    named.filter((other) => test(other) && !others.has(other.host)).map(({ host }) => host);
  return (
    single(sameAs(({ source }) => source === segment.source)) ??
    single(possible.filter((host) => shortName(host) === shortName(address) && portOf(host) === portOf(address))) ??
    hostLeft(segment, possible, configs) ??
    single(sameAs((other) => stemOf(other) === stemOf(segment))) ??
    single(possible.filter((host) => words.includes(shortName(host))))
  );
}

/** Copies of a log may overlap, such as a file and its gzipped twin. */
function withoutCopies(segments: Segment[]): Segment[] {
  const seenIn = new Map<string, string>();
  function isNew(event: LogEvent): boolean {
    const [key, { source }] = [textOf(event), event.segment];
    return (seenIn.get(key) ?? seenIn.set(key, source).get(key)) === source;
  }
  if (new Set(segments.map(({ source }) => source)).size === 1) return segments;
  for (const segment of segments) segment.events = segment.events.filter(isNew);
  return segments.filter(({ events }) => events.length > 0);
}

/** A clock can be set back, so a file's own order counts, unless it is of rotated files that were joined in another. */
function inOrderOfWriting(segments: Segment[]): Segment[] {
  const byTime = segments.toSorted((a, b) => a.firstTime - b.firstTime);
  const isApart = byTime.slice(1).every(({ firstTime }, at) => byTime[at]!.lastTime <= firstTime + JITTER_MILLISECONDS);
  return isApart && termsFall(segments) && !termsFall(byTime) ? byTime : segments;
}

/** Files go by their times, or by their terms if a clock was set back between them. Of two copies, the longer comes first. */
function inOrder(segments: Segment[]): Segment[] {
  const files = [...groupBy(segments, ({ source }) => source).values()].map(inOrderOfWriting);
  files.sort((a, b) => a[0]!.firstTime - b[0]!.firstTime || b.at(-1)!.lastTime - a.at(-1)!.lastTime);
  const byTime = files.flat();
  if (!termsFall(byTime)) return byTime;
  const firstTerms = new Map(
    files.map((file) => [file, file.reduce((least, each) => Math.min(least, spanOf(each)[0]), Infinity)]),
  );
  const byTerm = files.toSorted((a, b) => firstTerms.get(a)! - firstTerms.get(b)! || 0).flat();
  return termsFall(byTerm) ? byTime : byTerm;
}

const saysNothingOfWriter = (event: LogEvent): boolean =>
  isStartOrStop(event) || ['term', 'state'].includes(event.kind);

/** Each member's segments, in order. One whose member cannot be told keeps the name of its file. */
export function byMember(segments: readonly Segment[], configs: Configs): Map<string, Segment[]> {
  const telling = segments.filter(({ events }) => events.length > 0);
  for (const segment of telling) segment.host = statedHost(segment, configs) ?? segment.host;
  const writers = new Map(telling.filter(isNamed).flatMap((each) => marksOf(each).map((mark) => [mark, each.host])));
  for (const segment of telling)
    if (!isNamed(segment))
      segment.host = single(marksOf(segment).flatMap((mark) => writers.get(mark) ?? [])) ?? segment.host;
  // A member that keeps failing to start leaves many segments that say nothing else.
  for (const own of groupBy(telling, ({ source }) => source).values()) {
    const host = single(own.filter(isNamed).map((segment) => segment.host));
    for (const segment of own)
      if (host && !isNamed(segment) && segment.events.every(saysNothingOfWriter)) segment.host = host;
  }
  const named = telling.filter(isNamed);
  for (const segment of telling.filter((each) => !isNamed(each))) {
    segment.host = deducedHost(segment, named, configs) ?? segment.host;
    if (isNamed(segment)) named.push(segment);
  }
  const members = [...groupBy(telling, ({ host }) => host)].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(members.map(([host, own]) => [host, withoutCopies(inOrder(own))]));
}
