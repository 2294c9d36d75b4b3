// What the boxes of the state graph say.
import { withLabels } from '../../present/shown.js';
import { diff } from '../../values/diff.js';
import { type Path, valueAt } from '../../values/path.js';
import { atMost, shortened } from '../../values/text/abridge.js';
import { showPath, showValue } from '../../values/text/values.js';

const MAX_LINES = 6;
const MAX_CHARACTERS = 44;

/** For each state, the fields that tell the states apart. If they are many, those that differ from the first state. */
export function boxLines(whole: readonly unknown[]): string[][] {
  const states = whole.map(withLabels);
  const changed = states.map((state) => diff(states[0], state).map(({ path }) => path));
  const byName = (paths: Path[]): Path[] => [...new Map(paths.map((path) => [showPath(path), path])).values()];
  const varying = byName(changed.flat());
  return states.map((state, at) => {
    const paths = varying.length > MAX_LINES ? changed[at]! : varying;
    const lines = paths.map((path) =>
      shortened(`${showPath(path)}: ${showValue(valueAt(state, path))}`, MAX_CHARACTERS),
    );
    if (lines.length === 0) return ['the start'];
    return lines.length > MAX_LINES ? atMost(lines, MAX_LINES - 1) : lines;
  });
}
