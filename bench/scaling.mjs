// What one awake body costs the wasm module, in time and in memory, as a world of stacks grows.
import { Engine } from "../client-wasm/dist/index.js";
import { figure, meanOfBest, printTable } from "./table.mjs";

const HEIGHT = 4;
const [WARMUP_TICKS, TIMED_TICKS, REPEATS] = [10, 15, 3];

/** @param {number} count */
async function run(count) {
  const engine = await Engine.load();
  const world = engine.createWorld({ settings: { sleep: false } });
  const side = Math.ceil(Math.sqrt(count / HEIGHT));
  world.createBody({
    type: "static",
    shape: { type: "box", halfExtents: [2 * side, 1, 2 * side] },
    position: [side, -1, side],
  });
  for (let i = 0; i < count; i++) {
    const stack = Math.floor(i / HEIGHT);
    world.createBody({
      shape: { type: "box", halfExtents: [0.5, 0.5, 0.5] },
      position: [2 * (stack % side), 0.5 + (i % HEIGHT), 2 * Math.floor(stack / side)],
    });
  }
  const times = Array.from({ length: WARMUP_TICKS + TIMED_TICKS }, () => {
    const start = performance.now();
    world.step();
    return performance.now() - start;
  });
  if (world.stats().bodies !== count) throw new Error("not every body was solved");
  return { times: times.slice(WARMUP_TICKS), heapBytes: engine.heapBytes };
}

const counts = [10_000, 100_000];
const runs = counts.map(() => /** @type {Awaited<ReturnType<typeof run>>[]} */ ([]));
for (let repeat = 0; repeat < REPEATS; repeat++) {
  for (const [i, count] of counts.entries()) runs[i].push(await run(count));
}
printTable(
  ["awake bodies", "step, ms", "ns a body", "heap bytes a body"],
  counts.map((count, i) => {
    const ms = meanOfBest(runs[i].map(({ times }) => times));
    const each = [(1e6 * ms) / count, runs[i][0].heapBytes / count].map(Math.round);
    return [count.toLocaleString("en"), figure(ms), ...each.map(String)];
  }),
);
