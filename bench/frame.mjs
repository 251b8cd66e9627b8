// A whole client frame of the shooter, but for drawing: Chromium at a quarter of its speed, 150 ms from
// the server, with eight players whose sticks never rest. The server and the bots keep to core 1.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { startDelayProxy } from "../tools/delay-proxy.mjs";
import { bundleOf, ROOT, report, SCRATCH, serve } from "./program.mjs";

const [WARM_UP, SECONDS] = [10, 30];

/**
 * Runs in the page. The budget and the input delay are off, so that every rollback has its full depth.
 * @param {{ library: string, warmUp: number, seconds: number }} given
 */
async function play({ library, warmUp, seconds }) {
  /** @type {typeof import("../client-wasm/dist/index.js")} */
  const { connect, loadGame } = await import(library);
  const options = { predictionBudgetMs: 1000, inputDelayMs: { most: 0 } };
  const match = await connect("rooms/a", await loadGame(), options);
  const began = performance.now();
  const time = () => (performance.now() - began) / 1000;
  match.onInput(() => ({
    move: [Math.sin(2 * time()), Math.cos(time())],
    yaw: time(),
    fire: true,
  }));
  /** @type {number[]} */
  const frames = [];
  let [rollbacks, depth] = [0, 0];
  while (time() < warmUp + seconds) {
    await new Promise(requestAnimationFrame);
    const [before, start] = [match.stats().rollbacks, performance.now()];
    match.update();
    if (match.poses.count === 0 || time() < warmUp) continue;
    frames.push(performance.now() - start);
    rollbacks += match.stats().rollbacks - before;
    depth += match.stats().predictionTicks;
  }
  frames.sort((a, b) => a - b);
  const [p50, p90, p99] = [0.5, 0.9, 0.99].map((share) =>
    frames[Math.floor(share * frames.length)].toFixed(1),
  );
  const { desyncs, roundTripMs } = match.stats();
  const [players, predictionTicks] = [match.players.length, depth / frames.length];
  return {
    p50,
    p90,
    p99,
    frames: frames.length,
    rollbacks,
    predictionTicks,
    roundTripMs,
    players,
    desyncs,
  };
}

const game = await bundleOf("examples/shooter/rules.ts");
const site = join(SCRATCH, "site");
cpSync(join(ROOT, "client-wasm/dist"), site, { recursive: true });
writeFileSync(join(site, "index.html"), "<!doctype html>");
const server = await serve(["--game", game, "--static", site], 1);
const proxy = await startDelayProxy(server.port, 150);
const browser = await chromium.launch({ executablePath: process.env.RETICK_CHROMIUM });
const page = await browser.newPage();
await page.goto(`http://127.0.0.1:${proxy.port}/`);
await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", {
  rate: 4,
});

const crowd = ["--players", 7, "--threads", 1, "--seconds", WARM_UP + SECONDS + 10];
const bots = report(["load", server.room, "--game", game, ...crowd], 1);
console.log(await page.evaluate(play, { library: "/index.js", warmUp: WARM_UP, seconds: SECONDS }));
await browser.close();
await bots;
proxy.stop();
await server.stop();
