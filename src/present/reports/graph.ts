// A state graph as JSON, or in Graphviz's DOT language.
import type { StateGraph } from '../../analyses/graph/state-graph.js';
import { requireReplaceable } from '../../files/read.js';
import { requireWritable, writeWhole } from '../../files/write.js';
import { SpecError } from '../../spec/errors.js';
import { toJson } from '../../values/json.js';
import { containerKind, isObject } from '../../values/kinds.js';
import { printable, quote } from '../../values/text/escape.js';
import { showArgs, showValue } from '../../values/text/values.js';

type Graph = StateGraph<unknown, unknown>;

const FORMAT = 'hustings-graph';
/** Graphviz refuses a quoted string of over 16,384 bytes, but joins shorter ones. */
const PIECE = /.{1,1000}/gsu;

/** Lines aligned to the left. In a label, a backslash starts an escape and an ampersand an entity. */
function label(lines: readonly string[]): string {
  const quoted = (text: string): string => text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;');
  const pieces = lines.flatMap((line) =>
    (printable(line).match(PIECE) ?? ['']).map(
      (piece, at, all) => quoted(piece) + (at === all.length - 1 ? '\\l' : ''),
    ),
  );
  const isLong = pieces.join('').length > 1000;
  return `"${pieces.join(isLong ? '" + "' : '')}"`;
}

function attributes(lines: readonly string[], violates: readonly string[]): string {
  const marks = violates.map((name) => `✗ ${name}`);
  return `label=${label([...lines, ...marks])}${marks.length > 0 ? ', color=red, fontcolor=red' : ''}`;
}

function stateLines(state: unknown): string[] {
  if (!isObject(state) || containerKind(state) !== 'record') return [showValue(state)];
  return Object.entries(state).map(([field, value]) => showArgs({ [field]: value }));
}

function* dotOf({ spec, params, states, steps }: Graph): Generator<string> {
  yield `digraph states {\n  label=${label([`${spec}  ${showArgs(params as Record<string, unknown>)}`.trimEnd()])};\n`;
  yield '  node [shape=box, fontname=monospace];\n';
  for (const [at, { state, depth, violates }] of states.entries())
    yield `  ${at} [${attributes(stateLines(state), violates)}${depth === 0 ? ', peripheries=2' : ''}];\n`;
  for (const { from, to, action, args, violates } of steps)
    yield `  ${from} -> ${to} [${attributes([`${action}  ${showArgs(args)}`.trimEnd()], violates)}];\n`;
  yield '}\n';
}

function* jsonOf({ spec, params, complete, states, steps }: Graph): Generator<string> {
  const line = (item: object, at: number): string => `${at > 0 ? ',' : ''}\n${JSON.stringify(item)}`;
  yield JSON.stringify({ format: FORMAT, version: 1, spec, params: toJson(params), complete }).slice(0, -1);
  yield ',"states":[';
  for (const [at, each] of states.entries()) yield line({ ...each, state: toJson(each.state) }, at);
  yield '\n],"steps":[';
  for (const [at, each] of steps.entries()) yield line({ ...each, args: toJson(each.args) }, at);
  yield '\n]}\n';
}

const isJson = (file: string): boolean => /\.json$/i.test(file);

/** Of JSON files only an earlier graph is replaced, so that a slip cannot cost a trace or a `package.json`. */
export function requireGraphPath(file: string): void {
  if (!/\.(dot|json)$/i.test(file))
    throw new SpecError(`The name of the graph, ${quote(file)}, must end in .dot or .json.`);
  requireWritable(file);
  if (isJson(file)) requireReplaceable(file, FORMAT, 'a state graph');
}

export function writeGraphFile(file: string, graph: Graph): void {
  requireGraphPath(file);
  writeWhole(file, isJson(file) ? jsonOf(graph) : dotOf(graph));
}
