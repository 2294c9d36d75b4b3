// The format of 4.4 and later. A message is known by its id, which stays the same from one version to the next.
import { type Document, numberOf } from '../config/config.js';
import type { Fact, Reason } from './facts.js';
import { answerIn, configFact, REMARKS, required, sentRequest } from './shell-text.js';

interface Entry {
  ctx: string;
  attr: Document;
  truncated?: Document;
}

const number = (value: unknown): number => required(numberOf(value));
const text = (value: unknown): string => required(typeof value === 'string' ? value : undefined);
const reason = (why: Reason) => (): Fact => ({ kind: 'reason', reason: why });
const lost = (): Fact => ({ kind: 'lost' });

function config({ attr, ctx, truncated }: Entry): Fact {
  if (truncated) return { kind: 'unreadable' };
  const document = attr.config as Document & { settings?: { replicaSetId?: { $oid?: string } } };
  return configFact(document, document.settings?.replicaSetId?.$oid, ctx);
}

function count({ attr }: Entry): Fact {
  const vote = attr.vote === 'yes' || attr.vote === 'no' ? attr.vote : 'silent';
  const why = text(attr.reason ?? attr.failReason ?? '');
  return {
    kind: 'count',
    term: number(attr.term),
    dryRun: attr.dryRun === true,
    peer: text(attr.from),
    vote,
    reason: why,
  };
}

const READERS = new Map<number, (entry: Entry) => Fact | undefined>([
  [4615611, ({ attr }) => ({ kind: 'start', address: `${attr.host}:${attr.port}` })],
  [20721, ({ attr }) => ({ kind: 'rotation', address: `${attr.host}:${attr.port}` })],
  [20722, (entry) => config({ ...entry, ctx: '' })],
  [21392, config],
  [21393, ({ attr }) => ({ kind: 'self', self: text(attr.hostAndPort) })],
  [21358, ({ attr }) => ({ kind: 'state', from: text(attr.oldState), to: text(attr.newState) })],
  [21215, ({ attr }) => ({ kind: 'peer', peer: text(attr.hostAndPort), state: text(attr.newState) })],
  [21216, ({ attr }) => ({ kind: 'peer', peer: text(attr.hostAndPort), state: 'DOWN' })],
  [4615652, reason('election timeout')],
  [4615660, reason('priority takeover')],
  [4615661, reason('step-up request')],
  [4615662, reason('catch-up takeover')],
  [4615655, ({ attr }) => REMARKS.declines(text(attr.reason))],
  [21438, ({ attr }) => ({ kind: 'dry run', term: number(attr.currentTerm) })],
  [21444, ({ attr }) => ({ kind: 'stand', term: number(attr.newTerm), skipsDryRun: false })],
  [21437, ({ attr }) => ({ kind: 'stand', term: number(attr.newTerm), skipsDryRun: true })],
  [21752, ({ attr }) => (attr.context === 'vote request' ? sentRequest(text(attr.request)) : undefined)],
  [6015300, ({ attr }) => selfVote(attr.lastVote as Document)],
  [23980, ({ attr }) => answerIn(text(attr.request), text(attr.response), text(attr.replicaSetStatus ?? ''))],
  [51799, count],
  [21450, ({ attr }) => ({ kind: 'won', term: number(attr.term) })],
  [21434, lost],
  [21440, lost],
  [21448, lost],
  [21827, ({ attr }) => ({ kind: 'term', term: number(attr.newTerm) })],
  [21402, () => REMARKS.newerTerm],
  [21809, () => REMARKS.noMajority],
  [21579, () => REMARKS.command],
  [4784900, () => REMARKS.shutdown],
  [21347, ({ attr }) => REMARKS.handoff(text(attr.target))],
  [21331, () => ({ kind: 'writable' })],
]);

function selfVote({ candidateIndex }: Document): Fact {
  return { kind: 'own index', index: number(candidateIndex) };
}

/** Most lines are of no interest, and are never parsed. It throws if one that is cannot be read. */
export function jsonFact(id: number, line: string, start: number): Fact | undefined {
  return READERS.get(id)?.(JSON.parse(line.slice(start, line.lastIndexOf('}') + 1)));
}
