// Checks that includes point up the list of layers and never down it. Takes the files to check.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

/** A file may include its own layer and those before it. */
const LAYERS = [
  "sim/base",
  "sim/math",
  "sim/state",
  "sim/geometry",
  "sim/collision",
  "sim/dynamics",
  "sim/world",
  "sim/controllers",
  "sim/match",
  "threads",
  "protocol",
  "replay",
  "server",
  "client-wasm",
  "cli",
  "examples",
  "bench",
  "tests",
];

/** What the wasm module may take from server/. */
const ROOM = /^server\/room[/.]/;
/** Standard headers that bring I/O, clocks, threads or results that differ between libraries. */
const NOT_IN_SIM = /^(atomic|chrono|ctime|filesystem|fstream|iostream|random|sstream|thread)$/;

/** @type {(path: string) => number} */
const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(`${layer}/`));

/** @type {(file: string, header: string) => string | undefined} */
function projectProblem(file, header) {
  // An ABI's or a schema's generated header, which only its own CMake target provides.
  if (header.startsWith("retick/") || header.endsWith("_generated.h")) return undefined;
  const layer = layerOf(header);
  if (layer < 0 || header.includes("..")) return "is not written from the root, or is in no layer";
  if (layer > layerOf(file)) return `is in ${LAYERS[layer]}, below ${LAYERS[layerOf(file)]}`;
  const inWasm = file.startsWith("client-wasm/") || ROOM.test(file);
  if (inWasm && header.startsWith("server/") && !ROOM.test(header)) {
    return "is part of the host; the wasm module takes only Room from server/";
  }
  return undefined;
}

/** @type {(file: string, header: string) => string | undefined} */
function libraryProblem(file, header) {
  if (!file.startsWith("sim/")) return undefined;
  const foreign = /\/|\.hpp$/.test(header) || NOT_IN_SIM.test(header);
  return foreign
    ? "is not for sim/, which has no I/O, no clock and no library but xxHash"
    : undefined;
}

/** One line for each include that breaks a rule. @type {(file: string, text: string) => string[]} */
export function findProblems(file, text) {
  if (layerOf(file) < 0) return [`${file}: is in no layer; add its folder to ci/includes.mjs`];
  return text.split("\n").flatMap((line, index) => {
    const [, bracket, header] = /^\s*#\s*include\s*(["<])([^">]+)/.exec(line) ?? [];
    if (!header) return [];
    const ours = bracket === '"' || layerOf(header) >= 0;
    const problem = ours ? projectProblem(file, header) : libraryProblem(file, header);
    return problem ? [`${file}:${index + 1}: ${header} ${problem}`] : [];
  });
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const files = process.argv.slice(2);
  const problems = files.flatMap((file) => findProblems(file, readFileSync(file, "utf8")));
  for (const problem of problems) console.error(problem);
  process.exitCode = problems.length > 0 ? 1 : 0;
}
