// Watcher: says when any of some files has been saved.
import { existsSync, type FSWatcher, watch } from "node:fs";
import { dirname, join, sep } from "node:path";

/** An editor's save is several writes. */
const SETTLE_MS = 60;

/** It watches folders, because many editors save by putting a new file in the old one's place. */
export class Watcher {
  readonly #folders = new Map<string, FSWatcher>();
  readonly #changed: () => void;
  #files = new Set<string>();
  #anyFile = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** With `anyFile`, a new file beside them counts too: it may be the one that a build lacked. */
  follow(files: Set<string>, anyFile: boolean): void {
    this.#files = files;
    this.#anyFile = anyFile;
    for (const folder of [...files].map((file) => dirname(file))) {
      if (
        this.#folders.has(folder) ||
        folder.includes(`${sep}node_modules${sep}`) ||
        !existsSync(folder)
      )
        continue;
      const watcher = watch(folder, (_, name) => this.#notice(join(folder, name ?? "")));
      this.#folders.set(
        folder,
        watcher.on("error", () => this.#folders.delete(folder)),
      );
    }
  }

  #notice(path: string): void {
    if (
      !this.#files.has(path) &&
      !(this.#anyFile && /\.([cm]?[jt]sx?|json|css|gl[bt]f?|obj|bin)$/i.test(path))
    )
      return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#changed, SETTLE_MS);
  }
}
