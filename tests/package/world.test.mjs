// The npm package's World, on the real wasm module. The physics has its own suite; these tests
// check that each call reaches it with its arguments in the right places.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Engine, POSE_LENGTH, RetickError } from "retick";

const engine = await Engine.load();
const CUBE = { type: "box", halfExtents: [0.5, 0.5, 0.5] };
const SPACE = { settings: { gravity: [0, 0, 0] } };

function near(actual, expected, tolerance = 1e-4) {
  const [got, wanted] = [[actual].flat(2), [expected].flat(2)];
  const close =
    got.length === wanted.length && got.every((x, i) => Math.abs(x - wanted[i]) <= tolerance);
  assert.ok(close, `${got} is not within ${tolerance} of ${wanted}`);
}

function run(world, ticks) {
  for (let i = 0; i < ticks; i++) world.step();
}

/** A 1,000 kg cube at rest on a floor whose top is at y = 0. */
function crateOnFloor(def) {
  const world = engine.createWorld(def);
  const slab = { type: "box", halfExtents: [50, 1, 50] };
  const floor = world.createBody({ type: "static", position: [0, -1, 0], shape: slab });
  const crate = world.createBody({ position: [0, 0.5, 0], shape: CUBE });
  return { world, floor, crate };
}

test("a body is read back as it was made, with its position in doubles", () => {
  const world = engine.createWorld();
  const def = {
    type: "kinematic",
    position: [30_000.000001, 2, -3],
    rotation: [0, 1, 0, 0],
    velocity: [4, 5, 6],
    angularVelocity: [0.25, 0, -1],
  };
  const body = world.createBody({ ...def, by: 3 });
  assert.equal(body, 3 * 2 ** 32 + 1);
  assert.deepEqual(world.body(body), { ...def, awake: true });
  assert.deepEqual([world.bodies(), world.bodyCount, world.contains(body)], [[body], 1, true]);
  world.destroyBody(body);
  assert.deepEqual([world.bodies(), world.bodyCount, world.contains(body)], [[], 0, false]);
});

test("a falling body gains g every second", () => {
  const world = engine.createWorld({ settings: { gravity: [0, -10, 0], timeStep: 0.01 } });
  const ball = world.createBody({ shape: { type: "sphere" } });
  run(world, 100);
  assert.equal(world.tick, 100);
  near(world.body(ball).velocity, [0, -10, 0], 1e-3);
});

test("setSettings changes only the settings that it is given", () => {
  const world = engine.createWorld({ settings: { substeps: 7 } });
  const before = world.settings;
  world.setSettings({ gravity: [1, 2, 3], substeps: undefined });
  assert.deepEqual(world.settings, { ...before, gravity: [1, 2, 3], substeps: 7 });
});

test("impulses, forces and torques change velocities as mass and inertia say", () => {
  // A 6 kg unit cube has an inertia of 1 about each axis.
  const pushes = [
    [(w, b) => w.applyImpulse(b, [6, 12, 18]), [1, 2, 3], [0, 0, 0]],
    [(w, b) => w.applyImpulse(b, [0, 6, 0], [10.5, 0, 0]), [0, 1, 0], [0, 0, 3]],
    [(w, b) => w.applyAngularImpulse(b, [0, 2, 0]), [0, 0, 0], [0, 2, 0]],
    [(w, b) => w.applyForce(b, [360, 0, 0]), [1, 0, 0], [0, 0, 0]],
    [(w, b) => w.applyForce(b, [0, 360, 0], [10.5, 0, 0]), [0, 1, 0], [0, 0, 3]],
    [(w, b) => w.applyTorque(b, [60, 0, 0]), [0, 0, 0], [1, 0, 0]],
    [(w, b) => w.setVelocity(b, [1, 2, 3], [0, 4, 0]), [1, 2, 3], [0, 4, 0]],
  ];
  for (const [push, velocity, spin] of pushes) {
    const world = engine.createWorld(SPACE);
    const body = world.createBody({ position: [10, 0, 0], shape: CUBE, material: { density: 6 } });
    push(world, body);
    world.step();
    near(world.body(body).velocity, velocity);
    near(world.body(body).angularVelocity, spin);
  }
});

