import type { JSX } from 'preact';
import type { Scene, Story } from '../reports/story.js';
import { Arrows } from './arrows.js';
import { CHARACTER, type Frame, px, xOf, yOf } from './frame.js';
import { type Role, sameStatus } from './roles.js';

export const SYMBOLS = { crash: '✕', restart: '↻', timer: '◔' };

interface Props {
  story: Story;
  frame: Frame;
  roles: Map<string, Role>;
}

function Badges({ story, at, frame, roles }: Props & { at: number }): JSX.Element {
  const badges = story.scenes[at]!.status.map((status, lane) => {
    if (sameStatus(story.scenes[at - 1]?.status[lane], status)) return null;
    const role = roles.get(status.role)!;
    const options = status.down
      ? ['down']
      : [`${role.name} ${status.term}`, `${role.letters} ${status.term}`, role.letters];
    const text = (
      options.find((each) => each.trim().length * CHARACTER + 10 <= frame.laneWidth) ?? options.at(-1)!
    ).trim();
    const width = text.length * CHARACTER + 8;
    return (
      text && (
        <g
          key={lane}
          class={`badge ${status.down ? 'role-down' : role.className}`}
          transform={`translate(${xOf(frame, lane)} ${yOf(frame, at) + 21})`}
        >
          <rect x={-width / 2} y={-9} width={width} height={18} rx={5} />
          <text>{text}</text>
        </g>
      )
    );
  });
  return <>{badges}</>;
}

function Happenings({ scene, at, frame }: { scene: Scene; at: number; frame: Frame }): JSX.Element {
  const y = yOf(frame, at);
  return (
    <>
      {scene.actor >= 0 && <circle class="actor" cx={xOf(frame, scene.actor)} cy={y} r={4.5} />}
      {scene.symbols.map(({ lane, kind }) => (
        <g key={lane} class={`symbol ${kind}`} transform={`translate(${xOf(frame, lane)} ${y})`}>
          <circle r={10} />
          <text>{SYMBOLS[kind]}</text>
        </g>
      ))}
    </>
  );
}

/** Each link that has just failed or been mended, as a line between its ends. */
function Links({ story, at, frame }: { story: Story; at: number; frame: Frame }): JSX.Element {
  const [before, now] = [story.scenes[at - 1]?.cut ?? [], story.scenes[at]!.cut];
  const mended = now.length < before.length;
  const pairs = mended ? before : now.slice(before.length);
  const gap = Math.min(12, (frame.rowHeight - frame.drop) / pairs.length);
  const lines = pairs.map(([a, b], row) => {
    const [left, right] = [xOf(frame, Math.min(a, b)), xOf(frame, Math.max(a, b))];
    const y = yOf(frame, at) - 2 + row * gap;
    const middle = left + frame.laneWidth / 2;
    const d = mended ? `M${left} ${y}H${right}` : `M${left} ${y}H${middle - 5}m-2 3l4 -6m4 6l4 -6m-2 3H${right}`;
    return <path key={`${a} ${b}`} class={mended ? 'link mended' : 'link'} d={d} />;
  });
  return <>{lines}</>;
}

/** The drawing, for the scenes in view. */
export function Lanes({ story, frame, roles }: Props): JSX.Element {
  const { first, last, rowHeight, laneWidth } = frame;
  const shown = Array.from({ length: last - first + 1 }, (_, at) => first + at);
  const [width, top, height] = [story.lanes.length * laneWidth, first * rowHeight, shown.length * rowHeight];
  const end = story.scenes.length * rowHeight;
  return (
    <svg
      class="lanes"
      style={{ top: px(top) }}
      width={width}
      height={height}
      viewBox={`0 ${top} ${width} ${height}`}
      aria-hidden="true"
    >
      {[first - 1, ...shown].flatMap((at) =>
        story.scenes[at]?.status.map(({ role, down }, lane) => (
          <path
            key={`${at} ${lane}`}
            class={`band ${down ? 'role-down' : roles.get(role)!.className}`}
            d={`M${xOf(frame, lane)} ${yOf(frame, at)}V${Math.min(end, yOf(frame, at + 1))}`}
          />
        )),
      )}
      <Arrows story={story} frame={frame} />
      {shown.map((at) => (
        <g key={at}>
          <Links story={story} at={at} frame={frame} />
          <Happenings scene={story.scenes[at]!} at={at} frame={frame} />
          <Badges story={story} at={at} frame={frame} roles={roles} />
        </g>
      ))}
    </svg>
  );
}
