// Buttons by name. A press that ends before anybody has asked still counts once.

/** A press older than this was not being asked about, and must not fire later. */
const UNREAD_MS = 250;

export class Presses {
  readonly #held = new Set<string>();
  readonly #unread = new Map<string, number>();

  /** A page that loses the focus never hears a key go up, so everything is released then. */
  constructor(signal: AbortSignal) {
    const releaseAll = () => {
      this.#held.clear();
      this.#unread.clear();
    };
    addEventListener("blur", releaseAll, { signal });
    document.addEventListener("visibilitychange", releaseAll, { signal });
  }

  press(name: string): void {
    this.#held.add(name);
    this.#unread.set(name, performance.now());
  }

  release(name: string): void {
    this.#held.delete(name);
  }

  down(name: string): boolean {
    const pressedAt = this.#unread.get(name) ?? -Infinity;
    this.#unread.delete(name);
    return this.#held.has(name) || performance.now() - pressedAt < UNREAD_MS;
  }
}
