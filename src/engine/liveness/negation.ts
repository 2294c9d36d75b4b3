import type { Liveness } from '../../spec/definition.js';

type Test = (state: number) => boolean;

/** What a behaviour must do to violate a property. */
export interface Negation {
  /** In the end it stays among the states that pass `staysIn`, and keeps coming back to one that passes `returnsTo`. */
  staysIn: Test;
  returnsTo: Test;
  /** It must get there with something owed. `owed` is for the state before, and `undefined` at the start. */
  owes(owed: boolean | undefined, state: number): boolean;
}

const always = (): boolean => true;

/** `answers` are those of the property's tests, by state. */
export function negate(kind: Liveness['kind'], answers: readonly Uint8Array[]): Negation {
  const [from, goal] = [answers[0]!, answers.at(-1)!];
  const unmet: Test = (state) => goal[state] === 0;
  switch (kind) {
    case 'eventually':
      return { staysIn: unmet, returnsTo: always, owes: (owed, state) => owed !== false && unmet(state) };
    case 'alwaysEventually':
      return { staysIn: unmet, returnsTo: always, owes: always };
    case 'eventuallyAlways':
      return { staysIn: always, returnsTo: unmet, owes: always };
    case 'leadsTo':
      return { staysIn: unmet, returnsTo: always, owes: (owed, state) => (owed || from[state] === 1) && unmet(state) };
  }
}
