// Files as releases wrote them, named by their format version. Never rewrite one: add the next.
// simulation-0.replay is from a build with softer contacts, so no release can simulate it.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Engine, loadGame, playReplay, readReplay, simulate, verifyReplay } from "retick";
import { ROOT, retick, scratch } from "../host/program.mjs";
import { example, exported, fixture, output } from "../replay/examples.mjs";

const read = (name) => readFileSync(fixture(name));

test("each format that this release writes has its fixture", async () => {
  const bundle = readFileSync(join(ROOT, "build/web/tower/game.retick"));
  const match = await simulate(await loadGame(bundle), { record: true });
  const names = [
    `${Buffer.from(match.replay()).readUInt32LE(4)}.replay`,
    `${bundle.readUInt32LE(4)}.retick`,
    `${match.save()[0]}.snapshot`,
  ];
  for (const name of names) assert.ok(readdirSync(import.meta.dirname).includes(name), name);
});

test("a bundle of format 1 plays in Node and in QuickJS, and loads a snapshot of format 1", async (t) => {
  const match = await simulate(await loadGame(fixture("1.retick")));
  match.load(read("1.snapshot"));
  match.step();
  const { tick, players, bodyCount } = match.world;
  assert.deepEqual([tick, players.map(({ data }) => data.name)], [121, ["Zoë", "Bot"]]);
  assert.equal(bodyCount, 57);
  assert.match(
    await output(t, "match", "--game", fixture("1.retick"), "--ticks", "60"),
    /ticks: 60/,
  );
});

test("a replay of format 1 opens whole, and its own version verifies it", async (t) => {
  const { header, bundle, lastTick, warning } = await readReplay(read("1.replay"));
  assert.deepEqual([header.game, lastTick, warning], ["shooter", 330, undefined]);
  const game = await loadGame(bundle);
  for (const replay of [
    await playReplay(read("1.replay"), game),
    await playReplay(read("1.replay")),
  ]) {
    await replay.seek(330);
    assert.deepEqual([replay.world.bodyCount, replay.slots], [81, [0, 1, 2, 3]]);
    const [x, y, z] = replay.world.body(2 ** 32 + 23).position;
    assert.ok(Math.hypot(x - 6.7573, y - 0.0009, z - 15.7304) < 0.002);
  }
  assert.equal((await exported(t, fixture("1.replay"))).length, 1 + 330 + 111);
  if (header.simulationVersion === (await Engine.load()).simulationVersion) {
    await verifyReplay(read("1.replay"), game);
    await output(t, "replay", "verify", fixture("1.replay"));
  }
});

test("a replay of another simulation version plays from its track, and says so", async (t) => {
  const old = fixture("simulation-0.replay");
  const arena = await loadGame(join(ROOT, "build/wasm/bin/arena.wasm"));
  const replay = await playReplay(readFileSync(old), arena);
  assert.match(replay.warnings[0], /playing the recorded track: .* simulation version 0/);
  await replay.seek(120);
  const [x, y, z] = replay.world.body(2 ** 32 + 1).position;
  assert.ok(Math.hypot(x + 5.5692, y - 0.8999, z - 11.4062) < 0.002);
  assert.deepEqual([replay.simulated, replay.steps, replay.world.bodyCount], [false, 0, 311]);

  assert.match((await retick(t, "replay", "verify", old)).stderr, /simulation version 0/);
  const cut = await retick(t, "replay", "cut", old, join(scratch(t), "part"), "--to", "50");
  assert.match(cut.stdout + cut.stderr, /ticks 0-60\n.*simulation version 0/);
  assert.equal((await retick(t, "replay", "diff", old, example("arena"))).status, 1);
});
