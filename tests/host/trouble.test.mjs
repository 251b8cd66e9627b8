// Broken links and clients that stop reading, on real sockets.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { startDelayProxy } from "../../tools/delay-proxy.mjs";
import { built, GAMES } from "../rules/build.mjs";
import { LONG, load, serve, until } from "./program.mjs";

async function playsFor(match, ticks) {
  const goal = match.stats().confirmedTick + ticks;
  await until(() => match.stats().confirmedTick >= goal);
}

/** Fails the test if the match ever passes over a tick. */
function countTicks(match) {
  const gaps = [];
  let last;
  match.onConfirm(({ tick }) => {
    if (last !== undefined && tick !== last + 1) gaps.push(tick);
    last = tick;
  });
  return gaps;
}

// Case N1.
test("a player who is cut off for 8 s comes back to the same slot, and their commands arrive once", async (t) => {
  const puppet = await built(t, join(GAMES, "puppet.ts"));
  const server = await serve(t, ["--game", puppet.file]);
  const proxy = await startDelayProxy(server.port, 40);
  t.after(proxy.stop);
  const ann = await puppet.join(server.room("a"));
  const bob = await puppet.join(`ws://127.0.0.1:${proxy.port}/rooms/a`);
  const cat = await puppet.join(server.room("a"));
  const gaps = countTicks(cat);
  await playsFor(ann, LONG ? 600 : 60);

  proxy.cut();
  for (let i = 0; i < 5; i++) bob.sendCommand("say");
  await playsFor(ann, 8 * 60);
  assert.equal(bob.status, "reconnecting");
  const [before, healedAt] = [bob.stats(), ann.stats().confirmedTick];
  proxy.heal();
  await until(() => bob.stats().confirmedTick > healedAt);
  // By the room's clock, which slows with the machine.
  assert.ok(ann.stats().confirmedTick - healedAt < 3 * 60);
  assert.ok(bob.stats().confirmedTicks - before.confirmedTicks < 8 * 60, "from a snapshot");
  await until(() => ann.world.player(1).state.said === 5);
  await playsFor(ann, 30);
  const { reconnects, resets, desyncs } = bob.stats();
  assert.deepEqual(
    [bob.slot, ann.world.player(1).state.said, reconnects, resets, desyncs, gaps],
    [1, 5, 1, 0, 0, []],
  );
});

// Case N6.
test("a client that stops reading is dropped with a logged reason, and the others miss no tick", async (t) => {
  const puppet = await built(t, join(GAMES, "puppet.ts"));
  const server = await serve(t, ["--game", puppet.file, "--limits-unsent-bytes", "100000"]);
  let fromServer;
  const valve = createServer((near) => {
    fromServer = connect(server.port, "127.0.0.1").on("error", () => {});
    near
      .on("error", () => {})
      .pipe(fromServer, { end: false })
      .pipe(near);
    t.after(() => [near.destroy(), fromServer.destroy()]);
  });
  await once(valve.listen(0, "127.0.0.1"), "listening");
  const others = [];
  for (let i = 0; i < 3; i++) others.push(await puppet.join(server.room("a")));
  const gaps = others.map(countTicks);
  await puppet.join(`ws://127.0.0.1:${valve.address().port}/rooms/a`);
  valve.close();
  fromServer.unpipe().pause();

  const chatter = setInterval(() => {
    for (const match of others) {
      if (match.player.state.said < 2000) for (let i = 0; i < 4; i++) match.sendCommand("say");
    }
  }, 50);
  t.after(() => clearInterval(chatter));
  await server.logs(/warning disconnected .*code=4005 reason="too slow: .*100000 bytes/);
  clearInterval(chatter);
  await playsFor(others[0], 30);
  assert.deepEqual(gaps, [[], [], []]);
  assert.equal(await server.metric("retick_slow_clients_total"), 1);
});

test("light bots fill many rooms, and all come back after dropping their sockets at once", async (t) => {
  const server = await serve(t, ["--threads", "2", "--max-load-percent", "100"]);
  const bots = load(
    t,
    server.room("a"),
    4,
    "--light",
    "--rooms",
    "3",
    "--reconnect",
    "--trouble-at",
    "4",
  );
  await until(async () => (await server.metric("retick_reconnects_total")) >= 12);
  const ticks = await server.metric("retick_tick_seconds_count");
  await until(async () => (await server.metric("retick_tick_seconds_count")) > ticks + 3 * 90);
  const { status, stdout, stderr } = await bots.stop();
  const {
    joined,
    disconnects,
    bytes_received: bytes,
    confirmed_ticks: frames,
  } = JSON.parse(stdout);
  assert.deepEqual(
    [status, joined, disconnects, await server.metric("retick_joins_total")],
    [0, 12, 0, 12],
    stderr,
  );
  assert.ok(frames > 12 * 60 && bytes > frames * 9);
});
