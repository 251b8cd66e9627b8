// Characters, vehicles, ragdolls and air, through the package.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Engine } from "retick";

const engine = await Engine.load();

function newWorld(def) {
  const world = engine.createWorld(def);
  const shape = { type: "box", halfExtents: [500, 1, 500] };
  return { world, floor: world.createBody({ type: "static", position: [0, -1, 0], shape }) };
}

function run(world, ticks, each = () => {}) {
  for (let i = 0; i < ticks; i++) {
    each();
    world.step();
  }
}

const near = (actual, expected, within) =>
  assert.ok(Math.abs(actual - expected) <= within, `${actual} is not ${expected}`);

test("a character reports its ground, crouches, and jumps as high as its options say", () => {
  const { world, floor } = newWorld();
  const hero = world.characters.create({ options: { radius: 0.25 } });
  run(world, 1, () => world.characters.move(hero, { crouch: true }));
  const { ground, crouching } = world.characters.state(hero);
  assert.deepEqual([ground.shape, crouching], [{ body: floor, index: 0 }, true]);
  world.characters.setOptions(hero, { jumpSpeed: 9.81 });
  assert.equal(world.characters.options(hero).radius, 0.25);
  run(world, 60, () => world.characters.move(hero, { jump: true }));
  const top = world.characters.state(hero);
  near(top.position[1], 9.81 / 2, 1e-3);
  near(top.airTime, 1, 1e-3);
  assert.equal(top.ground, undefined);
});

test("a vehicle takes its own wheels, and they carry its weight", () => {
  const { world } = newWorld();
  const wheels = [
    { position: [0, -0.1, -2], steering: 1 },
    { position: [-1, -0.1, 1] },
    { position: [1, -0.1, 1] },
  ];
  const trike = world.vehicles.create({ position: [0, 0.7, 0], mass: 300, wheels });
  run(world, 200);
  for (const wheel of world.vehicles.wheels(trike)) near(wheel.load, 981, 10);
  world.vehicles.setOptions(trike, { topSpeed: 5 });
  run(world, 300, () => world.vehicles.drive(trike, { throttle: 3 }));
  near(world.vehicles.state(trike).speed, 5, 0.01);
  assert.equal(world.vehicles.state(trike).wheelsOnGround, 3);
});

test("all of them roll back, and load into a fresh world", () => {
  const { world } = newWorld({ history: { ticks: 64 } });
  const hero = world.characters.create();
  const car = world.vehicles.create({ position: [6, 0.7, 0] });
  const doll = world.ragdolls.create({ position: [-6, 1, 0] });
  world.air.setSail(doll.chest.body, 1);
  world.air.set({ wind: [9, 0, 0] });
  const play = (target, ticks, turn) =>
    run(target, ticks, () => {
      target.characters.move(hero, { velocity: [turn, 0, 2], jump: true });
      target.vehicles.drive(car, { throttle: 1, steering: turn });
    });
  play(world, 20, 1);
  const fresh = engine.createWorld();
  fresh.load(world.save());
  play(world, 40, 1);
  const guessed = world.hash();
  world.rewind(20);
  play(world, 40, -1);
  play(fresh, 40, -1);
  assert.equal(world.hash(), fresh.hash());
  assert.notEqual(world.hash(), guessed);
  assert.deepEqual([fresh.air.get().wind, fresh.air.sail(doll.chest.body)], [[9, 0, 0], 1]);
});

test("bad input is refused with its cause, and changes nothing", () => {
  const { world, floor } = newWorld();
  const hero = world.characters.create();
  const hash = world.hash();
  const refused = (call, message) => assert.throws(call, { name: "RetickError", message });
  refused(() => world.characters.create({ options: { maxSlope: 45 } }), /max_?slope/i);
  refused(() => world.characters.move(hero, { velocity: [Number.NaN, 0, 0] }), /velocity/);
  refused(() => world.characters.move(floor, {}), /is not a character/);
  refused(() => world.vehicles.drive(hero, {}), /is not a vehicle/);
  refused(() => world.vehicles.create({ wheels: [{}] }), /position/);
  refused(() => world.ragdolls.create({ height: 0 }), /height/);
  refused(() => world.air.set({ density: -1 }), /density/);
  assert.equal(world.hash(), hash);
  world.dispose();
  refused(() => world.characters.state(hero), /disposed/);
});

test("the examples of docs/controllers.md print what the page says", () => {
  const examples = [
    ...readFileSync("docs/controllers.md", "utf8").matchAll(/```js\r?\n(.*?)```/gs),
  ];
  assert.equal(examples.length, 4);
  for (const [, input] of examples) {
    const output = execFileSync(process.execPath, ["--input-type=module"], { input });
    assert.equal(output.toString().trim(), /\); \/\/ (.*)/.exec(input)[1]);
  }
});
