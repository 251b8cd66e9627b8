// A set of callbacks.
import * as check from "../abi/check.ts";

export class Listeners<Value> {
  readonly #listeners = new Set<(value: Value) => void>();

  /** Returns the function that removes it again. */
  add(listener: (value: Value) => void): () => void {
    if (typeof listener !== "function") check.refuse("listener", "a function", listener);
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** As with DOM events, a listener that throws is reported as uncaught and stops no other. */
  tell(value: Value): void {
    for (const listener of [...this.#listeners]) {
      try {
        listener(value);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
