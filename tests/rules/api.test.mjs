// The rules API, through `simulate`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { loadGame, simulate } from "retick";
import { buildGame } from "retick/node";
import { ROOT, retick } from "../host/program.mjs";
import { built, written } from "./build.mjs";

async function play(t, rules, options, others) {
  return simulate(
    (await built(t, written(t, `export default defineGame({${rules}});`, others))).game,
    options,
  );
}

test("every type holds what it is given, to its own precision", async (t) => {
  const match = await play(
    t,
    `state: { n: t.i16, f: t.f32, on: t.bool.default(true), axis: t.axis, turn: t.angle, at: t.position, q: t.quat,
       name: t.text(3), side: t.oneOf("a", "b"), list: t.array(t.u8, 2), who: t.player },
     join({ state }, player) {
       Object.assign(state, { n: -5, f: 0.1, axis: 7, turn: 4, at: [1e7 + 0.25, 0, 0], name: "ab🎲", side: "b", who: player });
       state.list[1] = 9;
     }`,
  );
  match.join();
  match.step();
  const { turn, who, list, ...rest } = match.world.state;
  assert.deepEqual(rest, {
    n: -5,
    f: Math.fround(0.1),
    on: true,
    axis: 1,
    at: [1e7 + 0.25, 0, 0],
    q: [0, 0, 0, 1],
    name: "ab",
    side: "b",
  });
  assert.ok(Math.abs(turn - (4 - 2 * Math.PI)) < 1e-4);
  assert.deepEqual([...list], [0, 9]);
  assert.equal(who, match.world.player(0));
  assert.throws(
    () => Object.assign(match.world.state, { n: 1 }),
    /only a hook of the rules can change/,
  );
});

test("hooks run in their order, with typed join data, options, commands and inputs", async (t) => {
  const match = await play(
    t,
    `options: { word: t.text(4).default("none") }, joinData: { name: t.text(4) }, input: { go: t.button },
     state: { log: t.text(200) }, commands: { say: { word: t.text(4) } }, timers: { ring: { n: t.u8 } },
     setup(w) { w.state.log = w.roomOptions.word; w.after(2 / 60, "ring", { n: 7 }); },
     join(w, p) { w.state.log += " join:" + p.data.name; },
     leave(w, p) { w.state.log += " leave:" + p.data.name + w.players.length; },
     onCommand: { say(w, p, { word }) { w.state.log += " say:" + word + p.slot; } },
     onTimer: { ring(w, { n }) { w.state.log += " ring:" + n; } },
     tick(w) { w.state.log += " tick:" + w.players.filter((p) => p.input.go).length; }`,
    { options: { word: "go" } },
  );
  const [ann, bob] = [match.join({ name: "ann" }), match.join({ name: "bob" })];
  match.step();
  match.setInput(bob, { go: true });
  match.step();
  match.sendCommand(bob, "say", { word: "hi" });
  match.leave(ann);
  match.step();
  assert.equal(
    match.world.state.log,
    "go join:ann join:bob tick:0 tick:1 leave:ann1 say:hi1 ring:7 tick:1",
  );
  assert.throws(() => match.sendCommand(bob, "shout"), /no command "shout"; the game has: say/);
  assert.throws(() => match.join({ nmae: "x" }), /joinData has no field "nmae"; it has: name/);
});

test("prefabs, components, timers and events roll back with the bodies", async (t) => {
  const match = await play(
    t,
    `input: { fire: t.button }, components: { fuse: { timer: t.timer, power: t.u8.default(3) } },
     events: { bang: { power: t.u8 } }, timers: { bang: { body: t.body } },
     prefabs: { bomb: { shape: sphere(0.5), position: [0, 100, 0], with: { fuse: {} } } },
     tick(w) {
       for (const by of w.players.filter((p) => p.input.fire)) {
         const body = w.spawn("bomb", { velocity: [2, 0, 0], by });
         w.get("fuse", body).timer = w.after(0.5, "bang", { body });
       }
     },
     onTimer: { bang(w, { body }) { w.emit("bang", { power: w.get("fuse", body).power }, body); w.despawn(body); } }`,
  );
  const { world } = match;
  match.setInput(match.join(), { fire: true });
  match.step();
  match.setInput(0, {});
  match.step(29);
  const [bomb] = world.bodiesOf("bomb");
  assert.equal(world.prefabOf(bomb), "bomb");
  assert.ok(Math.abs(world.position(bomb)[0] - 1) < 1e-5, "2 m/s for half a second");
  assert.equal(world.timeLeft(world.get("fuse", bomb).timer), 0);
  match.step();
  const after = match.hash();
  assert.deepEqual(
    [match.events("bang"), world.bodies(), [...world.each("fuse")]],
    [[{ power: 3 }], [], []],
  );
  match.rewind(10);
  assert.equal(world.timeLeft(world.get("fuse", bomb).timer), 20 / 60);
  match.step(21);
  assert.equal(match.hash(), after);
});

