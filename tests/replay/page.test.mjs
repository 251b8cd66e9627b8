// playReplay and clips, as a game's page uses them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { loadGame, playOffline, playReplay, readReplay, simulate, verifyReplay } from "retick";
import { bindThree } from "retick/three";
import { Group, Scene } from "three";
import { readRecordedTicks } from "../browser/replay_reader.mjs";
import { ROOT, until } from "../host/program.mjs";
import { built } from "../rules/build.mjs";
import { example, exported } from "./examples.mjs";

const file = readFileSync(example("shooter"));
const recorded = readRecordedTicks(file);
const game = await loadGame((await readReplay(file)).bundle);

async function playToEnd(replay) {
  for (replay.speed = 64; !replay.ended; await sleep(1)) replay.update();
}

test("a seek either way gives the recorded hash in at most 300 steps", async () => {
  const replay = await playReplay(new Blob([file]), game);
  for (const tick of [600, 1, 300, 301, 299, 599]) {
    const before = replay.steps;
    await replay.seek(tick);
    assert.deepEqual([replay.tick, replay.hash], [tick, recorded.get(tick).hash]);
    assert.ok(replay.steps - before <= 300);
  }
  await Promise.all([replay.seek(10), replay.seek(1e12), replay.seek(20)]);
  assert.deepEqual([replay.tick, replay.simulated, replay.warnings], [20, true, []]);
  assert.throws(() => Object.assign(replay, { speed: -1 }), /speed must be from 0 to 64/);
  assert.throws(() => replay.world.spawn("corpse"), /only a hook/);
});

test("playing hears every event as a match does, simulated or not, while marks are read", async (t) => {
  const lines = await exported(t, example("shooter"));
  const shots = lines.flatMap(({ tick, events = [] }) =>
    events.filter(({ name }) => name === "shot").map(() => tick),
  );
  for (const replay of [await playReplay(file, game), await playReplay(file)]) {
    const heard = { predicted: [], confirmed: [] };
    replay.onEvent("shot", ({ stage, tick }) => heard[stage].push(tick));
    const [marks] = await Promise.all([Array.fromAsync(replay.marks()), playToEnd(replay)]);
    assert.deepEqual(heard, { predicted: shots, confirmed: shots });
    assert.deepEqual(
      marks.filter(({ name }) => name === "shot").map(({ tick }) => tick),
      shots,
    );
    assert.deepEqual(marks[7], { tick: 1, type: "join", slot: 7 });
    assert.equal(replay.steps, replay.simulated ? 600 : 0);
  }
});

test("a changed game draws the track with its own prefabs and reads its own state", async (t) => {
  const { game: changed } = await built(t, join(ROOT, "tests/replay/changed-shooter.ts"));
  const [truth, track] = [await playReplay(file, game), await playReplay(file, changed)];
  assert.match(track.warnings[0], /^playing the recorded track: .* not those of this shooter/);
  const bindings = [truth, track].map((replay) =>
    bindThree(replay, new Scene(), { prefabs: { soldier: () => new Group() } }),
  );
  for (const tick of [540, 30, 333]) {
    await Promise.all([truth.seek(tick), track.seek(tick)]);
    const states = (replay) => replay.players.map(({ state }) => [state.avatar, state.health]);
    assert.deepEqual(states(track), states(truth));
    assert.deepEqual(track.input(2), truth.input(2));
    const { avatar } = truth.players.find(({ state }) => truth.world.contains(state.avatar)).state;
    const [a, b] = bindings.map((binding) => binding.objectOf(avatar).position);
    assert.deepEqual(a.toArray(), truth.world.body(avatar).position);
    assert.ok(a.distanceTo(b) < 0.002);
  }
});

test("a cut or changed file plays its whole prefix and says so, or is refused", async () => {
  const changed = Uint8Array.from(file);
  const at = Math.floor(0.8 * file.length);
  changed[at] ^= 1;
  for (const [damaged, cause] of [
    [file.subarray(0, at), /cut off/],
    [changed, /wrong checksum/],
  ]) {
    const replay = await playReplay(damaged, game);
    await playToEnd(replay);
    assert.ok(replay.tick >= 300 && replay.tick < 600);
    assert.equal(replay.hash, recorded.get(replay.tick).hash);
    assert.match(replay.warnings[0], cause);
    await assert.rejects(verifyReplay(damaged, game), cause);
  }
  await assert.rejects(playReplay(file.subarray(0, 100)), { code: "damaged" });
  await assert.rejects(playReplay(readFileSync(example("tower")), game), /of the game "tower"/);
  await assert.rejects(playReplay("match.replay"), /file must be a Blob/);
});

test("a kill-cam: a match's last seconds play again with the same hashes", async (t) => {
  const match = await playOffline(game, { bots: 3, clipSeconds: 2 });
  t.after(() => match.close());
  const hashes = new Map();
  match.onConfirm(({ tick, hash }) => hashes.set(tick, hash));
  await until(() => match.update() ?? hashes.size > 40);
  const clip = match.clip();
  const { confirmedTick } = match.stats();
  const replay = await playReplay(clip, game, { from: confirmedTick - 30 });
  assert.equal(replay.hash, hashes.get(confirmedTick - 30));
  assert.equal((await verifyReplay(clip, game)).lastTick, confirmedTick);
  assert.deepEqual((await readReplay(clip)).bundle, (await readReplay(file)).bundle);

  const plain = await playOffline(game);
  t.after(() => plain.close());
  assert.throws(() => plain.clip(), /clipSeconds/);
});

test("a header larger than one read, as a big level makes, opens", async () => {
  const padded = await simulate(game, { record: true });
  padded.instance.bundle = new Uint8Array(600_000);
  padded.step(5);
  padded.rewind(3);
  padded.step(4);
  const { firstTick, lastTick, bundle } = await readReplay(padded.replay());
  assert.deepEqual([firstTick, lastTick, bundle.length], [3, 7, 600_000]);
});
