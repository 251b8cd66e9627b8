// The targets that are the wasm build in some JavaScript engine. Replays go through the package's
// own code, so their rules run in that engine too.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import puppeteer from "puppeteer-core";
import { linesOf, run, WORK } from "./programs.mjs";

/** @typedef {(program: string) => Promise<string>} Engine Evaluates a script that ends in a promise. */

/** @type {(name: string) => Promise<string>} */
async function bundled(name) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, name)],
    bundle: true,
    write: false,
    format: "iife",
    globalName: "guest",
    logLevel: "error",
  });
  return outputFiles[0].text;
}

/** @type {(folder: string, name: string) => Promise<string>} */
const hexOf = (folder, name) => readFile(join(folder, name), "hex");

/** @type {(bin: string, engine: Engine) => import("./check.mjs").Runner} */
export function wasmRunner(bin, engine) {
  /** @type {(job: object) => Promise<import("./guest.mjs").Answer>} */
  async function ask(job) {
    const parts = [
      await readFile(join(bin, "retick_catalogue.js"), "utf8"),
      await bundled("guest.mjs"),
      `return guest.work(${JSON.stringify(job)}, startCatalogue);`,
    ];
    return JSON.parse(await engine(`(() => {${parts.join("\n")}})()`));
  }
  return {
    async catalogue(args, folder) {
      /** @type {Record<string, string>} */
      const files = {};
      for (const name of await readdir(folder)) files[name] = await hexOf(folder, name);
      const answer = await ask({
        catalogue: await hexOf(bin, "retick_catalogue.wasm"),
        args,
        files,
      });
      for (const [name, hex] of Object.entries(answer.files ?? {})) {
        await writeFile(join(folder, name), hex, "hex");
      }
      return answer.lines;
    },
    async verify(names, folder) {
      const [retick, arena] = [await hexOf(bin, "retick.wasm"), await hexOf(bin, "arena.wasm")];
      const replays = await Promise.all(names.map((name) => hexOf(folder, name)));
      return (await ask({ retick, arena, replays })).lines;
    },
  };
}

/** @type {Engine} */
export async function inNode(program) {
  // Emscripten's code is built for the web, and must not find Node's names.
  return new Function("process", "window", `return ${program}`)(undefined, {});
}

/** @type {(browser: "chrome" | "firefox", executablePath: string) => Engine} */
export const inBrowser = (browser, executablePath) => async (program) => {
  const args = browser === "chrome" ? ["--no-sandbox"] : [];
  const running = await puppeteer.launch({
    browser,
    executablePath,
    args,
    protocolTimeout: 900_000,
  });
  try {
    return String(await (await running.newPage()).evaluate(program));
  } finally {
    await running.close();
  }
};

/** @type {(jsc: string) => Engine} */
export const inJavaScriptCore = (jsc) => async (program) => {
  const file = join(WORK, "jsc.js");
  const ending = ".then(print, (error) => print('failed:', error, error.stack));";
  await mkdir(WORK, { recursive: true });
  await writeFile(file, `${await bundled("shell-globals.mjs")}\n${program}${ending}`);
  const output = await run([jsc, file]);
  const answer = linesOf(output).at(-1);
  if (!answer?.startsWith("{")) throw new Error(output.slice(-2000));
  return answer;
};
