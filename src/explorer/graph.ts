import { Graph, layout } from '@dagrejs/dagre';
import { isWithinBounds, violatedAt } from '../semantics/faults.js';
import type { Definition } from '../spec/definition.js';
import { SpecError } from '../spec/errors.js';
import { printable } from '../text/escape.js';
import { showArgs, showValue } from '../text/values.js';
import { keyOf } from '../values/key.js';
import type { Route, StateGraph } from './protocol.js';
import { choicesAt } from './routes.js';

/** Laying out more takes many seconds, and shows nothing that can be read. */
const MOST = { states: 200, edges: 600 };
const CHARACTER = 6.5;

interface Point {
  x: number;
  y: number;
}

/** Every state within the bounds, with no symmetry. Steps between the same two states share an edge. */
export function graphOf(definition: Definition, params: string[]): StateGraph {
  const graph = new Graph().setGraph({ ranksep: 36, nodesep: 16, edgesep: 8, marginx: 12, marginy: 12 });
  const states = new Map<string, { state: unknown; route: Route }>();
  function reach(state: unknown, route: Route): string {
    const key = keyOf(state);
    if (!states.has(key)) states.set(key, { state, route });
    graph.setNode(key, { width: 44, height: 24 });
    return key;
  }
  for (const [initial, state] of definition.initials.entries())
    if (isWithinBounds(definition, state)) reach(state, { params, initial, steps: [] });
  for (const [from, { state, route }] of states) {
    for (const [choice, step] of choicesAt(definition, state)) {
      if (keyOf(step.state) === from || !isWithinBounds(definition, step.state)) continue;
      const to = reach(step.state, { ...route, steps: [...route.steps, choice] });
      const text = `${printable(step.action)} ${showArgs(step.args)}`;
      const { text: others, name = printable(step.action) } = graph.edge(from, to) ?? {};
      graph.setEdge(from, to, {
        text: others ? `${others}\n${text}` : text,
        name,
        labelpos: 'c',
        width: name.length * CHARACTER,
        height: 14,
      });
    }
    if (states.size > MOST.states || graph.edgeCount() > MOST.edges)
      throw new SpecError(
        `The model is too large to draw: the limit is ${MOST.states} states and ${MOST.edges} edges. Use smaller parameters.`,
      );
  }
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: [...states].map(([key, { state, route }]) => {
      const { x, y } = graph.node(key);
      return {
        x,
        y,
        key,
        route,
        text: showValue(state),
        violated: violatedAt(definition, undefined, state) !== undefined,
      };
    }),
    edges: graph.edges().map((edge: { v: string; w: string }) => {
      const { points, text, name, x, y } = graph.edge(edge) as { points: Point[]; text: string; name: string } & Point;
      return { text, name, x, y, path: `M${points.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`).join('L')}` };
    }),
  };
}
