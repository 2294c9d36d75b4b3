// Events as a trace, which a report draws with a lane for each member.
import type { Step, StepEvent, Trace } from '../../spec/trace.js';
import { hostOf, type LogEvent } from './facts.js';
import type { Rounds } from './rounds.js';
import { briefly, incidentOf } from './story.js';

interface Lanes {
  member: Record<string, { role: string; term?: number }>;
}

type Scene = { action: string; role?: string; events?: StepEvent[] };

function sceneOf(event: LogEvent, rounds: Rounds): Scene | undefined {
  const host = hostOf(event);
  const round = rounds.of.get(event);
  const request = (from: string, to: string, { term, dryRun }: { term: number; dryRun: boolean }) => ({
    kind: dryRun ? 'dry run' : 'vote request',
    from,
    to,
    term,
  });
  const reply = (from: string, to: string, yes: boolean, term: number) => ({
    kind: yes ? 'yes' : 'no',
    from,
    to,
    term,
  });

  if (event.kind === 'dry run' || event.kind === 'stand') {
    const events = [...round!.answers.keys()].map((to) => ({ kind: 'send', message: request(host, to, round!) }));
    const action = round!.dryRun ? 'starts a dry run' : `stands in term ${event.term}`;
    return {
      action: round!.reason && !round!.follows ? `${action}: ${round!.reason}` : action,
      role: round!.dryRun ? 'dry run' : 'candidate',
      events,
    };
  }
  if (event.kind === 'answer') {
    const candidate = rounds.candidateOf(event);
    const asked = request(candidate, host, event.request);
    const isCounted = round?.counts.some(({ peer, vote }) => peer === host && vote !== 'silent');
    const events = [
      ...(round ? [] : [{ kind: 'send', message: asked }]),
      { kind: 'receive', message: asked },
      ...(isCounted ? [{ kind: 'send', message: reply(host, candidate, event.granted, asked.term) }] : []),
    ];
    return { action: event.granted ? 'says yes' : `refuses: ${briefly(event.reason)}`, events };
  }
  if (event.kind === 'count' && event.vote !== 'silent') {
    const message = reply(event.peer, host, event.vote === 'yes', event.term);
    const kinds = round?.answers.has(event.peer) ? ['receive'] : ['send', 'receive'];
    return { action: `counts a ${event.vote}`, events: kinds.map((kind) => ({ kind, message })) };
  }
  if (event.kind === 'won') return { action: `wins term ${event.term}`, role: 'primary' };
  if (event.kind === 'lost') return round && { action: incidentOf(event, rounds) ?? 'loses', role: 'secondary' };
  if (event.kind === 'writable') return { action: 'accepts writes' };
  if (event.kind === 'start') return { action: 'starts', role: 'startup', events: [{ kind: 'restart', node: host }] };
  if (event.kind === 'peer' && event.state === 'DOWN') return { action: `marks ${event.peer} down` };
  if (event.kind === 'state' && event.to !== 'PRIMARY' && !['STARTUP2', 'RECOVERING'].includes(event.to))
    return { action: `becomes ${event.to}`, role: event.to.toLowerCase() };
  const action =
    event.kind === 'remark' || (event.kind === 'config' && event.config.term < 0)
      ? incidentOf(event, rounds)
      : undefined;
  return action === undefined ? undefined : { action };
}

export interface Chapter {
  title: string;
  events: LogEvent[];
  trace: Trace;
}

/** One trace for each election that was won: from the end of the one before, to its first write. */
export function chaptersOf(events: readonly LogEvent[], hosts: readonly string[], rounds: Rounds): Chapter[] {
  let state: Lanes = { member: Object.fromEntries(hosts.map((host) => [host, { role: '' }])) };
  const chapters: Chapter[] = [];
  let isOver = true;
  for (const event of events) {
    const scene = sceneOf(event, rounds);
    if (isOver && scene && (chapters.length === 0 || !['answer', 'count', 'writable'].includes(event.kind))) {
      chapters.push({
        title: chapters.length > 0 ? 'Afterwards' : 'Events',
        events: [],
        trace: { initial: state, steps: [] },
      });
      isOver = false;
    }
    const chapter = chapters.at(-1);
    chapter?.events.push(event);
    if (!scene) continue;
    const actor = hostOf(event);
    const { action, role, events: sent = [] } = scene;
    const term = event.kind !== 'count' && 'term' in event ? { term: event.term } : {};
    state = { member: { ...state.member, [actor]: { ...state.member[actor]!, ...(role && { role }), ...term } } };
    const step: Step = { action, args: { at: new Date(event.time).toISOString() }, actor, events: sent, state };
    chapter!.trace.steps.push(step);
    if (event.kind !== 'won') continue;
    chapter!.title = `Term ${event.term}, won by ${actor}`;
    isOver = true;
  }
  return chapters;
}