test("linear and angular damping each slow their own motion", () => {
  const world = engine.createWorld(SPACE);
  const body = world.createBody({ shape: CUBE, velocity: [1, 0, 0], angularVelocity: [0, 1, 0] });
  world.setDamping(body, 1, 0);
  run(world, 60);
  near(world.body(body).velocity, [Math.exp(-1), 0, 0], 0.01);
  near(world.body(body).angularVelocity, [0, 1, 0]);
});

test("adding and removing a shape moves the centre of mass", () => {
  const world = engine.createWorld();
  const body = world.createBody({ shape: CUBE, material: { density: 6 } });
  const material = { density: 18, friction: 0.25, restitution: 0.5 };
  const def = { shape: CUBE, material, position: [4, 0, 0], rotation: [0, 0, 0, 1] };
  const added = world.addShape(body, def);
  assert.partialDeepStrictEqual(world.shape(added), def);
  assert.deepEqual(world.shapes(body), [{ body, index: 0 }, added]);
  near([world.mass(body).mass, world.mass(body).centre], [24, [3, 0, 0]]);
  world.removeShape(added);
  near(world.mass(body).inertia, [1, 0, 0, 0, 1, 0, 0, 0, 1]);
});

test("a resting crate's contact carries its weight, and then it sleeps", () => {
  const { world, floor, crate } = crateOnFloor();
  run(world, 20);
  const [contact, ...others] = world.contacts(crate);
  assert.deepEqual([contact.shape.body, contact.other.body, others], [crate, floor, []]);
  near(contact.normal, [0, 1, 0]);
  near(contact.impulse, (1000 * 9.81) / 60, 3);
  assert.deepEqual([world.stats().bodies, world.solvedBodies()], [1, [crate]]);
  run(world, 60);
  assert.deepEqual(world.awakeBodies(), []);
  world.setAwake(crate, true);
  assert.deepEqual(world.awakeBodies(), [crate]);
});

test("a ray hits the nearest shape within its reach that it does not ignore", () => {
  const { world, floor, crate } = crateOnFloor();
  const ray = { origin: [0, 5, 0], direction: [0, -2, 0] };
  const hit = world.castRay(ray);
  assert.deepEqual(hit.shape, { body: crate, index: 0 });
  near([hit.point, hit.normal, hit.distance], [[0, 1, 0], [0, 1, 0], 4]);
  assert.equal(world.castRay({ ...ray, filter: { ignore: crate } }).shape.body, floor);
  assert.equal(world.castRay({ ...ray, maxDistance: 3 }), undefined);
});

test("readPoses fills either kind of float array, in the order asked for", () => {
  const { world, floor, crate } = crateOnFloor();
  world.setPose(crate, [1, 2, 3], [0, 0, 2, 0]);
  const expected = [1, 2, 3, 0, 0, 1, 0, 0, -1, 0, 0, 0, 0, 1];
  assert.deepEqual(world.readPoses([crate, floor]), Float64Array.from(expected));
  const out = new Float32Array(2 * POSE_LENGTH);
  assert.equal(world.readPoses([crate, floor], out), out);
  assert.deepEqual(out, Float32Array.from(expected));
  assert.throws(() => world.readPoses([crate, floor], out.subarray(1)), /at least 14/);
  assert.throws(() => world.readPoses([crate, 99]), { code: "notFound" });
});

test("random streams follow the seed and the spawner", () => {
  const draw = (seed, by) => engine.createWorld({ seed }).randomBits(by);
  assert.equal(draw(5, 1), draw(5n, 1));
  assert.equal(new Set([draw(5, 1), draw(5, 2), draw(2n ** 63n + 5n, 1)]).size, 3);
  const number = engine.createWorld().random();
  assert.ok(number >= 0 && number < 1);
});

test("a snapshot continues bit for bit in another instance", async () => {
  const { world, crate } = crateOnFloor();
  world.applyImpulse(crate, [3000, 3000, 0], [0, 1, 0.3]);
  run(world, 10);
  const copy = (await Engine.load()).createWorld();
  copy.load(world.save());
  for (const each of [world, copy]) run(each, 50);
  assert.equal(world.lanes, 4);
  assert.equal(copy.hash(), world.hash());
  assert.equal(engine.diffSnapshots(world.save(), copy.save()), undefined);
  copy.setVelocity(crate, [9, 0, 0], [0, 0, 0]);
  assert.notEqual(copy.hash(), world.hash());
  assert.notEqual(engine.diffSnapshots(world.save(), copy.save()).field, "");
});

