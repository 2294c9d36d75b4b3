/** Wider states get a loop, which is far less code. */
const MAX_UNROLLED = 32;

/** Source text that runs a statement for each word of a state, given the word's number as text. */
export type EachWord = (statement: (word: string) => string) => string;

/**
 * Compiles a function once for each width of state. V8 does not unroll loops, and in the innermost ones, over two or
 * three words, the looping costs more than the work. The text is ours and numbers alone: nothing of a spec is in it.
 */
export function forEachWidth<F>(source: (words: number, eachWord: EachWord) => string): (words: number) => F {
  const compiled: F[] = [];
  function compile(words: number): F {
    const eachWord: EachWord = (statement) =>
      words > MAX_UNROLLED
        ? `for (let word = 0; word < ${words}; word++) { ${statement('word')} }`
        : Array.from({ length: words }, (_, word) => `{ ${statement(String(word))} }`).join('\n');
    return new Function(`'use strict'; return ${source(words, eachWord)}`)();
  }
  return (words) => (compiled[words] ??= compile(words));
}

/** Source text that runs a statement this many times. */
export function repeated(times: number, statement: string): string {
  return `{ ${statement} }\n`.repeat(times);
}
