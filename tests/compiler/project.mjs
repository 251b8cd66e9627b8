// Writes small games to a temporary folder and compiles them. A stand-in for the rules' runtime
// hands the game back as it is, so that a test can call into it.
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { runInThisContext } from "node:vm";
import { Runtime } from "../../client-wasm/dist/abi/runtime.js";
import { compileRules } from "../../client-wasm/dist/compiler/index.js";
import * as mathAbi from "../../client-wasm/dist/generated/math.js";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "retick-compiler-")));
after(() => rmSync(scratch, { recursive: true, force: true }));

/** Returns the new folder. */
export function write(files, name = "game") {
  const root = join(mkdtempSync(join(scratch, "p")), name);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export function standIn(name = "dist") {
  const library = write(
    {
      "rules/start.js": "export const start = (game) => game;",
      "rules/index.js": `
        import { errorCodeValues } from "../generated/base.js";
        import * as abi from "../generated/world.js";
        let calls = 0;
        export const defineGame = (game) => game;
        export const table = () => ({ set: (key) => key });
        export const step = (world) => [abi.worldStep("runtime", world), errorCodeValues.notFound];
        export function unlinted(x) {
          try { return [++calls, Math.sin(x), x ** 0.3]; } catch { return Date.now(); }
        }`,
    },
    name,
  );
  cpSync("client-wasm/dist/generated", join(library, "generated"), { recursive: true });
  return library;
}

export const library = standIn();

/** `files` is the text of rules.ts, or texts by path. */
export function compile(files, name) {
  const root = write(typeof files === "string" ? { "rules.ts": files } : files, name);
  return compileRules("rules.ts", { root, library });
}

export const wasmHost = {
  abi: mathAbi,
  runtime: await Runtime.load("client-wasm/dist/retick.wasm"),
};

export const evaluate = (script, host = wasmHost) =>
  runInThisContext(script, { filename: "game.js" })(host);

/** The default export of the compiled files. */
export const run = async (files, host) => evaluate((await compile(files)).script, host);
