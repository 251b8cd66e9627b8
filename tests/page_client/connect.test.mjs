// The package's connect, Match and verifyReplay, under Node and against the real server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { connect, loadGame, verifyReplay } from "retick";
import { startDelayProxy } from "../../tools/delay-proxy.mjs";
import { ARENA_WASM, BUILD, startServer, until } from "../browser/server.mjs";

const game = await loadGame(ARENA_WASM);
const ballOf = (match) =>
  until("the ball is in", () => match.world.get("player", match.player)?.ball);

test("a game describes itself, and a module with no game is refused", async () => {
  assert.deepEqual(game, { name: "arena", version: 1, tickRate: 60, maxPlayers: 8 });
  await assert.rejects(loadGame(join(BUILD, "wasm/bin/retick.wasm")), /holds no Retick game/);
});

test("bad arguments are refused by name", async (t) => {
  const { room } = await startServer(t);
  await assert.rejects(connect("lobby", game), { name: "RetickError", message: /url/ });
  await assert.rejects(connect(room, { ...game }), /a game from loadGame/);
  await assert.rejects(connect(room, game, { join: "x".repeat(1025) }), { code: "limitReached" });

  const match = await connect(room, game);
  assert.throws(() => match.world.get("crates", 1), /no component "crates"; it has: round, player/);
  assert.throws(() => match.onEvent("boom", () => {}), /no event "boom"/);
  match.onInput(() => ({ move: [Number.NaN, 0] }));
  assert.throws(() => match.update(), /move/);
  match.onInput(() => ({}));
  assert.equal(match.status, "playing");
});

test("poses, shapes and components describe the same bodies", async (t) => {
  const match = await connect((await startServer(t)).room, game);
  const ball = await ballOf(match);
  await until("the ball rests", () => !match.world.body(ball).awake);
  const { count, ids, positions, rotations } = match.poses;
  assert.deepEqual([...ids], match.world.bodies());
  assert.deepEqual([positions.length, rotations.length], [3 * count, 4 * count]);
  assert.equal(match.world.keys("crate").length, 300);

  const at = 3 * [...ids].indexOf(ball);
  const { shape } = match.world.shape(match.world.shapes(ball)[0]);
  assert.ok(Math.abs(positions[at + 1] - shape.radius) < 0.01);
  const above = [positions[at], 10, positions[at + 2]];
  assert.equal(match.world.castRay({ origin: above, direction: [0, -1, 0] }).shape.body, ball);
  assert.deepEqual(match.world.get("ball", ball), { player: match.player });
});

test("a shot is heard as predicted, then as confirmed, with no call to update", async (t) => {
  const match = await connect((await startServer(t)).room, game);
  await ballOf(match);
  const heard = [];
  match.onEvent("fired", (event) => heard.push(event));
  match.onInput(() => ({ fire: true }));
  const shot = await until("a shot is confirmed", () => heard.find((e) => e.stage === "confirmed"));
  assert.deepEqual(shot.value, { player: match.player });
  const stages = heard.filter((e) => e.subject === shot.subject).map((e) => e.stage);
  assert.deepEqual(stages.slice(-2), ["predicted", "confirmed"]);
});

test("leaving, a broken network and a stopping server each show as what they are", async (t) => {
  const server = await startServer(t);
  const proxy = await startDelayProxy(server.port, 0);
  t.after(proxy.stop);
  const leaver = await connect(server.room, game);
  const cutOff = await connect(`ws://127.0.0.1:${proxy.port}/rooms/lobby`, game);
  const stayer = await connect(server.room, game);
  const statuses = [];
  cutOff.onStatus((status) => statuses.push(status));

  leaver.close();
  assert.equal((await leaver.closed).code, "left");
  await until("the leaver is gone", () => !stayer.players.includes(leaver.player));
  proxy.stop();
  await until("the break is noticed", () => statuses.includes("reconnecting"));
  cutOff.close();
  await until("the end is told", () => statuses.at(-1) === "closed");
  await server.stop();
  assert.equal((await stayer.closed).code, "shuttingDown");
  assert.ok(stayer.poses.count > 300, "the last state stays readable");
});

test("a server that hangs up is unreachable, and a silent one can be given up on", async (t) => {
  const listener = createServer().listen(0, "127.0.0.1");
  t.after(() => listener.close());
  await once(listener, "listening");
  const url = `ws://127.0.0.1:${listener.address().port}/rooms/lobby`;

  listener.once("connection", (socket) => socket.once("data", () => socket.destroy()));
  await assert.rejects(connect(url, game), { name: "ConnectionError", code: "unreachable" });

  const controller = new AbortController();
  listener.once("connection", (socket) => {
    t.after(() => socket.destroy());
    controller.abort();
  });
  await assert.rejects(connect(url, game, { signal: controller.signal }), { name: "AbortError" });
});

test("a replay verifies in wasm, but not once it is altered or cut off", async (t) => {
  const server = await startServer(t);
  const match = await connect(server.room, game);
  await until("a second is played", () => match.stats().confirmedTick > 60);
  const file = await readFile((await server.stop())[0]);

  const { header, lastTick } = await verifyReplay(new Blob([file]), game);
  assert.deepEqual([header.game, header.room], ["arena", "lobby"]);
  assert.ok(lastTick > 60);
  const altered = file.map((byte, at) => (at === file.length >> 1 ? byte ^ 1 : byte));
  await assert.rejects(verifyReplay(altered, game), { code: "damaged", message: /checksum/ });
  await assert.rejects(verifyReplay(file.subarray(0, -9), game), /cut off/);
  await assert.rejects(verifyReplay(new Uint8Array(), game), { code: "damaged" });
});
