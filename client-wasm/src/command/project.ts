// A game's folder: its rules, its page, and the files that they become.
import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { buildGame } from "../node/build-game.ts";
import { DIST } from "./package.ts";
import { buildPage } from "./page.ts";

/** By their names from the page's root. */
export type Files = Map<string, Uint8Array<ArrayBuffer>>;

const RULES = ["rules.ts", "src/rules.ts", "rules.js", "src/rules.js"];
/** A page fetches the last two only if it asks for threads or a worker. */
const PACKAGE_FILES = ["retick.wasm", "retick-threads.wasm", "retick-worker.js"];

export class Project {
  readonly root: string;
  readonly rules: string;
  /** Its files are served as they are. */
  readonly assets: string;
  /** All that the builds so far have read. */
  readonly sources = new Set<string>();

  /** `given` is the folder, or the rules' own file. */
  constructor(given = ".") {
    const isFile = statSync(given, { throwIfNoEntry: false })?.isFile();
    const folder = resolve(isFile ? dirname(given) : given);
    const rules = isFile
      ? resolve(given)
      : RULES.map((name) => join(folder, name)).find(existsSync);
    if (!rules)
      throw new Error(`there is no rules.ts in ${folder}; \`retick create\` makes a game`);
    this.root = folder;
    this.rules = rules;
    this.assets = join(folder, "public");
    this.sources.add(rules);
  }

  /** The bundle, and the page if the folder has an index.html. */
  async build(development: boolean): Promise<{ bundle: Uint8Array<ArrayBuffer>; files: Files }> {
    const levelFiles: string[] = [];
    const { bundle, warnings } = await buildGame(this.rules, {
      sourceMap: development,
      onFile: (path, role) => {
        this.sources.add(path);
        if (role === "level") levelFiles.push(path);
      },
    });
    for (const warning of warnings) console.warn(`warning: ${warning}`);
    const files: Files = new Map([["game.retick", bundle]]);
    const index = join(this.root, "index.html");
    this.sources.add(index);
    if (!existsSync(index)) return { bundle, files };

    for (const [name, bytes] of await buildPage(index, development, this.sources))
      files.set(name, bytes);
    for (const name of PACKAGE_FILES) files.set(name, await readFile(join(DIST, name)));
    // A page usually draws the very file that the rules collide with.
    for (const path of levelFiles) {
      const name = relative(this.root, path);
      const inside =
        !name.startsWith("..") && !isAbsolute(name) && !path.startsWith(this.assets + sep);
      if (inside) files.set(name.replaceAll(sep, "/"), await readFile(path));
    }
    return { bundle, files };
  }
}
