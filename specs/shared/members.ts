// The members of a MongoDB replica set, from the parameters `nodes` and `members`.
import { byId, type Id, ids } from 'hustings';
import { majorityOf } from './common.js';

export interface Member {
  priority: number;
  votes: 0 | 1;
  arbiter: boolean;
}

export interface ReplicaSet {
  nodes: Id[];
  member: Record<Id, Member>;
  /** The member that leads at the start, if one does. */
  last: Id;
  majority: number;
  /** How many members must hold a write. Arbiters vote, but hold nothing. */
  writeMajority: number;
  /** Whether any two members that can lead differ in priority. */
  isRanked: boolean;
  votesOf(members: Iterable<Id>): number;
  /** The groups of these members that have the same settings. */
  alike(members: readonly Id[]): Id[][];
}

export const DEFAULT_NODES = 3;

export const MEMBERS_HELP =
  'in place of nodes: a priority for each member, or a for an arbiter and n for a non-voter, as in 2,1,a';

export const NON_VOTER: Member = { priority: 0, votes: 0, arbiter: false };

function toMember(text: string): Member {
  if (text === 'a') return { priority: 0, votes: 1, arbiter: true };
  if (text === 'n') return NON_VOTER;
  if (!/^\d+(\.\d+)?$/.test(text) || Number(text) > 1000) {
    throw new Error(`"${text}" in members is not a priority from 0 to 1000, a or n. Try members=2,1,a`);
  }
  return { priority: Number(text), votes: 1, arbiter: false };
}

export function replicaSet(p: { nodes: number; members: string; start: string }): ReplicaSet {
  const listed = p.members === '' ? undefined : p.members.split(',').map((text) => toMember(text.trim().toLowerCase()));
  if (listed && p.nodes !== DEFAULT_NODES && p.nodes !== listed.length)
    throw new Error(`members lists ${listed.length}, but nodes is ${p.nodes}. Leave nodes out.`);
  const nodes = ids('n', listed?.length ?? p.nodes);
  const member = byId(nodes, (i) => listed?.[nodes.indexOf(i)] ?? toMember('1'));
  if (nodes.every((i) => member[i].priority === 0))
    throw new Error('a replica set needs a member with a priority above 0.');
  if (p.start !== 'cold' && member[nodes.at(-1)!].priority === 0)
    throw new Error(`with start=${p.start} the last member led, so give it a priority above 0.`);
  return replicaSetOf(nodes, member);
}

export function replicaSetOf(nodes: Id[], member: Record<Id, Member>): ReplicaSet {
  const votesOf = (members: Iterable<Id>): number => [...members].reduce((sum, i) => sum + member[i].votes, 0);
  const electable = nodes.filter((i) => member[i].priority > 0);
  const majority = majorityOf(votesOf(nodes));
  const settings = (i: Id): string => JSON.stringify(member[i]);
  return {
    nodes,
    member,
    last: nodes.at(-1)!,
    majority,
    writeMajority: Math.min(majority, votesOf(nodes.filter((i) => !member[i].arbiter))),
    isRanked: new Set(electable.map((i) => member[i].priority)).size > 1,
    votesOf,
    alike: (members) => [...new Set(members.map(settings))].map((each) => members.filter((i) => settings(i) === each)),
  };
}
