// Components, whose layouts JavaScript and C++ must read alike.
import assert from "node:assert/strict";
import { test } from "node:test";
import { defineComponent, Engine } from "retick";

const engine = await Engine.load();
const types = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "f32", "f64", "bool", "body", "axis"];
const everything = defineComponent("everything", {
  ...Object.fromEntries(types.map((type) => [type, type])),
  home: ["f32", 3],
  pressed: ["button", 2],
});
const health = defineComponent("health", { points: "u16", regrowth: "f32" }, { scope: "body" });
const newWorld = (def) => engine.createWorld({ components: [everything, health], ...def });

const EXTREMES = {
  u8: 255,
  i8: -128,
  u16: 65535,
  i16: -32768,
  u32: 2 ** 32 - 1,
  i32: -(2 ** 31),
  u64: 2n ** 64n - 1n,
  f32: 0.5,
  f64: 0.1,
  bool: true,
  body: 7 * 2 ** 32 + 9,
  axis: -1,
  home: [1, 2, 3],
  pressed: [false, true],
};

test("every field type keeps its extreme values through a snapshot", () => {
  const [world, copy] = [newWorld(), newWorld()];
  world.set(everything, 2 ** 40, EXTREMES);
  copy.load(world.save());
  assert.deepEqual(copy.keys(everything), [2 ** 40]);
  assert.deepEqual(copy.get(everything, 2 ** 40), EXTREMES);
  copy.remove(everything, 2 ** 40);
  assert.equal(copy.get(everything, 2 ** 40), undefined);
});

test("C++ finds each field where JavaScript put it", () => {
  const [empty, filled] = [newWorld(), newWorld()];
  empty.set(everything, 1, {});
  for (const [field, value] of Object.entries(EXTREMES)) {
    filled.set(everything, 1, { [field]: value });
    const difference = engine.diffSnapshots(empty.save(), filled.save());
    assert.deepEqual([difference.record, difference.field], ["everything", field]);
  }
});

test("an axis is clamped to its range and rounded alike on both sides of zero", () => {
  const world = newWorld();
  const stored = (axis) => {
    world.set(everything, 1, { axis });
    return world.get(everything, 1).axis;
  };
  assert.deepEqual([1.2, -9, 0.5, -0.5].map(stored), [1, -1, 64 / 127, -64 / 127]);
});

test("a body's component goes with it, and comes back on a rewind", () => {
  const world = newWorld({ history: { ticks: 4 } });
  const body = world.createBody();
  world.set(health, body, { points: 10 });
  world.step();
  world.destroyBody(body);
  assert.deepEqual(world.keys(health), []);
  world.rewind(1);
  assert.deepEqual(world.get(health, body), { points: 10, regrowth: 0 });
});

test("a value that does not fit is refused by its field's name", () => {
  const world = newWorld();
  const values = { u8: 256, i16: 0.5, f32: Number.NaN, bool: 1, home: [1, 2], axis: Number.NaN };
  for (const [field, value] of Object.entries(values)) {
    assert.throws(() => world.set(everything, 1, { [field]: value }), {
      code: "invalidArgument",
      message: new RegExp(field),
    });
  }
  assert.deepEqual(world.keys(everything), []);
});

test("a component that is malformed or not the world's is refused", () => {
  assert.throws(() => defineComponent("a", { x: "float" }), /the type of x must be one of u8/);
  assert.throws(() => defineComponent("a", { x: ["f32", 0] }), /the count of x/);
  assert.throws(() => newWorld({ components: [{ name: "a" }] }), /made by defineComponent/);
  assert.throws(() => newWorld({ components: [health, health] }), /health/);
  assert.throws(() => engine.createWorld().get(health, 1), { code: "notFound", message: /health/ });
});
