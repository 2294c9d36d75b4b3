// Finds the server's own lines, also where a tool has wrapped them in JSON, reordered their keys or indented them.
import { parseExpressionAt } from 'acorn';
import { type Document, isDocument } from '../config/config.js';
import { MAX_LINE_MIB } from './lines.js';

/** The start of a line in either format, wherever a prefix has pushed it. */
const HEAD =
  /\{"t": ?\{"\$date": ?"([^"]{19,35})"\}, ?"s": ?"\w+", *"c": ?"[^"]{1,20}", *"id": ?(\d+),|(\d{4}-\d\d-\d\dT[\d:.]{8,12}(?:Z|[+-]\d\d:?\d\d)) [IWEFD]\d? +([A-Z_-]+) +\[([^\]]{1,100})\] /;
/** The fields with which log shippers say whose line it is. */
const ORIGIN = /^_?(?:host(?:name)?|pod(?:_name)?|container_name|systemd_unit|instance|log_?stream(?:_?name)?)$/i;
/** An element of the array that `getLog` returns, as a shell prints it. */
const ELEMENT = /^\s*['"`](?:\{\\?"t\\?":|\d{4}-)/;

/** `head` has the date and id of a JSON line, or the date, component and thread of a text line. */
type OnLine = (line: string, head: RegExpExecArray, number: number, isWhole: boolean) => void;

function lineInElement(text: string): string | undefined {
  const node = parseExpressionAt(text.replace(/,$/, ''), 0, { ecmaVersion: 'latest' });
  if (node.type === 'TemplateLiteral') return node.quasis[0]!.value.cooked!;
  return node.type === 'Literal' ? String(node.value) : undefined;
}

/** The origin that the document names becomes a prefix. */
function lineInDocument(text: string): string | undefined {
  const { t, s, c, id, attr, ...rest } = JSON.parse(text) as Document;
  const fields = Object.entries(rest)
    .flatMap((field) => (isDocument(field[1]) ? Object.entries(field[1]) : [field]))
    .filter((field): field is [string, string] => typeof field[1] === 'string');
  const line =
    isDocument(t) && id !== undefined
      ? JSON.stringify({ t, s, c, id, attr, ...rest })
      : fields.find(([, value]) => HEAD.test(value))?.[1];
  return line && fields.flatMap(([key, value]) => (ORIGIN.test(key) ? `${value} ` : [])).join('') + line;
}

/** Takes each line of a file in turn, and passes on those of the server. */
export function unwrapping(onLine: OnLine): (line: string, isWhole: boolean) => void {
  let number = 0;
  let indented: { text: string; number: number; margin: string } | undefined;

  /** Returns whether the text could be parsed. */
  function unwrap(lineIn: (text: string) => string | undefined, text: string, at: number): boolean {
    let line: string;
    try {
      line = lineIn(text)?.trimEnd() ?? '';
    } catch {
      return false;
    }
    const head = HEAD.exec(line);
    if (head) onLine(line, head, at, true);
    return true;
  }

  return (line, isWhole) => {
    number++;
    const head = HEAD.exec(line);
    if (head?.index === 0) return onLine(line, head, number, isWhole);
    if (line === '{' || (!indented && /^\s+\{$/.test(line)))
      indented = { text: line, number, margin: line.slice(0, -1) };
    else if (ELEMENT.test(line)) unwrap(lineInElement, line, number);
    else if (indented && line.startsWith(`${indented.margin}}`)) {
      unwrap(lineInDocument, `${indented.text}}`, indented.number);
      indented = undefined;
    } else if (indented && (head ? /^\s+"/ : /^\s/).test(line) && indented.text.length < MAX_LINE_MIB * 2 ** 20)
      indented.text += line;
    else {
      indented = undefined;
      // What is left of a wrapper that was cut short is no prefix.
      const isWrapper = line[0] === '{' && (unwrap(lineInDocument, line, number) || !isWhole);
      if (head && !isWrapper) onLine(line, head, number, isWhole);
    }
  };
}
