// A config as data, with the server's defaults. From MemberConfig and ReplSetConfig.
import { EJSON } from 'bson';
import { type Member as ModelMember, NON_VOTER } from '../../../specs/shared/members.js';
import { isObject } from '../../values/kinds.js';

export type Document = Record<string, unknown>;

export interface Member {
  id: number;
  host: string;
  priority: number;
  votes: number;
  arbiterOnly: boolean;
  hidden: boolean;
  buildIndexes: boolean;
  secondaryDelaySecs: number;
  tags: Record<string, string>;
  /** It does not vote or stand until it has finished its initial sync. */
  newlyAdded?: true;
}

export interface Config {
  name: string | undefined;
  version: number | undefined;
  /** -1 if it has none: before 4.4, or when forced. */
  term: number;
  protocolVersion: number;
  members: Member[];
}

const DEFAULT_PORT = 27017;

export const isDocument = (value: unknown): value is Document => isObject(value) && !Array.isArray(value);

/** A number in any of the ways that shells and drivers write one. Anything else gives NaN. */
export function numberOf(value: unknown): number {
  if (!isDocument(value)) return typeof value === 'number' ? value : Number.NaN;
  // JSON.stringify in mongosh shows the halves of a Long.
  if (typeof value.low === 'number' && typeof value.high === 'number') return value.high * 2 ** 32 + (value.low >>> 0);
  try {
    return Number(String(value._bsontype ? value : EJSON.deserialize(value)));
  } catch {
    return Number.NaN;
  }
}

/** From 5.0 on, the server takes null for a field that is left out. */
export const isAbsent = (value: unknown): boolean => value === undefined || value === null;

const numberOr = (value: unknown, otherwise: number): number => (isAbsent(value) ? otherwise : numberOf(value));
/** Adding 0 turns -0 into 0. */
const wholeOr = (value: unknown, otherwise: number): number => Math.trunc(numberOr(value, otherwise)) + 0;
const flagOr = (value: unknown, otherwise: boolean): boolean =>
  typeof value === 'boolean' ? value : numberOr(value, Number(otherwise)) !== 0;

export const machineOf = (host: string): string => host.replace(/:\d+$/, '');
export const isLocal = (host: string): boolean => /^(localhost|127\.[\d.]+|\[?::1\]?)$/.test(machineOf(host));
export const withPort = (host: string): string => (machineOf(host) === host ? `${host}:${DEFAULT_PORT}` : host);

export function toMember(document: Document): Member {
  const arbiterOnly = flagOr(document.arbiterOnly, false);
  const priority = numberOr(document.priority, 1);
  return {
    id: wholeOr(document._id, Number.NaN),
    host: withPort(String(document.host)),
    priority: arbiterOnly && priority === 1 ? 0 : priority,
    votes: wholeOr(document.votes, 1),
    arbiterOnly,
    hidden: flagOr(document.hidden, false),
    buildIndexes: flagOr(document.buildIndexes, true),
    secondaryDelaySecs: wholeOr(document.secondaryDelaySecs ?? document.slaveDelay, 0),
    tags: { ...(document.tags as Record<string, string>) },
    ...(flagOr(document.newlyAdded, false) && { newlyAdded: true }),
  };
}

/** Up to 3.6, a server that prints its config leaves out a protocolVersion of 0. One that is typed gets 1. */
function defaultProtocol(document: Document, settings: Document): number {
  const members = document.members as Document[];
  const isPrinted =
    'replicaSetId' in settings ||
    ('version' in document &&
      members.length > 0 &&
      members.every((each) => 'slaveDelay' in each && 'buildIndexes' in each));
  const isModern = 'term' in document || members.some((each) => 'secondaryDelaySecs' in each);
  return isPrinted && !isModern && !('protocolVersion' in document) ? 0 : 1;
}

export function toConfig(document: Document): Config {
  const settings = isDocument(document.settings) ? document.settings : {};
  return {
    name: typeof document._id === 'string' ? document._id : undefined,
    version: isAbsent(document.version) ? undefined : numberOf(document.version),
    term: numberOr(document.term, -1),
    protocolVersion: wholeOr(document.protocolVersion, defaultProtocol(document, settings)),
    members: (document.members as Document[]).map(toMember),
  };
}

export const hostsOf = ({ members }: Pick<Config, 'members'>): string[] => members.map(({ host }) => host);
export const isVoter = (member: Member): boolean => member.votes > 0 && !member.newlyAdded;

export function inModel(member: Member | undefined): ModelMember {
  if (!member || !isVoter(member)) return NON_VOTER;
  return { priority: member.arbiterOnly ? 0 : member.priority, votes: 1, arbiter: member.arbiterOnly };
}
