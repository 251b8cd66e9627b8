// `retick replay`, run as a user runs it.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { validateBytes } from "gltf-validator";
import { loadGame, playReplay, readReplay } from "retick";
import { AnimationMixer, LoopOnce } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { readRecordedTicks } from "../browser/replay_reader.mjs";
import { get, ROOT, retick, scratch, start, until } from "../host/program.mjs";
import { built, written } from "../rules/build.mjs";
import { example, exported, hex, output, underNode } from "./examples.mjs";

const SHOOTER = example("shooter");
const ticksOf = (file) => readRecordedTicks(readFileSync(file));

async function simulated(file, from) {
  const bytes = readFileSync(file);
  return playReplay(bytes, await loadGame((await readReplay(bytes)).bundle), { from });
}

test("info says what a replay holds, and of a cut one what is whole", async (t) => {
  const info = JSON.parse(await output(t, "replay", "info", SHOOTER, "--json"));
  assert.deepEqual(
    [info.game, info.has_bundle, info.last_tick, info.seconds, info.joins, info.whole],
    ["shooter", true, 600, 10, 8, true],
  );
  assert.equal(info.last_hash, hex(ticksOf(SHOOTER).get(600).hash));
  assert.ok(info.events.shot > 10 && info.bytes.geometry > 0);
  assert.match(await output(t, "replay", "info", SHOOTER), /^game: +shooter$/m);

  const cut = join(scratch(t), "cut.replay");
  writeFileSync(cut, readFileSync(SHOOTER).subarray(0, -20_000));
  const compared = await retick(t, "replay", "diff", SHOOTER, cut);
  assert.deepEqual([compared.status, /cut off .* agree in ticks/.test(compared.stderr)], [2, true]);
  const { status, stdout, stderr } = await retick(t, "replay", "info", cut);
  assert.equal(status, 0);
  assert.match(stdout, /whole: +false/);
  assert.match(stderr, /warning: .*cut off in the chunk at byte .*; ticks 0-\d+0 are whole/);
});

