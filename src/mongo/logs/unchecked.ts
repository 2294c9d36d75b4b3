import { listOf } from '../words.js';

const MAX_TERMS_LISTED = 8;

/** What could not be checked, with each kind of thing said once. */
export class Unchecked {
  readonly #terms = new Map<string, Set<number>>();

  add(what: string): void {
    if (!this.#terms.has(what)) this.#terms.set(what, new Set());
  }

  inTerm(term: number, what: string): void {
    this.add(what);
    this.#terms.get(what)!.add(term);
  }

  sentences(): string[] {
    return [...this.#terms].map(([what, terms]) => {
      const listed = [...terms].slice(0, MAX_TERMS_LISTED).map(String);
      if (terms.size > listed.length) listed.push(`${terms.size - listed.length} more`);
      return terms.size === 0 ? `${what}.` : `${what} (${terms.size > 1 ? 'terms' : 'term'} ${listOf(listed)}).`;
    });
  }
}
