// The generator's command line, which cmake/abi.cmake runs.
//   generate.mjs cpp FOLDER DECLARATION         NAME.h, NAME_convert.hpp and NAME.cpp
//   generate.mjs typescript DECLARATION...      the bindings, with those that they import
//   generate.mjs exports FILE DECLARATION...    the export list of a wasm module
//   generate.mjs quickjs FILE OFFER             the binding for rules on the server
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { emitHeader } from "./emit-c.mjs";
import { emitConversions, emitGlue } from "./emit-cpp.mjs";
import { emitQuickJs } from "./emit-quickjs.mjs";
import { emitBinding } from "./emit-ts.mjs";
import { exportedNames, withImports } from "./model.mjs";

/** @import { Declaration } from "./declare.mjs" */

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** What the TypeScript runtime itself calls; see sim/match/abi/abi.h. */
const RUNTIME_EXPORTS = ["malloc", "free", "retick_last_error", "retick_host_callback"];

/** Leaves an unchanged file alone, so that nothing is rebuilt. @type {(path: string, text: string) => void} */
function update(path, text) {
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** @type {(path: string) => Promise<Declaration>} */
const load = async (path) => (await import(pathToFileURL(path).href)).default;
/** @type {(paths: string[]) => Promise<Declaration[]>} */
const loadAll = async (paths) => [
  ...new Set((await Promise.all(paths.map(load))).flatMap(withImports)),
];

const [command, ...args] = process.argv.slice(2);
if (command === "cpp") {
  const declaration = await load(args[1]);
  const stem = join(args[0], declaration.name);
  update(`${stem}.h`, emitHeader(declaration));
  update(`${stem}_convert.hpp`, emitConversions(declaration));
  update(`${stem}.cpp`, emitGlue(declaration));
} else if (command === "typescript") {
  for (const each of await loadAll(args)) update(join(ROOT, each.typescript), emitBinding(each));
} else if (command === "exports") {
  const names = [...RUNTIME_EXPORTS, ...(await loadAll(args.slice(1))).flatMap(exportedNames)];
  update(args[0], names.map((name) => `_${name}\n`).join(""));
} else if (command === "quickjs") {
  update(args[0], emitQuickJs((await import(pathToFileURL(args[1]).href)).default));
} else {
  throw new Error(`unknown command "${command}": expected cpp, typescript, exports or quickjs`);
}
