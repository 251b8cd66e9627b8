// `retick build`: writes a game's bundle, and its page if it has one.
import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { readArguments } from "./arguments.ts";
import { Project } from "./project.ts";

export async function run(args: string[]): Promise<void> {
  const options = readArguments(args, "build [FOLDER or RULES]", {
    out: ["", "The folder to write to; dist in the game's folder unless given"],
  });
  const project = new Project(options.folder);
  const out = resolve(options.out || join(project.root, "dist"));
  const { bundle, files } = await project.build(false);
  for (const name of files.keys()) {
    if (project.sources.has(join(out, name)))
      throw new Error(`--out would overwrite ${name}, which is a source`);
  }
  if (files.has("index.html") && existsSync(project.assets))
    await cp(project.assets, out, { recursive: true });
  for (const [name, bytes] of files) {
    await mkdir(dirname(join(out, name)), { recursive: true });
    await writeFile(join(out, name), bytes);
  }
  const shown = relative(".", out) || ".";
  const page = files.has("index.html") ? ` --static ${shown}` : "";
  console.log(
    `wrote ${join(shown, "game.retick")} (${Math.ceil(bundle.length / 1000)} KB)${page && " and the page"}`,
  );
  console.log(`to host it: npx retick serve --game ${join(shown, "game.retick")}${page}`);
}
