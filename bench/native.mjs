// The native step on one thread and on two, beside the wasm step on one and on two, in one run.
//   ./dev bench native [--scenes a,b] [--repeats N] [--peer PROGRAM]
// A peer is given a scene file, and prints {"steps_ms": [...]}, or {} if it cannot run the scene.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { createOn } from "./engines/retick.mjs";
import { PROGRAM, SCRATCH } from "./program.mjs";
import { makeScene, sceneNames } from "./scenes.mjs";
import { figure, meanOfBest, printTable } from "./table.mjs";

/** @import { Scene } from "./scenes.mjs" */
/** @typedef {(scene: Scene, file: string) => Promise<number[] | undefined>} Runner */

const { values: flags } = parseArgs({
  options: {
    scenes: { type: "string", default: sceneNames.join() },
    repeats: { type: "string", default: "3" },
    peer: { type: "string" },
  },
});

/** @type {(program: string, args: string[]) => number[] | undefined} */
const timesOf = (program, args) => JSON.parse(String(execFileSync(program, args))).steps_ms;

/** With AVX2's 8 lanes, and with the history that the wasm adapter keeps. @type {(threads: number) => Runner} */
const native = (threads) => async (scene, file) =>
  timesOf(PROGRAM, [
    ...["sim", file, "--json", "--times", "--lanes", "8", "--threads", `${threads}`],
    ...["--history", scene.impulses.length > 0 ? "64" : "0"],
  ]);

/** @type {(threads: number) => Runner} */
const wasm = (threads) => async (scene) => {
  const simulation = await createOn(scene, threads);
  const rays = Float64Array.from(scene.rays ?? []);
  const distances = new Float64Array(rays.length / 7);
  const times = [];
  for (let tick = 0; tick < scene.warmupTicks + scene.timedTicks; tick++) {
    const start = performance.now();
    for (const push of scene.impulses[tick] ?? []) simulation.applyImpulse(...push);
    simulation.step();
    if (scene.rays) simulation.castRays?.(rays, distances);
    times.push(performance.now() - start);
  }
  simulation.dispose();
  return times.slice(scene.warmupTicks);
};

const { peer } = flags;
const runners = [native(1), native(2), wasm(1), wasm(2)];
if (peer) runners.push(async (_, file) => timesOf(peer, [file]));

const rows = [];
const peerRatios = [];
for (const scene of flags.scenes.split(",").map(makeScene)) {
  console.error(scene.name);
  const file = join(SCRATCH, "scene.json");
  writeFileSync(file, JSON.stringify(scene));
  const repeats = runners.map(() => /** @type {number[][]} */ ([]));
  for (let repeat = 0; repeat < Number(flags.repeats); repeat++) {
    for (const [i, run] of runners.entries()) repeats[i].push((await run(scene, file)) ?? []);
  }
  const [one, two, wasmOne, wasmTwo, theirs] = repeats.map(meanOfBest);
  const times = [one, one / two, wasmOne, wasmOne / wasmTwo, wasmOne / one];
  const row = [scene.name, ...times, ...(peer ? [theirs, theirs / one] : [])];
  rows.push(row.map((cell) => (typeof cell === "number" ? figure(cell) : cell)));
  if (theirs) peerRatios.push(theirs / one);
}
printTable(
  [
    ...["scene", "native, ms", "× on 2 threads", "wasm, ms", "× on 2 threads", "wasm / native"],
    ...(peer ? [`${basename(peer)}, ms`, `${basename(peer)} / native`] : []),
  ],
  rows,
);
if (peer) {
  const mean = peerRatios.reduce((a, b) => a * b, 1) ** (1 / peerRatios.length);
  console.log(`Geometric mean against ${basename(peer)}: ${figure(mean)}×`);
}
