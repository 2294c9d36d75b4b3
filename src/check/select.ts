import type { Definition } from '../spec/definition.js';
import { SpecError } from '../spec/errors.js';
import { quote } from '../text/escape.js';
import { suggest } from '../text/nearest.js';

/** Keeps the named properties, or all of them. One that cannot be checked is refused, never passed over. */
export function selectProperties(definition: Definition, names: readonly string[] | undefined): Definition {
  const known = [...definition.properties, ...definition.liveness].map((property) => property.name);
  for (const name of names ?? []) {
    if (!known.includes(name))
      throw new SpecError(`There is no property ${quote(name)}. ${suggest(name, known, 'properties')}`);
  }
  const wanted = ({ name }: { name: string }): boolean => names?.includes(name) ?? true;
  for (const { name, kind, site } of definition.liveness.filter(wanted)) {
    const message = `Property ${quote(name)} is a liveness property (${kind}), which this version cannot check.`;
    throw new SpecError(`${message} Remove it, or name the other properties with --property.`, { site });
  }
  return { ...definition, properties: definition.properties.filter(wanted), liveness: [] };
}
