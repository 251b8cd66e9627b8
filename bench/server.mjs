// What one core of a server holds. The server has core 0, with all its threads, and the bots core 1.
import { setTimeout as sleep } from "node:timers/promises";
import { startDelayProxy } from "../tools/delay-proxy.mjs";
import { bundleOf, report, serve } from "./program.mjs";

const [RAMP, SECONDS] = [5, 20];
const ONE_TICK_LATE = 'tick_lateness_seconds_bucket{le="0.016667"}';

/** @type {(name: string, game: string, rooms: number, players: number, flags?: string[]) => Promise<void>} */
async function measure(name, game, rooms, players, flags = []) {
  const server = await serve(["--game", game, "--threads", 1, "--max-load-percent", 100], 0);
  const idle = await server.metrics();
  const crowd = ["--rooms", rooms, "--players", players, "--light", "--threads", 1];
  const times = ["--ramp", RAMP, "--trouble-at", RAMP + 4, "--seconds", RAMP + SECONDS + 3];
  const bots = report(["load", server.room, "--game", game, ...crowd, ...times, ...flags], 1);
  await sleep(1000 * (RAMP + 2));
  const samples = [await server.metrics()];
  while (samples.length <= SECONDS) samples.push(await sleep(1000).then(server.metrics));
  const { joined, disconnects, slowest_rejoin_ms } = await bots;
  await server.stop();

  /** @param {string} metric */
  const rise = (metric) => samples[SECONDS][metric] - samples[0][metric];
  const memory = Math.max(...samples.map((sample) => sample.resident_memory_bytes));
  const awake = samples.reduce((sum, sample) => sum + sample.awake_bodies, 0) / samples.length;
  const cells = [
    name,
    ((100 * rise(ONE_TICK_LATE)) / rise("tick_lateness_seconds_count")).toFixed(2),
    ((100 * rise("cpu_seconds_total")) / SECONDS).toFixed(1),
    (memory / 1e6).toFixed(0),
    ((memory - idle.resident_memory_bytes) / rooms / 1e6).toFixed(1),
    (awake / rooms).toFixed(0),
    (rise("bytes_sent_total") / SECONDS / (rooms * players)).toFixed(0),
    `${joined}, ${disconnects}`,
    slowest_rejoin_ms ? slowest_rejoin_ms.toFixed(0) : "",
  ];
  console.log(`| ${cells.join(" | ")} |`);
}

async function lateJoin() {
  const server = await serve(["--game", "arena"]);
  const others = report(["load", server.room, "--game", "arena", "--players", 7, "--seconds", 16]);
  const proxy = await startDelayProxy(server.port, 100, 10e6 / 8);
  const joins = [];
  await sleep(5000);
  while (joins.length < 5) {
    const room = `ws://127.0.0.1:${proxy.port}/rooms/a`;
    const bot = await report(["load", room, "--game", "arena", "--players", 1, "--seconds", 2]);
    joins.push(bot.slowest_join_ms.toFixed(0));
  }
  await others;
  proxy.stop();
  await server.stop();
  console.log(`\nLate joins at 100 ms and 10 Mbit/s, ms: ${joins.join(", ")}`);
}

console.log(
  "| rooms × players | ticks under one tick late, % | CPU, % | memory, MB | MB a room | awake a room |",
  "B/s to a client | joined, dropped | slowest return, ms |\n|---|---|---|---|---|---|---|---|---|",
);
// This much effort keeps a little over 30 bodies a room awake.
const calm = ["--effort", "22"];
await measure("5 × 8", "arena", 5, 8, calm);
await measure("50 × 8", "arena", 50, 8, calm);
await measure("50 × 8, a tenth stop reading", "arena", 50, 8, [...calm, "--stall", "10"]);
await measure("50 × 8, all reconnect at once", "arena", 50, 8, [...calm, "--reconnect"]);
await measure("18 × 8, at full effort", "arena", 18, 8);
await measure("1 × 64, 2,000 crates", await bundleOf("bench/crowd.ts"), 1, 64);
await lateJoin();
