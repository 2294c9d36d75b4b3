// An emitter that was made outside the runs, and on which none of them emits, gets its events from something that no
// schedule controls. A timeout would always win against such an event, and the scenario would pass without having heard it.
import { EventEmitter } from 'node:events';
import { SpecError } from '../../spec/errors.js';
import { deepSite, type Site } from '../../spec/site.js';
import { quote } from '../../values/text/escape.js';
import type { Replacement } from './globals.js';

/** What all the runs of one search have done with emitters, among which are `EventTarget`s and the process's signals. */
export class Emitters {
  readonly #controlled = new WeakSet<object>([process, process.stdout, process.stderr]);
  /** Those to which the earlier runs listened, and the running one. One that is in both was made outside. */
  readonly #earlier = new WeakSet<object>();
  readonly #latest = new Set<object>();
  readonly #unheard = new Map<object, { event: string; site: Site }>();

  controls(emitter: object): void {
    this.#controlled.add(emitter);
    this.#latest.delete(emitter);
    this.#unheard.delete(emitter);
  }

  listensTo(emitter: object, event: unknown): void {
    if (this.#controlled.has(emitter) || this.#unheard.has(emitter)) return;
    if (this.#earlier.has(emitter)) this.#unheard.set(emitter, { event: String(event), site: deepSite() });
    else this.#latest.add(emitter);
  }

  /** Returns whether the run listened to something that may or may not be its own. Only a repeat of it can tell. */
  endRun(): boolean {
    if (this.#latest.size === 0) return false;
    for (const emitter of this.#latest) this.#earlier.add(emitter);
    this.#latest.clear();
    return true;
  }

  requireAllControlled(): void {
    for (const { event, site } of this.#unheard.values()) {
      const problem = `The scenario listened for ${quote(event)} on an emitter that was made outside it, and on which no run emits.`;
      const advice = 'No schedule controls its events. Give the code an emitter that the scenario makes.';
      throw new SpecError(`${problem} ${advice}`, { site });
    }
  }
}

const signals: Record<string, object> = {};

/** Any code may listen for the process's own events, such as `exit`. Each signal counts as an emitter apart. */
function sourceOf(emitter: object, event: unknown): object {
  const isSignal = emitter === process && typeof event === 'string' && /^(SIG|message$)/.test(event);
  return isSignal ? (signals[event] ??= {}) : emitter;
}

export function emitterFunctions(): Replacement[] {
  const noting = (owner: object, key: string, note: 'controls' | 'listensTo'): Replacement => ({
    owner,
    key,
    call(run, [event], callOriginal, self) {
      run.usage.emitters[note](sourceOf(self as object, event), event);
      return callOriginal();
    },
  });
  return [
    // The constructor calls `init`, and `once` calls `on`.
    noting(EventEmitter, 'init', 'controls'),
    noting(EventEmitter.prototype, 'emit', 'controls'),
    ...['on', 'addListener', 'prependListener'].map((key) => noting(EventEmitter.prototype, key, 'listensTo')),
    noting(process, 'emit', 'controls'),
    noting(EventTarget.prototype, 'dispatchEvent', 'controls'),
    noting(EventTarget.prototype, 'addEventListener', 'listensTo'),
  ];
}
