// The matrix's part inside a JavaScript engine. It is bundled, and a job and its answer are JSON.
import { loadGame, readReplay, verifyReplay } from "../../client-wasm/src/index.ts";

/**
 * Bytes are hexadecimal.
 * @typedef {{catalogue: string, args: string[], files: Record<string, string>}} CatalogueJob
 * @typedef {{retick: string, arena: string, replays: string[]}} VerifyJob
 * @typedef {{lines: string[], files?: Record<string, string>}} Answer
 * @typedef {{callMain(args: string[]): number, FS: {mkdir(path: string): void,
 *   chdir(path: string): void, readdir(path: string): string[],
 *   readFile(path: string): Uint8Array, writeFile(path: string, bytes: Uint8Array): void}}} Program
 */

/** @type {(text: string) => Uint8Array<ArrayBuffer>} */
const bytesOf = (text) =>
  new Uint8Array(text.length / 2).map((_, i) => Number.parseInt(text.slice(2 * i, 2 * i + 2), 16));
/** @type {(bytes: Uint8Array) => string} */
const textOf = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(job: CatalogueJob, start: (settings: object) => Promise<Program>) => Promise<Answer>} */
async function runCatalogue({ catalogue, args, files }, start) {
  /** @type {string[]} */
  const lines = [];
  /** @type {(line: string) => number} */
  const print = (line) => lines.push(line);
  const { FS, callMain } = await start({ wasmBinary: bytesOf(catalogue), print, printErr: print });
  FS.mkdir("/files");
  FS.chdir("/files");
  for (const [name, text] of Object.entries(files)) FS.writeFile(name, bytesOf(text));
  if (callMain(args) !== 0) throw new Error(lines.slice(-5).join("\n"));
  const made = FS.readdir(".").filter((name) => !name.startsWith(".") && !(name in files));
  return {
    lines,
    files: Object.fromEntries(made.map((name) => [name, textOf(FS.readFile(name))])),
  };
}

/** As a page would. @type {(job: VerifyJob) => Promise<Answer>} */
async function verifyAll({ retick, arena, replays }) {
  const options = { wasm: await WebAssembly.compile(bytesOf(retick)) };
  const lines = [];
  for (const file of replays.map(bytesOf)) {
    try {
      const { bundle } = await readReplay(file, options);
      const game = await loadGame(bundle ?? bytesOf(arena), options);
      lines.push(`verified ${(await verifyReplay(file, game)).lastHash.toString(16)}`);
    } catch (error) {
      lines.push(`failed ${error instanceof Error ? error.message : error}`);
    }
  }
  return { lines };
}

/** @type {(job: CatalogueJob | VerifyJob, start: Parameters<typeof runCatalogue>[1]) => Promise<string>} */
export async function work(job, start) {
  return JSON.stringify(await ("args" in job ? runCatalogue(job, start) : verifyAll(job)));
}
