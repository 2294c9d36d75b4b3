// The format of 4.4 and later. A message is known by its id, which stays the same from one version to the next.
import { counted } from '../../present/terminal/style.js';
import { type Document, isDocument, numberOf } from '../config/config.js';
import type { Fact, Reason } from './facts.js';
import { causeIn, LOSSES, REMARKS } from './remarks.js';
import { answerIn, configFact, required, sentRequest } from './shell-text.js';

interface Entry {
  ctx: string;
  msg: string;
  attr: Document;
  truncated?: Document;
}

const number = (value: unknown): number => required(numberOf(value));
const text = (value: unknown): string => required(typeof value === 'string' ? value : undefined);
const reason = (why: Reason) => (): Fact => ({ kind: 'reason', reason: why });
const optional = (value: unknown): number | undefined => (value === undefined ? undefined : number(value));
const lost = (): Fact => ({ kind: 'lost' });
const lostDryRun = (why?: string) => (): Fact => ({ kind: 'lost', dryRun: true, why });
const declinesFor =
  (occasion: string) =>
  ({ attr }: Entry): Fact =>
    REMARKS.declinesFor(occasion, text(attr.reason));

/** The server logs an error as text or as a document. */
function errorIn(value: unknown): string {
  return String((isDocument(value) ? (value.errmsg ?? value.codeName) : value) ?? '');
}

function death({ msg, attr = {} }: Entry): Fact {
  const detail = errorIn(attr.error ?? attr.message ?? attr.expr ?? attr.reason ?? attr.msgid);
  return REMARKS.dies(msg === 'Writing fatal message' ? detail : [msg, detail].filter(Boolean).join(': '));
}

function reverted({ attr }: Entry): Fact {
  return REMARKS.reverted(['insert', 'update', 'delete'].map((sort) => counted(number(attr[sort]), sort)).join(', '));
}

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
  [
    21216,
    ({ attr }) => ({
      kind: 'peer',
      peer: text(attr.hostAndPort),
      state: 'DOWN',
      cause: causeIn(errorIn(attr.heartbeatMessage)),
    }),
  ],
  [
    4615652,
    ({ attr }) => ({
      kind: 'reason',
      reason: 'election timeout',
      timeoutMillis: optional(attr?.electionTimeoutPeriodMillis),
    }),
  ],
  [4615660, reason('priority takeover')],
  [4615661, reason('step-up request')],
  [4615662, reason('catch-up takeover')],
  [4615655, ({ attr }) => REMARKS.declines(text(attr.reason))],
  [4615656, declinesFor('priority takeover')],
  [4615657, declinesFor('step-up request')],
  [4615658, declinesFor('catch-up takeover')],
  [4615653, declinesFor('prompt election')],
  [21436, () => REMARKS.noData],
  [21819, ({ attr }) => REMARKS.frozen(number(attr.freezeSecs))],
  [21438, ({ attr }) => ({ kind: 'dry run', term: number(attr.currentTerm) })],
  [21444, ({ attr }) => ({ kind: 'stand', term: number(attr.newTerm), skipsDryRun: false })],
  [21437, ({ attr }) => ({ kind: 'stand', term: number(attr.newTerm), skipsDryRun: true })],
  [21752, ({ attr }) => (attr.context === 'vote request' ? sentRequest(text(attr.request)) : undefined)],
  [6015300, ({ attr }) => ({ kind: 'own index', index: number((attr.lastVote as Document).candidateIndex) })],
  [23980, ({ attr }) => answerIn(text(attr.request), text(attr.response), text(attr.replicaSetStatus ?? ''))],
  [51799, count],
  [21450, ({ attr }) => ({ kind: 'won', term: number(attr.term) })],
  [21434, lost],
  [21439, lostDryRun(LOSSES.superseded)],
  [21440, lostDryRun()],
  [21441, lostDryRun(LOSSES.superseded)],
  [21442, lostDryRun(LOSSES.primary)],
  [214400, lostDryRun(LOSSES.cancelled)],
  [21448, lost],
  [21827, ({ attr }) => ({ kind: 'term', term: number(attr.newTerm) })],
  [21402, () => REMARKS.newerTerm],
  [21809, () => REMARKS.noMajority],
  [21579, () => REMARKS.command],
  [4784900, () => REMARKS.shutdown],
  [21347, ({ attr }) => REMARKS.handoff(text(attr.target))],
  [21331, ({ attr }) => ({ kind: 'writable', inTerm: optional(attr?.term) })],
  [23974, ({ attr }) => REMARKS.heartbeat(text(attr.target), errorIn(attr.error))],
  [21313, () => REMARKS.noConfig],
  [21405, () => REMARKS.notInConfig],
  [21126, () => REMARKS.tooStale],
  [21416, () => REMARKS.syncFailed],
  [6984700, reverted],
  [21609, ({ attr }) => REMARKS.rollbackFile(text(attr.namespace), text(attr.file))],
  [21124, ({ attr }) => REMARKS.rollbackFailed(errorIn(attr.error))],
  [20557, death],
]);

/** Most lines are of no interest, and are never parsed. It throws if one that is cannot be read. */
export function jsonFact(id: number, isFatal: boolean, line: string, start: number): Fact | undefined {
  return (isFatal ? death : READERS.get(id))?.(JSON.parse(line.slice(start, line.lastIndexOf('}') + 1)));
}
