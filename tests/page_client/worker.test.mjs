// A match that plays in a worker, against the real server.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, loadGame, playOffline } from "retick";
import { startDelayProxy } from "../../tools/delay-proxy.mjs";
import { followMatch, needsChromium, openPage } from "../browser/pages.mjs";
import { servePuppet } from "../browser/puppet.mjs";
import { ARENA_WASM } from "../browser/server.mjs";
import { serve, until } from "../host/program.mjs";
import { built, GAMES, written } from "../rules/build.mjs";

const worker = true;

test("its world, poses and events are those of any match", async (t) => {
  const server = await serve(t, ["--step-threads", "2"]);
  const match = await connect(server.room("a"), await loadGame(ARENA_WASM), { worker });
  t.after(() => match.close());
  const ball = await until(() => match.world.get("player", match.player)?.ball);
  await until(() => !match.world.body(ball).awake);
  assert.deepEqual([...match.poses.ids], match.world.bodies());
  const [x, , z] = match.poses.position(ball);
  assert.equal(match.world.castRay({ origin: [x, 10, z], direction: [0, -1, 0] }).shape.body, ball);

  const heard = [];
  match.onEvent("fired", (event) => heard.push(event));
  match.onInput(() => ({ fire: true }));
  const shot = await until(() => heard.find(({ stage }) => stage === "confirmed"));
  assert.ok(heard.some((e) => e.subject === shot.subject && e.stage === "predicted"));
  assert.deepEqual([...match.poses.ids], match.world.bodies());
  assert.equal(match.stats().desyncs, 0);

  await server.stop();
  assert.equal((await match.closed).code, "shuttingDown");
  assert.deepEqual([match.status, match.poses.count > 300], ["closed", true]);
});

test("it leaves, ends and fails to join as any match does", async (t) => {
  const puppet = await built(t, join(GAMES, "puppet.ts"));
  const server = await serve(t, ["--game", puppet.file]);
  const stayer = await puppet.join(server.room("a"), { worker });
  const leaver = await puppet.join(server.room("a"), { worker });
  const watcher = await puppet.join(server.room("a"), { worker, spectate: true });
  assert.throws(() => watcher.sendCommand("win"), /a spectator cannot send commands/);
  await until(() => stayer.players.length === 2);
  leaver.close();
  assert.deepEqual([leaver.status, (await leaver.closed).code], ["closed", "left"]);
  await server.logs(/ left /);
  stayer.sendCommand("win");
  assert.equal((await stayer.closed).code, "finished");
  assert.deepEqual(stayer.result, { winner: 0, prize: 1 });

  const refused = (options, error) =>
    assert.rejects(puppet.join(server.room("b"), { worker, ...options }), error);
  await refused({ clipSeconds: 5 }, /keeps no clips/);
  await refused({ smoothingMs: -1 }, { name: "RetickError", code: "invalidArgument" });
  await refused({ signal: AbortSignal.timeout(1) }, { name: "TimeoutError" });
  const lost = await loadGame(puppet.bundle, { workerScript: "./no/such.js" });
  await assert.rejects(connect(server.room("b"), lost, { worker }), { code: "io" });
  await server.stop();
  await refused({}, { name: "ConnectionError", code: "unreachable" });
});

test("leaving cancels the events that were only predicted", async (t) => {
  const proxy = await startDelayProxy((await serve(t)).port, 300);
  t.after(proxy.stop);
  const room = `ws://127.0.0.1:${proxy.port}/rooms/a`;
  const match = await connect(room, await loadGame(ARENA_WASM), { worker });
  const stages = [];
  match.onEvent("fired", ({ stage }) => {
    if (stages.push(stage) === 1) queueMicrotask(() => match.close());
  });
  match.onInput(() => ({ fire: true }));
  assert.throws(() => match.sendCommand("x".repeat(1025)), { code: "limitReached" });
  await match.closed;
  assert.equal(stages[0], "predicted");
  assert.equal(stages.filter((stage) => stage === "predicted").length, stages.length / 2);
});

test("a match that ends as its player joins still closes", async (t) => {
  const rules = `export default defineGame({ name: "brief", join: (world) => world.end("over") });`;
  const { game } = await built(t, written(t, rules));
  for (const worker of [false, true]) {
    const ending = playOffline(game, { worker }).then((match) => match.closed);
    assert.equal((await ending.catch((error) => error)).code, "finished");
  }
});

test("it plays offline too", async (t) => {
  const { game } = await built(t, join(GAMES, "puppet.ts"));
  const match = await playOffline(game, { worker, options: new Proxy({ prize: 7 }, {}) });
  match.sendCommand("win");
  await match.closed;
  assert.deepEqual(match.result, { winner: 0, prize: 7 });
});

test("a page draws on while its worker is busy, and keeps its seat", needsChromium, async (t) => {
  const script = `
    const game = await Retick.loadGame("game.retick", { threads: 2 });
    globalThis.match = await Retick.connect("rooms/a", game, { worker: true });
    match.onInput(() => ({ push: 1 }));
    globalThis.updates = 0;
    match.onUpdate(() => updates++);`;
  const { puppet, server } = await servePuppet(t, script, ["--isolate"]);
  const other = await puppet.join(server.room("a"));
  const page = await openPage(t, server.url);
  await followMatch(page);
  await until(() => other.world.player(1)?.state.pushed === 1);
  await page.waitForFunction(() => match.player.state.pushed === 1);

  // A long rollback, as far as the page can tell: the worker does nothing else for a second.
  const counts = () => page.evaluate(() => [updates, match.stats().confirmedTick]);
  const busy = page.workers()[0].evaluate(() => {
    for (const end = Date.now() + 1000; Date.now() < end; );
  });
  const seen = [];
  for (let done = false; !done; done = await Promise.race([busy.then(() => true), sleep(20)])) {
    seen.push(await counts());
  }
  const drawnAtOneTick = ([frames, tick]) => seen.some(([f, t]) => t === tick && f >= frames + 5);
  assert.ok(seen.some(drawnAtOneTick), JSON.stringify(seen));
  const [, stalledAt] = seen.at(-1);
  await until(async () => (await counts())[1] > stalledAt + 60);

  await page.reload();
  await followMatch(page);
  assert.deepEqual(await page.evaluate(() => [match.slot, match.stats().desyncs]), [1, 0]);
  assert.deepEqual(page.errors, []);
});
