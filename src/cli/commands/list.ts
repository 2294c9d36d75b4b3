import { paramHelp, type Spec } from '../../spec/spec.js';
import { bundledNames, importBundled } from '../loading/bundled.js';
import { columns, type Paint, painterFor } from '../output/style.js';

function specText(spec: Spec, paint: Paint): string {
  const rows = Object.entries(spec.defaults).map(([name, value]): [string, string] => {
    const { about, choices } = paramHelp(spec, name);
    return [`-p ${name}=${value}`, choices ? `${about} (${choices.join(', ')})` : about];
  });
  return [
    `${paint('bold', spec.name)}  ${spec.help.about ?? ''}`,
    ...columns(rows, '  ', (text) => paint('cyan', text)),
  ].join('\n');
}

export async function listCommand(): Promise<void> {
  const specs = await Promise.all(bundledNames().map(importBundled));
  const paint = painterFor(process.stdout);
  console.log(
    `${specs.map((spec) => specText(spec, paint)).join('\n\n')}\n\nDefaults are shown. Try: hustings check ${specs[0]!.name}`,
  );
}
