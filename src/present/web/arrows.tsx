import type { JSX } from 'preact';
import { groupBy } from '../../values/group-by.js';
import { shortened } from '../../values/text/abridge.js';
import type { Arrow, Story } from '../reports/story.js';
import { CHARACTER, type Frame, markerOf, xOf, yOf } from './frame.js';

/** Between a label and its lane. */
const GAP = 12;
/** The length of a message that is never delivered, in lanes. */
const STUB = 0.35;

function Message({ arrow, frame }: { arrow: Arrow; frame: Frame }): JSX.Element {
  const { from, to, sent, ended, lost, label } = arrow;
  const [x, y] = [xOf(frame, from), yOf(frame, sent)];
  const side = Math.sign(to - from);
  const span = xOf(frame, to) - x;
  const [endX, endY] =
    ended === undefined
      ? [x + (side || 1) * frame.laneWidth * STUB, y + 4]
      : [lost ? x + span - side * frame.laneWidth * 0.35 : x + span - side * 8, yOf(frame, ended)];
  const kind = ended === undefined ? 'pending' : lost ? 'lost' : 'received';
  const path =
    side === 0 && ended !== undefined
      ? `M${x} ${y}C${x + 24} ${y - 6} ${x + 24} ${endY + 6} ${x + 8} ${endY}`
      : `M${x} ${y}L${endX} ${endY}`;
  return (
    <path
      d={path}
      class={`arrow ${kind} ${sent === frame.current || ended === frame.current ? 'current' : ''}`}
      marker-end={`url(#${kind})`}
    >
      <title>{label}</title>
    </path>
  );
}

interface Label {
  arrow: Arrow;
  text: string;
  y: number;
  left: number;
  right: number;
}

/** Beside the arrow's head. It says as much as there is room for, and only the name if it shares its row. */
function labelOf(arrow: Arrow, frame: Frame, lanes: number, taken: readonly Label[], isAlone: boolean): Label[] {
  const { from, to, sent, ended, label, name } = arrow;
  const isStub = ended === undefined;
  const [y, lane, other] = isStub ? [yOf(frame, sent) + 5, from, to] : [yOf(frame, ended) - 10, to, from];
  const side = Math.sign(other - lane) || (!isStub && lane === lanes - 1 && lanes > 1 ? -1 : 1);
  const near = xOf(frame, lane) + side * (isStub ? STUB * frame.laneWidth + GAP / 2 : GAP);
  const edges = taken
    .filter((each) => each.y === y && (side > 0 ? each.right > near : each.left < near))
    .map((each) => (side > 0 ? each.left - near : near - each.right) - CHARACTER);
  const span = Math.max(1, Math.abs(other - lane)) * frame.laneWidth - GAP;
  const room = Math.min(side > 0 ? lanes * frame.laneWidth - near : near, ...edges);
  const most = Math.floor(room / CHARACTER);
  if (most < Math.min(4, [...name].length)) return [];
  const text = isAlone && label.length * CHARACTER <= Math.min(span, room) ? label : shortened(name, most);
  const far = near + side * text.length * CHARACTER;
  return [{ arrow, text, y, left: Math.min(near, far), right: Math.max(near, far) }];
}

/** The messages that cross the scenes in view. */
export function Arrows({ story: { arrows, lanes }, frame }: { story: Story; frame: Frame }): JSX.Element {
  const inView = arrows.filter(({ sent, ended = sent }) => sent <= frame.last && ended >= frame.first);
  // Messages that are never delivered share one stub on each side of their sender.
  const keyOf = (arrow: Arrow): unknown =>
    arrow.ended ? arrow : `${arrow.sent} ${arrow.from} ${arrow.to < arrow.from}`;
  const drawn = [...new Map(inView.map((arrow) => [keyOf(arrow), arrow])).values()];
  const rank = ({ ended, lost }: Arrow): number => (ended === undefined ? 2 : lost ? 1 : 0);
  const labels: Label[] = [];
  const endings = groupBy(drawn, ({ ended }) => ended);
  for (const arrow of drawn.toSorted((a, b) => rank(a) - rank(b))) {
    const isAlone = arrow.ended !== undefined && endings.get(arrow.ended)!.length === 1;
    labels.push(...labelOf(arrow, frame, lanes.length, labels, isAlone));
  }
  return (
    <>
      <defs>
        {['received', 'pending', 'lost'].map((kind) => (
          <marker key={kind} id={kind} class={kind} viewBox="-6 -6 12 12" {...markerOf(12)}>
            <path
              d={kind === 'lost' ? 'M-4 -4L4 4M-4 4L4 -4' : kind === 'pending' ? 'M-3 -3L1 0L-3 3' : 'M-6 -4L2 0L-6 4Z'}
            />
          </marker>
        ))}
      </defs>
      {drawn.map((arrow) => (
        <Message key={arrow} arrow={arrow} frame={frame} />
      ))}
      {labels.map(({ arrow, text, y, left, right }) => (
        <g key={arrow} class={`message ${['received', 'lost', 'pending'][rank(arrow)]}`}>
          <title>{arrow.label}</title>
          <text x={(left + right) / 2} y={y}>
            {text}
          </text>
        </g>
      ))}
    </>
  );
}
