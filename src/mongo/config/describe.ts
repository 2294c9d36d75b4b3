// An answer in words, for the terminal and for a report.
import type { Trace } from 'hustings';
import type { Finding, Report, Table } from '../../present/report.js';
import { columns, counted, type Paint } from '../../present/terminal/style.js';
import { printable } from '../../values/text/escape.js';
import { withShortLanes } from '../lanes.js';
import { listOf } from '../words.js';
import type { Case, ConfigAnswer } from './answer.js';
import { hostsOf } from './config.js';
import { isPlace } from './failures.js';
import type { Outcome } from './outcomes.js';

const MAX_ROWS = 10;
const KINDS = {
  member: 'Losing one voter',
  pair: 'Losing two voters',
  machine: 'Losing a machine',
  site: 'Losing a site',
  split: 'Cutting these voters off from the rest',
};

const writesOf = ({ majorityWrites, waitsForDelay }: Outcome): string =>
  waitsForDelay ? 'wait for a delayed member' : majorityWrites ? 'go on' : 'stop';

function outcomeText(outcome: Outcome, name: (at: number) => string): string {
  if (outcome.primaries.length === 0) return 'no primary, so no writes';
  return `${listOf(outcome.primaries.map(name), 'or')} ends up primary, and majority writes ${writesOf(outcome)}`;
}

function survival({ cases }: ConfigAnswer): string {
  const survives = (kind: Case['kind']): boolean => {
    const those = cases.filter((each) => each.kind === kind);
    return those.length > 0 && those.every(({ majorityWrites }) => majorityWrites);
  };
  if (!survives('member')) return 'Losing one member can be enough to stop it.';
  const losses = [
    survives('pair') ? 'any two members' : 'any one member',
    ...(['machine', 'site'] as const).filter(survives).map((kind) => `any one ${kind}`),
  ];
  const isSlowed = cases.some(({ kind, waitsForDelay }) => kind === 'member' && waitsForDelay);
  return `It survives the loss of ${listOf(losses, 'or')}${isSlowed ? ', though majority writes may then wait for a delayed member' : ''}.`;
}

/** The case that was asked about, or nothing. */
function questionOf({ members, down, split }: ConfigAnswer): string {
  const hosts = (those: number[]): string => listOf(those.map((at) => members[at]!.host));
  return listOf([
    ...(down.length > 0 ? [`${hosts(down)} down`] : []),
    ...(split.length > 0 ? [`${hosts(split)} cut off from the rest`] : []),
  ]);
}

function sentences(answer: ConfigAnswer): string[] {
  const { members, voters, warnings, defaultWriteConcern, spec } = answer;
  const weakPoints = warnings.map(({ kind, name }) => (kind === 'member' ? name : `${kind} ${name}`));
  return [
    `With ${questionOf(answer) || 'every member up'}: ${outcomeText(answer, (at) => members[at]!.host)}.`,
    `The set has ${counted(members.length, 'member')} and ${counted(voters.length, 'vote')}. ${survival(answer)}`,
    warnings.length === 0
      ? 'It has no single point of failure.'
      : `Its single ${warnings.length > 1 ? 'points of failure are' : 'point of failure is'} ${listOf(weakPoints)}.`,
    `Unless one has been set, its default write concern is ${defaultWriteConcern === 1 ? 'w: 1, so an acknowledged write can be rolled back' : 'w: "majority"'}${spec === 'mongo-pv1' && defaultWriteConcern !== 1 ? ' (w: 1 before MongoDB 5.0)' : ''}.`,
    ...(spec === 'mongo-pv0'
      ? ['It uses protocol version 0, which MongoDB 4.0 removed, so the answers are from mongo-pv0.']
      : []),
  ].map(printable);
}

function memberRows({ members }: ConfigAnswer): [at: string, host: string, traits: string][] {
  return members.map(({ host, priority, votes, arbiterOnly, hidden, secondaryDelaySecs, newlyAdded, tags }, at) => {
    const traits = [
      arbiterOnly ? 'arbiter' : `priority ${priority}`,
      votes === 0 && 'no vote',
      newlyAdded && 'newlyAdded, so no vote yet',
      hidden && 'hidden',
      secondaryDelaySecs > 0 && `delayed ${secondaryDelaySecs} s`,
      ...Object.entries(tags).map(([tag, value]) => `${tag}=${value}${isPlace(tag) ? '' : ' (not a site)'}`),
    ];
    return [String(at), host, traits.filter(Boolean).join(', ')];
  });
}

