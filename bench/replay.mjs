// What a replay of the arena costs: its size, and the time and memory of verifying it.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROGRAM, report, SCRATCH } from "./program.mjs";

const TEN_MINUTES = 36_000;
const BOTS = ["match", "--game", "arena", "--players", 8];

/** @param {number} ticks */
async function recorded(ticks) {
  const file = join(SCRATCH, `${ticks}.replay`);
  await report([...BOTS, "--ticks", ticks, "--record", file]);
  return file;
}

/** The whole command, by the clock. Its peak memory needs Linux. @param {string} file */
async function verify(file) {
  const began = performance.now();
  const child = spawn(PROGRAM, ["replay", "verify", file], { stdio: ["ignore", "ignore", "pipe"] });
  let kilobytes = 0;
  for (; child.exitCode === null; await sleep(20)) {
    try {
      const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"));
      kilobytes = Number(peak?.[1] ?? kilobytes);
    } catch {
      // It has just ended.
    }
  }
  if (child.exitCode !== 0) throw new Error(`${file} did not verify`);
  return { ms: performance.now() - began, megabytes: (kilobytes * 1024) / 1e6 };
}

const file = await recorded(TEN_MINUTES);
const { bytes } = await report(["replay", "info", file]);
for (const [part, size] of Object.entries(bytes))
  console.log(`${part}: ${(size / 1e6).toFixed(2)} MB`);

let [bare, verifying, memory] = [Infinity, Infinity, 0];
for (let repeat = 0; repeat < 3; repeat++) {
  const { tick_ms } = await report([...BOTS, "--ticks", TEN_MINUTES]);
  const { ms, megabytes } = await verify(file);
  [bare, verifying, memory] = [
    Math.min(bare, tick_ms * TEN_MINUTES),
    Math.min(verifying, ms),
    megabytes,
  ];
}
console.log(
  `verifying: ${verifying.toFixed(0)} ms, ${(verifying / bare).toFixed(2)}× the bare steps`,
);
const { megabytes } = await verify(await recorded(10 * TEN_MINUTES));
console.log(
  `peak memory: ${memory.toFixed(1)} MB, and ${megabytes.toFixed(1)} MB at ten times the length`,
);
