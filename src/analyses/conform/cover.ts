import { SpecError } from '../../spec/errors.js';
import { breadthFirst, traceTo, type Visit, visitAfter } from '../../traces/visits.js';
import { type Pick, pickAt, type Simulator, type Walk } from '../fuzz/simulator.js';

/** A walk ends if none of this many nearest states has an uncovered edge. A later walk covers the rest. */
const LOOK_AHEAD = 256;

interface Edge<P> {
  pick: Pick;
  position: P;
  from: Node<P>;
  /** Where it leads. */
  state: Node<P>;
}

interface Node<P> {
  position: P;
  initial: number;
  /** A shortest path to here. */
  path: Visit<Edge<P>>;
  edges: Edge<P>[];
  uncovered: Set<Edge<P>>;
}

function graphOf<P>(simulator: Simulator<P>, maxTransitions: number): Node<P>[] {
  const nodes = new Map<string, Node<P>>();
  function nodeAt(position: P, initial: number): Node<P> {
    const key = simulator.keyOf(position);
    if (!nodes.has(key))
      nodes.set(key, { position, initial, path: { state: position }, edges: [], uncovered: new Set() });
    return nodes.get(key)!;
  }
  for (const initial of simulator.definition.initials.keys()) nodeAt(simulator.start(initial), initial);
  let transitions = 0;
  for (const from of nodes.values()) {
    const { moves, follow } = simulator.visit(from.position);
    for (const at of moves.keys()) {
      const position = follow(at);
      if (position === undefined) continue;
      if (++transitions > maxTransitions) {
        const message = `The spec has over ${maxTransitions.toLocaleString('en')} transitions, which is the limit for a cover.`;
        throw new SpecError(`${message} Use smaller parameters or random traces, or raise "maxTransitions".`);
      }
      const known = nodes.size;
      const edge = { pick: pickAt(moves, at), position, from, state: nodeAt(position, from.initial) };
      if (nodes.size > known) edge.state.path = visitAfter(from.path, edge);
      from.edges.push(edge);
    }
    // Steps that change nothing come first, since a walk may never be back.
    from.uncovered = new Set(from.edges.toSorted((a, b) => Number(b.state === from) - Number(a.state === from)));
  }
  return [...nodes.values()];
}

/** A shortest path that ends with an uncovered edge, if one is near. */
function nearestUncovered<P>(start: Node<P>): Edge<P>[] | undefined {
  const next = (from: Visit<Edge<P>, Node<P>>) => from.state.edges.map((edge) => visitAfter(from, edge));
  let left = LOOK_AHEAD;
  for (const visit of breadthFirst([{ state: start }], next, { identify: (node) => node, most: LOOK_AHEAD })) {
    for (const edge of visit.state.uncovered) return [...traceTo(visit).steps, edge];
    if (--left === 0) break;
  }
  return undefined;
}

/** Walks that between them start in every initial state and take every transition. Each goes on while it finds new ones. */
export function coveringWalks<P>(simulator: Simulator<P>, maxSteps: number, maxTransitions: number): Walk<P>[] {
  const walks: Walk<P>[] = [];
  for (const node of graphOf(simulator, maxTransitions)) {
    for (let needed = !node.path.via || node.uncovered.size > 0; needed; needed = node.uncovered.size > 0) {
      const edges = traceTo(node.path).steps;
      for (
        let more = nearestUncovered(node);
        more;
        more = edges.length < maxSteps ? nearestUncovered(edges.at(-1)!.state) : undefined
      ) {
        edges.push(...more);
        more.at(-1)!.from.uncovered.delete(more.at(-1)!);
      }
      const positions = [simulator.start(node.initial), ...edges.map((edge) => edge.position)];
      walks.push({ initial: node.initial, picks: edges.map((edge) => edge.pick), positions, faulty: false });
    }
  }
  return walks;
}
