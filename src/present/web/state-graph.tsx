import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useAnswer } from './ask.js';
import { markerOf } from './frame.js';
import type { GraphEdge, GraphNode, Route } from './protocol.js';

const LINE = 14;

interface Props {
  params: string[];
  /** The key of the state that is being shown. */
  here: string;
  revision: number;
  onGo(route: Route): void;
}

interface LinkProps {
  kind: string;
  isHere?: boolean;
  onFollow(): void;
  children: ComponentChildren;
}

function Link({ kind, isHere = false, onFollow, children }: LinkProps): JSX.Element {
  function follow(event: Event): void {
    event.preventDefault();
    onFollow();
  }
  return (
    // biome-ignore lint/a11y/useValidAnchor: SVG has no button, and a link gives the keyboard the same.
    <a href="#" class={kind} aria-current={isHere} onClick={follow}>
      {children}
    </a>
  );
}

function Edge({ edge: { path, text, isBack, label } }: { edge: GraphEdge }): JSX.Element {
  return (
    <g>
      <title>{text}</title>
      <path class={isBack ? 'edge back' : 'edge'} d={path} marker-end="url(#tip)" />
      {label && (
        <text class="name" x={label.x} y={label.y}>
          {label.name}
        </text>
      )}
    </g>
  );
}

function State({ node: { x, y, width, height, lines, text } }: { node: GraphNode }): JSX.Element {
  return (
    <g>
      <title>{text}</title>
      <rect x={x - width / 2} y={y - height / 2} width={width} height={height} rx={6} />
      {lines.map((line, at) => (
        <text key={at} x={x} y={y + (at - (lines.length - 1) / 2) * LINE}>
          {line}
        </text>
      ))}
    </g>
  );
}

export function StateGraph({ params, here, revision, onGo }: Props): JSX.Element {
  const { value: graph, error } = useAnswer('graph', { route: { params, initial: 0, steps: [] } }, revision);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    box.current?.querySelector('[aria-current=true]')?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [here, graph]);
  if (error || !graph) return <p class="diagram">{error?.replace(/^error: /, '') ?? 'Drawing the graph…'}</p>;
  return (
    <figure class="diagram">
      <div class="graph scroller" ref={box}>
        <svg width={graph.width} height={graph.height} aria-label="The state graph">
          <marker id="tip" viewBox="-8 -4 8 8" {...markerOf(8)}>
            <path d="M-8 -3L0 0L-8 3Z" />
          </marker>
          {graph.edges.map((edge) => !edge.violation && <Edge key={edge.path} edge={edge} />)}
          {graph.nodes.map((node) => (
            <Link
              key={node.key}
              kind={node.violated ? 'violated' : ''}
              isHere={node.key === here}
              onFollow={() => onGo(node.route)}
            >
              <State node={node} />
            </Link>
          ))}
          {graph.edges.map(
            (edge) =>
              edge.violation && (
                <Link key={edge.path} kind="violating" onFollow={() => onGo(edge.violation!)}>
                  <Edge edge={edge} />
                </Link>
              ),
          )}
        </svg>
      </div>
      <figcaption class="legend">
        {graph.nodes.length} states, in rows by distance from the start. A dashed step leads no further. ✗ marks a state
        or a step that violates a property. Choose one to go there.
      </figcaption>
    </figure>
  );
}
