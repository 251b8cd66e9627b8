// Keeps a seat's token through a reload, so that the page comes back as the same player.

export class KeptSeat {
  readonly #key: string;

  constructor(room: URL) {
    this.#key = `retick seat ${room.host}${room.pathname}`;
  }

  /** It is stored only while no page runs, or a duplicated tab would take this one's seat. */
  take(): Uint8Array | undefined {
    try {
      const kept = sessionStorage.getItem(this.#key);
      sessionStorage.removeItem(this.#key);
      return kept ? Uint8Array.from(kept.split(","), Number) : undefined;
    } catch {
      return undefined; // Storage is refused, or this is not a page.
    }
  }

  keep(token: Uint8Array): void {
    try {
      sessionStorage.setItem(this.#key, token.join());
    } catch {
      // Without storage, a reload joins afresh.
    }
  }
}
