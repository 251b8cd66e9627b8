// What the matrix asks of each target, and how it explains a wrong answer.
import { cp, mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { ROOT, WORK } from "./programs.mjs";

/**
 * Both run in a folder, and resolve with the lines printed. See tests/catalogue/main.cpp and
 * tests/matrix/verifier.cpp.
 * @typedef {object} Runner
 * @property {(args: string[], folder: string) => Promise<string[]>} catalogue
 * @property {(replays: string[], folder: string) => Promise<string[]>} verify
 *
 * @typedef {{version: string, hashes: Map<string, string[]>}} Golden
 * @typedef {{scene: string, tick: number}} Mismatch
 */

export const GOLDEN = "tests/catalogue/golden.txt";
export const REPLAYS = join(ROOT, "tests/matrix/replays");

/** @type {(path?: string) => Promise<Golden>} */
export async function readGolden(path = join(ROOT, GOLDEN)) {
  const lines = (await readFile(path, "utf8")).trim().split(/\r?\n/);
  const [[, version], ...scenes] = lines.map((line) => line.split(" "));
  return { version, hashes: new Map(scenes.map(([name, ...hashes]) => [name, hashes])) };
}

/** An empty one. @type {(...names: string[]) => Promise<string>} */
export async function freshFolder(...names) {
  const folder = join(WORK, "runs", ...names);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  return folder;
}

/**
 * The first wrong tick of each scene that has one. A tick that is missing, on either side, is wrong.
 * @type {(lines: string[], golden: Golden, resumed: boolean) => Mismatch[]}
 */
export function findMismatches(lines, golden, resumed) {
  /** @type {Map<string, string[]>} */
  const found = new Map();
  for (const [scene, tick, hash] of lines.map((line) => line.split(" "))) {
    const hashes = found.get(scene) ?? [];
    hashes[Number(tick)] = hash;
    found.set(scene, hashes);
  }
  return [...new Set([...golden.hashes.keys(), ...found.keys()])].flatMap((scene) => {
    const [expected, actual] = [golden.hashes.get(scene) ?? [], found.get(scene) ?? []];
    const first = resumed ? Math.max(Math.floor((expected.length - 1) / 2), 0) : 0;
    for (let tick = first; tick < Math.max(expected.length, actual.length); tick++) {
      if (expected[tick] !== actual[tick]) return [{ scene, tick }];
    }
    return [];
  });
}

/**
 * Runs every scene: from the start, leaving mid-run snapshots in the target's folder, or on from the
 * snapshots of the target `from`.
 * @type {(runner: Runner, name: string, golden: Golden, from?: string) => Promise<{ticks: number, mismatches: Mismatch[]}>}
 */
export async function runScenes(runner, name, golden, from) {
  const folder = await freshFolder(name, from ? "resumed" : "halfway");
  if (from) await cp(join(WORK, "runs", from, "halfway"), folder, { recursive: true });
  const lines = await runner.catalogue(["trace", from ? "--resume" : "--halfway"], folder);
  return { ticks: lines.length, mismatches: findMismatches(lines, golden, Boolean(from)) };
}

/** @type {(runner: Runner) => Promise<{name: string, verdict: string, said: string}[]>} */
export async function verifyReplays(runner) {
  const names = (await readdir(REPLAYS)).filter((name) => name.endsWith(".replay"));
  const lines = await runner.verify(names, REPLAYS);
  return names.map((name, i) => {
    const [verdict, ...words] = (lines[i] ?? "failed no answer").split(" ");
    return { name, verdict, said: words.join(" ") };
  });
}

/**
 * A hash says only that something differs. The field comes from comparing the target's snapshot of
 * that tick with that of a witness, which is any build that gives the golden hash there.
 * @type {(mismatch: Mismatch, golden: Golden, runner: Runner, witness: Runner, from?: string) => Promise<string>}
 */
export async function nameField({ scene, tick }, golden, runner, witness, from) {
  const folder = await freshFolder("difference");
  const trace = ["--scene", scene, "--ticks", `${tick}`];
  const shown = await witness.catalogue(["trace", "golden", ...trace], folder);
  if (shown.at(-1) !== `${scene} ${tick} ${golden.hashes.get(scene)?.[tick]}`) {
    return "no build gives the golden hash";
  }
  if (from) await cp(join(WORK, "runs", from, "halfway"), folder, { recursive: true });
  await runner.catalogue(["trace", "actual", ...trace, ...(from ? ["--resume"] : [])], folder);
  return witness.catalogue(["diff", "golden", "actual"], folder).then(
    () => "the records agree, and only their hash differs",
    (error) => error.message.split("\n").at(-1),
  );
}