const floorAt = (y) =>
  `o Floor\nv -5 ${y} -5\nv -5 ${y} 5\nv 5 ${y} 0\nf 1 2 3\no Start@spawn@team=red\nv 0 ${y + 1} 0\nv 0 ${y + 1} 1\nv 1 ${y + 1} 0\nf 4 5 6\n`;

test("a change of level keeps the players, and the end gives a result", async (t) => {
  const match = await play(
    t,
    `levels: { low: "low.obj", high: { file: "maps/high.obj", scale: 2 } }, player: { ball: t.body, rounds: t.u8 },
     commands: { next: {}, stop: {} },
     join(w, p) { p.state.rounds++; p.state.ball = w.spawn({ shape: sphere(0.5), position: w.level.spawns[0].position }); },
     onCommand: { next: (w) => w.restart({ level: "high", keepState: true }), stop: (w, p) => w.end({ winner: p.slot }) }`,
    {},
    { "low.obj": floorAt(0), "maps/high.obj": floorAt(10) },
  );
  const { world } = match;
  const height = () => Math.round(10 * world.position(world.player(0).state.ball)[1]) / 10;
  match.join();
  match.step(90);
  assert.deepEqual(
    [world.level.name, world.level.spawns[0].extras, height()],
    ["low", { team: "red" }, 0.5],
  );
  match.sendCommand(0, "next");
  match.step(90);
  assert.deepEqual(
    [world.level.name, world.player(0).state.rounds, world.bodyCount, height()],
    ["high", 2, 2, 20.5],
  );
  assert.equal(world.nodeOf(world.bodyOf("Floor")).name, "Floor");
  assert.equal(match.result, undefined);
  match.sendCommand(0, "stop");
  match.step();
  assert.deepEqual(match.result, { winner: 0 });
});

test("a mistake in the rules gives the same file, line and cause in Node and in QuickJS", async (t) => {
  for (const [call, cause] of [
    ["w.state.n = 256", "state.n must be a whole number from 0 to 255, not 256"],
    ["w.state.f = 0 / 0", "state.f must be a finite number, not NaN"],
    ['w.spawn("bal")', 'there is no prefab "bal"; the game has: ball'],
    ["w.spawn({ position: [1, 2] })", "position must be an array of 3, not an array of 2"],
    ['w.spawn({ type: "solid" })', 'type must be one of static, kinematic, dynamic, not "solid"'],
    ['w.spawn({ shape: { type: "cone" } })', "the type of a geometry must be one of sphere,"],
    ["w.spawn({ sensor: 1 })", "sensor must be true or false, not 1"],
    [
      "w.spawn({ filter: { mask: -1 } })",
      "mask must be a whole number from 0 to 4294967295, not -1",
    ],
    ["w.spawn({ materials: 3 })", "materials must be an array, not 3"],
    [
      'w.spawn({ shape: { type: "hull", hash: -1n } })',
      "hash must be a whole number from 0 to 2^64 - 1, not -1",
    ],
    ["w.castRay(null)", "ray must be an object, not null"],
    ["w.position(99)", "99"],
  ]) {
    const helper = `export function slip(w) {\n  ${call};\n}`;
    const rules = `import { slip } from "./lib/slip.ts";
      export default defineGame({ state: { n: t.u8, f: t.f32 }, prefabs: { ball: {} }, tick(w) { slip(w); } });`;
    const { game, file } = await built(t, written(t, rules, { "lib/slip.ts": helper }));
    const match = await simulate(game);
    const { stderr } = await retick(t, "match", "--game", file, "--ticks", "1");
    assert.match(stderr, /tick failed at tick 0: lib\/slip\.ts:2: RetickError: /);
    assert.ok(stderr.includes(cause), stderr);
    assert.throws(() => match.step(), { message: stderr.slice("retick: ".length, -1) });
  }
});

test("a game that is described wrongly, or cannot start, is refused when it is built", async (t) => {
  for (const [game, cause] of [
    ["tikc() {}", /a game has no "tikc"/],
    ["input: { x: 5 }", /input\.x must be a type, such as t\.u16, not 5/],
    ["commands: { go: {} }", /onCommand\.go must be a function/],
    ['level: "gone.glb"', /gone\.glb/],
    ['setup() {\nthrow new Error("early"); }', /rules\.ts:3: Error: early/],
  ]) {
    await assert.rejects(buildGame(written(t, `export default defineGame({${game}});`)), cause);
  }
});

test("a bundle is the same each time it is built, and damage or a later format is named", async (t) => {
  const rules = join(ROOT, "examples/shooter/rules.ts");
  const { bundle } = await built(t, rules);
  assert.deepEqual((await buildGame(rules)).bundle, bundle);
  await assert.rejects(loadGame(bundle.subarray(0, -1)), /cut off or damaged/);
  await assert.rejects(loadGame(bundle.with(4, 2)), /has format 2, and this release reads up to 1/);
  await assert.rejects(loadGame(Buffer.from("<!doctype html>")), /not a game bundle/);
});

test("the template's rules are under 100 lines", () => {
  const text = readFileSync(join(ROOT, "client-wasm/template/rules.ts"), "utf8");
  assert.ok(text.split("\n").length < 100);
});