test("a late impulse after a rewind gives what an impulse on time gives", () => {
  const [late, onTime] = [crateOnFloor({ history: { ticks: 16 } }), crateOnFloor()];
  run(late.world, 20);
  assert.equal(late.world.oldestTick, 4);
  assert.throws(() => late.world.rewind(3), { code: "notFound" });
  late.world.rewind(12);
  run(onTime.world, 12);
  for (const { world, crate } of [late, onTime]) {
    world.applyImpulse(crate, [4000, 0, 0]);
    run(world, 8);
  }
  assert.equal(late.world.hash(), onTime.world.hash());
});

test("history can be switched on, redone, held past its limit and forgotten", () => {
  const { world } = crateOnFloor();
  world.setHistory({ ticks: 4 });
  world.step();
  world.holdHistory(1);
  run(world, 9);
  assert.deepEqual([world.oldestTick, world.historyFull, world.historyBytes > 0], [1, true, true]);
  const hash = world.hash();
  world.rewind(9);
  assert.deepEqual([world.redo(), world.redo(), world.hash()], [true, false, hash]);
  world.forgetHistory();
  assert.equal(world.oldestTick, 10);
});

test("a step with a focus leaves far bodies where they are, and is not exact", () => {
  const world = engine.createWorld({ history: { ticks: 4 } });
  const [close, far] = [0, 500].map((x) => world.createBody({ position: [x, 0, 0], shape: CUBE }));
  world.step({ focus: { centre: [0, 0, 0], radius: 10 } });
  assert.ok(world.body(close).position[1] < 0);
  assert.deepEqual([world.body(far).position[1], world.tick, world.exactTick], [0, 1, 0]);
});

test("an observer hears the stages, and can neither use the world nor break the step", () => {
  const { world } = crateOnFloor();
  const stages = [];
  world.observeStages((stage) => stages.push(stage));
  world.step();
  assert.ok(stages.includes("solve"));
  const heard = stages.length;
  world.observeStages(() => world.dispose());
  assert.throws(() => world.step(), /in the middle of a step/);
  world.observeStages(undefined);
  world.step();
  assert.deepEqual([world.tick, stages.length], [3, heard]);
});

test("bad input throws a RetickError with its code and changes nothing", () => {
  const { world, floor, crate } = crateOnFloor();
  const snapshot = world.save();
  const cases = [
    ["invalidArgument", () => world.createBody({ rotation: [0, 0, 0, 0] })],
    ["invalidArgument", () => world.createBody({ shape: { type: "sphere", radius: -1 } })],
    ["invalidArgument", () => world.createBody({ type: "fixed" })],
    ["invalidArgument", () => world.createBody({ by: 65536 })],
    ["invalidArgument", () => world.applyImpulse(crate, [Number.NaN, 0, 0])],
    ["invalidArgument", () => world.applyImpulse(crate, [1e39, 0, 0])],
    ["invalidArgument", () => world.applyImpulse(crate, 1, 2, 3)],
    ["invalidArgument", () => world.applyImpulse(undefined, [1, 0, 0])],
    ["invalidArgument", () => world.setVelocity(floor, [1, 0, 0], [0, 0, 0])],
    ["invalidArgument", () => world.setSettings({ substeps: 0 })],
    ["invalidArgument", () => world.rewind(-1)],
    ["invalidArgument", () => engine.createWorld({ lanes: 3 })],
    ["notFound", () => world.destroyBody(crate + 1)],
    ["damaged", () => world.load(snapshot.subarray(0, -1))],
  ];
  for (const [code, call] of cases) {
    assert.throws(call, (error) => error instanceof RetickError && error.code === code, `${call}`);
  }
  assert.deepEqual(world.save(), snapshot);
});

test("dispose gives the memory back and later calls say why they fail", async () => {
  const own = await Engine.load();
  const round = () => {
    const world = own.createWorld({ history: { ticks: 8 } });
    for (let i = 0; i < 200; i++) world.createBody({ position: [2 * i, 0, 0], shape: CUBE });
    run(world, 2);
    world.dispose();
    return world;
  };
  for (let i = 0; i < 3; i++) round();
  const warm = own.heapBytes;
  for (let i = 0; i < 50; i++) round();
  assert.equal(own.heapBytes, warm);
  const gone = round();
  gone.dispose();
  assert.throws(() => gone.step(), /has been disposed of/);
});