function casesOf({ cases }: ConfigAnswer, kind: string): Case[] {
  const those = cases.filter((each) => each.kind === kind);
  return kind === 'machine' && those.every(({ members }) => members.length === 1) ? [] : those;
}

/** Cases with the same outcome share a row, where they are many. */
function caseRows(answer: ConfigAnswer, kind: string): [string, string][] {
  const label = ({ name, members }: Case): string =>
    kind === 'machine' || kind === 'site' ? printable(name) : members.join('+');
  const rows = casesOf(answer, kind).map((each): [string, string] => [label(each), outcomeText(each, String)]);
  if (rows.length <= MAX_ROWS) return rows;
  return [...new Set(rows.map(([, text]) => text))].map((text) => [
    `${text}:`,
    rows.flatMap(([name, each]) => (each === text ? name : [])).join(', '),
  ]);
}

/** Deliveries are left to the report. */
function briefly({ steps }: Trace): string {
  const shown = steps.filter(({ action }) => !/^(receive|heartbeat)/.test(action));
  return printable(shown.map(({ actor, action }) => `${actor}: ${action}`).join(' → '));
}

export function configText(answer: ConfigAnswer, paint: Paint): string {
  const section = (title: string, rows: [string, string][]): string[] =>
    rows.length > 0 ? ['', paint('bold', title), ...columns(rows, '  ')] : [];
  const isGeneral = answer.down.length + answer.split.length === 0;
  const details = [
    ...answer.warnings.flatMap(({ message, trace }) => [
      '',
      `${paint(['bold', 'yellow'], 'Warning:')} ${printable(message)}`,
      `  ${paint('dim', briefly(trace))}`,
    ]),
    ...section(
      'Members',
      memberRows(answer).map(([at, host, traits]) => [printable(`${at}  ${host}`), printable(traits)]),
    ),
    ...Object.entries(KINDS).flatMap(([kind, title]) => section(title, caseRows(answer, kind))),
  ];
  const [outcome, ...rest] = sentences(answer);
  return `${[paint('bold', outcome!), ...rest, ...(isGeneral ? details : [])].join('\n')}\n`;
}

function tablesOf(answer: ConfigAnswer): Table[] {
  const host = (at: number): string => answer.members[at]!.host;
  const caseTables = Object.entries(KINDS).map(([kind, title]) => ({
    title,
    head: [kind === 'split' ? 'Cut off' : 'Lost', 'Ends up primary', 'Majority writes'],
    rows: casesOf(answer, kind).map((each) => [
      each.name,
      listOf(each.primaries.map(host), 'or') || 'no primary',
      writesOf(each),
    ]),
  }));
  return [{ title: 'Members', head: ['Position', 'Host', 'Settings'], rows: memberRows(answer) }, ...caseTables];
}

/** It is about the case that was asked about. With none, it is about the healthy set and its warnings. */
function verdictOf(answer: ConfigAnswer): Pick<Report, 'mark' | 'verdict'> {
  const { primaries, majorityWrites, waitsForDelay, warnings } = answer;
  if (primaries.length === 0) return { mark: 'violated', verdict: 'No primary.' };
  if (!majorityWrites) return { mark: 'violated', verdict: 'Majority writes stop.' };
  if (waitsForDelay) return { mark: 'unknown', verdict: 'Majority writes wait.' };
  if (questionOf(answer)) return { mark: 'holds', verdict: 'Writes go on.' };
  if (warnings.length === 0) return { mark: 'holds', verdict: 'No warnings.' };
  return { mark: 'violated', verdict: `${counted(warnings.length, 'warning')}.` };
}

export function configReport(answer: ConfigAnswer): Report {
  const { set, spec, warnings, primaries, failure } = answer;
  const [outcome, ...rest] = sentences(answer);
  const question = printable(questionOf(answer));
  const detail = `stops ${primaries.length === 0 ? 'elections' : 'majority writes'}`;
  const asked: Finding[] = failure
    ? [{ name: question, mark: 'violated', detail, caption: outcome!, trace: failure }]
    : [];
  const general = warnings.map(
    ({ kind, name, stops, message, trace }): Finding => ({
      name: `losing ${kind} ${name}`,
      mark: 'violated',
      detail: `stops ${stops}`,
      caption: printable(message),
      trace,
    }),
  );
  const report: Report = {
    title: `Replica set ${set ?? ''}`.trim(),
    params: { model: spec },
    ...verdictOf(answer),
    headline: outcome!,
    findings: question ? asked : general,
    notes: [],
    sections: [{ title: 'The set', items: rest.map((text) => ({ text })) }, ...tablesOf(answer)],
  };
  return withShortLanes(report, hostsOf(answer));
}
