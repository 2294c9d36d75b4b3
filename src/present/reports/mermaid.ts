import { shortened } from '../../values/text/abridge.js';
import { type Scene, type Story, statusText } from './story.js';

const MAX_LABEL = 70;

/** Escapes text for Mermaid, which reads a code such as `#59;` as a character wherever it appears. */
function label(text: string): string {
  // A run of ordinary spaces would collapse into one, so it becomes non-breaking spaces.
  const spaced = shortened(text, MAX_LABEL).replace(/ {2,}/g, (run) => '\u00a0'.repeat(run.length));
  return spaced.replace(/[^\p{L}\p{N} ,.()=→…_-]/gu, (character) => `#${character.codePointAt(0)};`);
}

/** Mermaid cannot slant an arrow, so a message is drawn at the step that receives or loses it. */
function sceneLines({ lanes, scenes, arrows }: Story, at: number, everyone: string): string[] {
  const { action, brief, actor, status, cut } = scenes[at]!;
  const before: Scene | undefined = scenes[at - 1];
  const ending = arrows.filter(({ ended }) => ended === at);
  const isReceipt = ending[0]?.to === actor && !ending[0].lost && (ending[0].sent < at || ending.length === 1);
  const title = `${at}. ${action}${brief && brief !== lanes[actor] ? ` (${brief})` : ''}`;
  const lines = at === 0 || isReceipt ? [] : [`Note over ${actor < 0 ? everyone : `p${actor}`}: ${label(title)}`];
  for (const { from, to, lost, label: text } of ending)
    lines.push(`p${from}${lost ? '--x' : '->>'}p${to}: ${label(`${at}. ${text}${lost ? ', lost' : ''}`)}`);
  if (before && cut.length > before.cut.length)
    lines.push(...scenes[at]!.events.slice(0, 1).map((event) => `Note over ${everyone}: ${label(event)}`));
  for (const [lane, text] of status.map(statusText).entries())
    if (text !== '' && text !== (before && statusText(before.status[lane]!)))
      lines.push(`Note over p${lane}: ${label(`${before ? 'now' : 'is'} ${text}`)}`);
  return lines;
}

/** A `sequenceDiagram`, without the steps after `from` up to `to`. */
export function mermaidOf(story: Story, [from, to]: [number, number]): string {
  const lanes = story.lanes.length > 0 ? story.lanes : ['the system'];
  const everyone = lanes.length > 1 ? `p0,p${lanes.length - 1}` : 'p0';
  const last = story.scenes.length - 1;
  const loop = story.loop === undefined || story.loop === last ? undefined : story.loop;
  const lines = lanes.map((lane, at) => `participant p${at} as ${label(lane.trim() || '(no name)')}`);
  for (let at = 0; at <= last; at++) {
    if (at <= from || at > to) lines.push(...sceneLines(story, at, everyone));
    else if (at === to) lines.push(`Note over ${everyone}: steps ${from + 1} to ${to} are left out`);
    if (at === loop) lines.push('loop for ever');
  }
  if (loop !== undefined) lines.push('end');
  else if (story.ending) lines.push(`Note over ${everyone}: ${label(story.ending)}`);
  return ['sequenceDiagram', ...lines.map((line) => `  ${line}`)].join('\n');
}
