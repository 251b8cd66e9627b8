// The files that go into a script: how they are read, whose they are and what they are called.
import { readFile } from "node:fs/promises";
import { isAbsolute, relative, resolve, sep } from "node:path";

export interface Source {
  /** The same on every machine, given the same project. */
  name: string;
  owner: "game" | "dependency" | "retick";
}

/** Text with no byte-order mark and with plain line feeds, however it was saved. */
function decode(bytes: Uint8Array): string {
  let encoding = "utf-8";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) encoding = "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) encoding = "utf-16be";
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}

const slashed = (path: string) => path.replaceAll(sep, "/");

export class Sources {
  readonly root: string;
  /** The folder of this package's compiled modules. */
  readonly library: string;
  readonly #read = new Set<string>();

  constructor(root: string, library: string) {
    this.root = root;
    this.library = library;
  }

  async read(path: string): Promise<string> {
    this.#read.add(path);
    // A dependency's own map would point at files that were never read.
    return decode(await readFile(path)).replace(/^\/\/[#@] sourceMappingURL=.*$/gm, "");
  }

  /** The absolute paths of all that was read, but for this package's own. */
  get watched(): string[] {
    return [...this.#read].filter((path) => this.describe(path).owner !== "retick").sort();
  }

  /** `path` is absolute, or from the root. */
  describe(path: string): Source {
    const absolute = resolve(this.root, path);
    const inLibrary = relative(this.library, absolute);
    if (inLibrary.split(sep)[0] !== ".." && !isAbsolute(inLibrary)) {
      return { name: `retick/${slashed(inLibrary)}`, owner: "retick" };
    }
    const name = slashed(relative(this.root, absolute));
    const installed = name.lastIndexOf("node_modules/");
    return installed < 0
      ? { name, owner: "game" }
      : { name: name.slice(installed), owner: "dependency" };
  }

  /** The file behind an entry of the bundler's source map, which may be escaped as in a URL. */
  mapped(source: string): Source {
    if (this.#read.has(resolve(this.root, source))) return this.describe(source);
    const path = resolve(
      this.root,
      decodeURIComponent(source.replace(/^file:\/\/(\/(?=\w:))?/, "")),
    );
    return this.#read.has(path)
      ? this.describe(path)
      : { name: "retick/entry.js", owner: "retick" };
  }
}