test("verify takes folders, goes on after a failure, and draws its progress", async (t) => {
  const folder = scratch(t);
  writeFileSync(join(folder, "a.replay"), readFileSync(SHOOTER).subarray(0, -1));
  copyFileSync(example("tower"), join(folder, "b.replay"));
  const { status, stdout, stderr } = await retick(t, "replay", "verify", folder, "--progress");
  assert.equal(status, 1);
  assert.match(stderr, /\[#{20} {20}\] {2}50%/);
  assert.match(stderr, /a\.replay: cut off .*; ticks 0-600 are whole and verified/);
  assert.match(stdout, /b\.replay: verified ticks 0-600 of tower/);
  assert.match((await retick(t, "replay", "verify", scratch(t))).stderr, /holds no \.replay file/);
  assert.match((await retick(t, "replay", "verify", "/no/such")).stderr, /No such file/);
});

const rules = (push, comment = "") => `export default defineGame({
  name: "Zoë\\u001b", maxPlayers: 2, input: { go: t.axis }, state: { sum: t.f64 },
  setup: (world) => void world.spawn({ shape: sphere(1) }),
  tick(world) { world.state.sum += world.tick === 100 ? ${push} : world.players[0].input.go; ${comment} },
  bot: (world) => ({ go: (world.tick % 7) / 7 }),
});`;

test("with --game, verify tells a change that alters results from one that does not", async (t) => {
  const [first, harmless, harmful] = await Promise.all(
    [rules(1), rules(1, "world.bodies();"), rules(2)].map((text) => built(t, written(t, text))),
  );
  const [native, node] = ["native", "node"].map((name) => join(scratch(t), `${name}.replay`));
  const match = ["match", "--game", first.file, "--ticks", "400", "--record"];
  const printed = await output(t, ...match, native);
  assert.equal((await underNode(t, ...match, node).ended).stdout, printed);
  assert.match((await retick(t, ...match, first.file)).stderr, /already there/);
  assert.match((await underNode(t, ...match, first.file).ended).stderr, /already there/);
  assert.match((await retick(t, "replay", "diff", native, node)).stdout, /states are the same in/);
  assert.match(
    await output(t, "replay", "diff", node, node),
    /^the states are the same in ticks 0-400/,
  );

  for (const run of [retick, (...args) => underNode(...args).ended]) {
    const good = await run(t, "replay", "verify", native, node, "--game", harmless.file);
    assert.equal(good.stdout.match(/verified ticks 0-400 of Zoë\\x1b;/gi)?.length, 2, good.stderr);
    const bad = await run(t, "replay", "verify", native, "--game", harmful.file);
    assert.equal(bad.status, 1);
    assert.match(
      bad.stderr,
      /tick 101 does not .* tick 300 differs in record game.state 0, field sum/,
    );
  }
  assert.match(
    (await underNode(t, "replay", "verify", native).ended).stderr,
    /needs your own --game/,
  );

  const other = join(scratch(t), "other.replay");
  await output(t, "match", "--game", harmful.file, "--ticks", "400", "--record", other);
  const { status, stdout } = await retick(t, "replay", "diff", native, other, "--json");
  const { parted, frame, state } = JSON.parse(stdout);
  assert.deepEqual([status, parted, frame, state.tick, state.field], [1, 101, null, 101, "sum"]);
  assert.ok(Math.abs(state.right - state.left - 1) < 1e-9);
});

test("diff names the first input that differs, and exits with 2 when it cannot tell", async (t) => {
  const [left, right] = ["left", "right"].map((name) => join(scratch(t), name));
  await output(t, "match", "--game", "arena", "--ticks", "30", "--players", "2", "--record", left);
  await output(t, "match", "--game", "arena", "--ticks", "30", "--players", "3", "--record", right);
  const { status, stdout } = await retick(t, "replay", "diff", left, right);
  assert.equal(status, 1);
  assert.match(stdout, /tick 1: joins 2\n.*left: absent\n.*right: player 2 ""\n/);
  assert.match(stdout, /the states first differ at tick 1\ntick 1: \$body 3:1\n/);
  for (const [file, message] of [
    [SHOOTER, /different games/],
    [join(ROOT, "README.md"), /README\.md: .*snapshot/],
    ["/no/such", /such: No such file/],
  ]) {
    const trouble = await retick(t, "replay", "diff", left, file);
    assert.equal(trouble.status, 2);
    assert.match(trouble.stderr, message);
  }
});

test("cut writes a part that verifies, and replaces nothing unasked", async (t) => {
  const folder = scratch(t);
  const part = join(folder, "part.replay");
  const cut = (...flags) => retick(t, "replay", "cut", SHOOTER, part, ...flags);
  assert.match((await cut("--from", "2.5s", "--to", "0:08")).stdout, /ticks 150-480/);
  assert.match(await output(t, "replay", "verify", part), /verified ticks 150-480 of shooter/);
  assert.deepEqual(ticksOf(part).get(480), ticksOf(SHOOTER).get(480));
  assert.match((await cut()).stderr, /already there; --force/);
  assert.match((await cut("--force", "--from", "601")).stderr, /but it has ticks 0-600/);
  assert.match((await cut("--force", "--from", "9", "--to", "8")).stderr, /before tick 9/);
  assert.match((await cut("--force", "--to", "soon")).stderr, /--to takes a tick .* not "soon"/);
  assert.match(await output(t, "replay", "cut", part, part, "--to", "200", "--force"), /150-200/);
  assert.deepEqual(readdirSync(folder), ["part.replay"]);

  const damaged = readFileSync(SHOOTER);
  damaged[damaged.indexOf("FRMS") + 40] ^= 1;
  writeFileSync(part, damaged);
  for (const command of ["cut", "export"]) {
    const { stderr } = await retick(t, "replay", command, part, `${part}2`, "--from", "100");
    assert.match(stderr, /^retick: [^:]*: damaged .*; ticks 0-0 are whole/);
  }
  assert.deepEqual(readdirSync(folder), ["part.replay"]);
});

test("JSON Lines have every tick, and add up to the simulated world", async (t) => {
  const [header, ...lines] = await exported(t, SHOOTER, "--from", "100", "--to", "450");
  assert.deepEqual([header.type, header.game, header.tick_rate], ["header", "shooter", 60]);
  const ticks = lines.filter(({ type }) => type === "tick");
  const recorded = [...ticksOf(SHOOTER)].slice(100, 450);
  assert.deepEqual(
    ticks.map(({ tick, hash }) => [tick, hash]),
    recorded.map(([tick, { hash }]) => [tick, hex(hash)]),
  );
  assert.ok(ticks.some(({ events }) => events.some(({ name }) => name === "shot")));

  const bodies = new Map();
  for (const { removed, moved } of lines.filter(({ type }) => type === "world")) {
    for (const body of removed) bodies.delete(body);
    for (const { body, position } of moved) bodies.set(body, position);
  }
  const replay = await simulated(SHOOTER, 450);
  assert.equal(ticks.at(-1).inputs[3].fire, replay.input(3).fire);
  assert.equal(bodies.size, replay.world.bodyCount);
  for (const [body, position] of bodies) {
    const truth = replay.world.body(body).position;
    assert.ok(Math.hypot(...position.map((x, i) => x - truth[i])) < 0.002, `body ${body}`);
  }
});

test("a GLB passes Khronos's validator, and three.js plays it as it was simulated", async (t) => {
  const folder = scratch(t);
  for (const name of ["arena", "football", "tower", "shooter"]) {
    await output(t, "replay", "export", example(name), join(folder, `${name}.GLB`));
    const { issues } = await validateBytes(readFileSync(join(folder, `${name}.GLB`)));
    assert.deepEqual(
      [issues.numErrors, issues.numWarnings],
      [0, 0],
      JSON.stringify(issues.messages[0]),
    );
  }
  const file = new Uint8Array(readFileSync(join(folder, "shooter.GLB")));
  const { scene, animations } = await new GLTFLoader().parseAsync(file.buffer, "");
  const mixer = new AnimationMixer(scene);
  mixer.clipAction(animations[0]).setLoop(LoopOnce).play();
  mixer.update(450.001 / 60);
  const shown = scene.children.filter(({ scale }) => scale.x > 0);
  const { world } = await simulated(SHOOTER, 450);
  assert.ok(shown.length < scene.children.length);
  assert.equal(shown.length, world.bodyCount);
  for (const { userData, position } of shown) {
    const [spawner, serial] = userData.name.match(/\d+/g).map(Number);
    const [x, y, z] = world.body(spawner * 2 ** 32 + serial).position;
    assert.ok(position.distanceTo({ x, y, z }) < 0.003, userData.name);
  }
});

test("view serves its page and its one file, and only to this machine's own names", async (t) => {
  const folder = join(scratch(t), "a b");
  const file = join(folder, "é\r\n.replay");
  mkdirSync(folder);
  copyFileSync(SHOOTER, file);
  for (const run of [start, (t, args) => underNode(t, ...args)]) {
    const viewer = run(t, ["replay", "view", file]);
    [, viewer.port] = await until(() => /127\.0\.0\.1:(\d+)\//.exec(viewer.stdout));
    assert.match((await get(viewer, "/")).body, /Drop a replay/);
    const { headers, body } = await get(viewer, "/replay");
    assert.equal(decodeURIComponent(headers["x-file-name"]), "é\r\n.replay");
    assert.ok(body.startsWith("RTKR"));
    assert.equal((await get(viewer, "/game")).status, 204);
    assert.equal((await get(viewer, "/../index.js")).status, 404);
    assert.equal((await get(viewer, "/replay", "GET", { Host: "example.org" })).status, 403);
    const refused = await run(t, ["replay", "view", join(ROOT, "README.md")]).ended;
    assert.match(refused.stderr, /README\.md: not a Retick replay/);
  }
});
