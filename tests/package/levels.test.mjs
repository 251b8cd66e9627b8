// The package's geometry blocks, options, events and queries, on the real wasm module. The physics
// has its own suite; these tests check that each call reaches it whole.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Engine, HOLE, NOT_A_TRIANGLE, RayBatch } from "retick";
import { makeScene } from "../../bench/scenes.mjs";

const engine = await Engine.load();
const CUBE = { type: "box", halfExtents: [0.5, 0.5, 0.5] };
const BALL = { type: "sphere", radius: 0.5 };
const WEDGE = [0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3];
const SQUARE = { vertices: [0, 0, 0, 4, 0, 0, 4, 0, 4, 0, 0, 4], indices: [0, 1, 2, 0, 2, 3] };
const DOWN = [0, -1, 0];

const space = () => engine.createWorld({ settings: { gravity: [0, 0, 0] } });
const round = (value) =>
  JSON.parse(JSON.stringify(value, (_, x) => (x?.toFixed ? +x.toFixed(3) : x)));
const refused = (call, message, code = "invalidArgument") => assert.throws(call, { code, message });

test("a hull keeps only its corners, from any kind of array", () => {
  const points = [...WEDGE, 0.1, 0.1, 0.1];
  const hull = engine.createHull(points);
  assert.equal(hull.type, "hull");
  assert.equal(hull.vertices().length, 12);
  assert.deepEqual(
    hull.faces().map((face) => face.length),
    [3, 3, 3, 3],
  );
  const padded = Float32Array.from([9, 9, 9, ...points]).subarray(3);
  for (const array of [padded, Float64Array.from(points)]) {
    assert.equal(engine.createHull(array).hash, hull.hash);
  }
  assert.equal(engine.createHull([...WEDGE, 1, 2, 3], { maxVertices: 4 }).vertices().length, 12);
  const world = space();
  assert.deepEqual(round(world.mass(world.createBody({ shape: hull })).centre), [0.25, 0.5, 0.75]);
});

test("a mesh counts the triangles that it drops, and a hit names triangle and material", () => {
  const indices = Uint16Array.of(0, 1, 1, ...SQUARE.indices);
  const mesh = engine.createMesh({ ...SQUARE, indices, materials: [0, 5, 6] });
  assert.deepEqual([mesh.info().triangleCount, mesh.info().droppedTriangles], [2, 1]);
  const world = space();
  const body = world.createBody({ type: "static", shape: mesh });
  assert.deepEqual(round(world.castRay({ origin: [1, 2, 3], direction: DOWN })), {
    shape: { body, index: 0 },
    point: [1, 0, 3],
    normal: [0, 1, 0],
    distance: 2,
    triangle: 2,
    material: 6,
  });
});

test("a height field has its spacing, heights and holes", () => {
  const heights = [0, 1, 2, 0, 1, 2];
  const def = { columns: 3, rows: 2, spacingX: 2, spacingZ: 5, heights, materials: [3, HOLE] };
  const world = space();
  world.createBody({ type: "static", shape: engine.createHeightField(def) });
  const { distance, material } = world.castRay({ origin: [1, 9, 4], direction: DOWN });
  assert.deepEqual(round([distance, material]), [8.5, 3]);
  assert.equal(world.castRayAny({ origin: [3, 9, 4], direction: DOWN }), false);
});

test("bad geometry is refused with the cause", () => {
  refused(() => engine.createHull([...WEDGE, 0, Number.NaN, 0]), /point 4 .*not finite/);
  refused(() => engine.createHull([...WEDGE, 1]), /13 numbers/);
  refused(() => engine.createHull(SQUARE.vertices), /one plane/);
  refused(() => engine.createHull([[0, 0, 0]]), /points must be a number/);
  refused(() => engine.createMesh({ ...SQUARE, indices: [0, 1, 4] }), /4/);
  refused(() => engine.createMesh({ ...SQUARE, indices: [0, 1, -1] }), /indices must be a whole/);
  refused(() => engine.createHeightField({ columns: 2, rows: 2, heights: [0] }), /heights/);
  const bytes = engine.createHull(WEDGE).bytes();
  bytes[30] ^= 1;
  refused(() => engine.loadGeometry(bytes), /checksum/, "damaged");
});

test("a world keeps a block that its maker has let go, and nobody else can use a dead one", async () => {
  const hull = engine.createHull([...WEDGE, 7, 7, 7]);
  const other = (await Engine.load()).createWorld();
  refused(() => other.createBody({ shape: hull }), /another engine/);
  const world = space();
  const shape = { body: world.createBody({ shape: hull }), index: 0 };
  hull.dispose();
  hull.dispose();
  refused(() => hull.bytes(), /disposed/);
  world.setShape(shape, { material: { friction: 0.25 } });
  assert.deepEqual(world.shape(shape).shape, { type: "hull", hash: hull.hash });
  other.load(world.save());
  other.setShape(shape, { material: { friction: 0.25 } });
  assert.equal(other.hash(), world.hash());
  world.dispose();
  refused(() => space().createBody({ shape: hull }), /disposed/);
});

test("building and disposing of blocks does not grow the heap", async () => {
  const own = await Engine.load();
  const heights = new Float32Array(10_000);
  const sizes = Array.from({ length: 30 }, (_, i) => {
    own.createHeightField({ columns: 100, rows: 100, heights: heights.fill(i) }).dispose();
    return own.heapBytes;
  });
  assert.equal(sizes[29], sizes[3]);
});

test("a snapshot names the level and carries other geometry", async () => {
  const def = {
    columns: 50,
    rows: 50,
    heights: Float32Array.from({ length: 2500 }, (_, i) => Math.sin(i)),
  };
  const field = engine.createHeightField(def);
  const [named, carried] = [[field], []].map((level) => {
    const world = engine.createWorld({ level });
    world.createBody({ type: "static", shape: field });
    return world.save();
  });
  assert.ok(named.length < 2500 && carried.length > 4 * 2500);
  const elsewhere = await Engine.load();
  elsewhere.createWorld().load(carried);
  assert.throws(() => elsewhere.createWorld().load(named), /level/);
  elsewhere.createWorld({ level: [elsewhere.loadGeometry(field.bytes())] }).load(named);
});

test("a block has the same bytes natively and in wasm", () => {
  const { bodies } = makeScene("terrain-1000");
  const mesh = bodies[0].shape;
  const heights = mesh.vertices.filter((_, i) => i % 3 === 1);
  const clouds = [
    mesh.vertices,
    ...bodies.slice(0, 60).flatMap(({ shape }) => (shape.points ? [shape.points] : [])),
  ];
  const cases = [
    [engine.createMesh(mesh), ["mesh", mesh.vertices, mesh.indices]],
    [
      engine.createHeightField({ columns: 251, rows: 201, heights }),
      ["field", heights, [251, 201]],
    ],
    ...clouds.map((points) => [engine.createHull(points), ["hull", points, []]]),
  ];
  for (const [block, [kind, reals, wholes]] of cases) {
    const arrays = [
      Uint32Array.of(reals.length, wholes.length),
      Float32Array.from(reals),
      Uint32Array.from(wholes),
    ];
    const input = Buffer.concat(arrays.map(({ buffer }) => new Uint8Array(buffer)));
    const native = execFileSync("build/bin/native_block", [kind], { input, maxBuffer: 1 << 26 });
    assert.ok(native.equals(block.bytes()), kind);
    assert.equal(engine.loadGeometry(native).hash, block.hash);
  }
});

test("a shape is read back as it was made, and setters change only what they are given", () => {
  const world = space();
  const material = {
    density: 2,
    friction: 0.25,
    restitution: 0.5,
    rollingResistance: 0.125,
    surfaceVelocity: [1, 2, 3],
  };
  const def = {
    shape: { type: "cylinder", radius: 1, halfHeight: 2 },
    position: [1, 2, 3],
    rotation: [0, 1, 0, 0],
    material,
    materials: [],
    filter: { category: 2 ** 31, mask: 6, group: -7 },
    sensor: false,
    report: { contacts: true, hits: false },
    crush: { force: 8, plastic: true },
  };
  const shape = world.addShape(world.createBody({ type: "static" }), def);
  assert.deepEqual(world.shape(shape), def);
  world.setShape(shape, { shape: BALL, report: { hits: true }, sensor: true });
  world.setFilter(shape, { mask: 1 });
  world.moveShape(shape, [4, 5, 6], [1, 0, 0, 0]);
  assert.deepEqual(world.shape(shape), {
    ...def,
    shape: BALL,
    position: [4, 5, 6],
    rotation: [1, 0, 0, 0],
    filter: { ...def.filter, mask: 1 },
    sensor: true,
    report: { contacts: true, hits: true },
  });
  const floor = world.addShape(shape.body, {
    shape: engine.createMesh(SQUARE),
    materials: [{}, material],
  });
  assert.deepEqual(
    round(world.shape(floor).materials.map(({ friction }) => friction)),
    [0.6, 0.25],
  );
  refused(() => world.setShape(shape, { material: 5 }), /material must be an object/);
});

test("options, mass, type and target reach the body", () => {
  const world = space();
  const options = { gravityScale: 2, locks: { x: true }, continuous: "bullet" };
  const body = world.createBody({ shape: CUBE, options, mass: { mass: 6 } });
  world.setOptions(body, { locks: { aboutY: true }, reportMotion: true });
  assert.deepEqual(world.options(body), {
    ...options,
    locks: { x: true, y: false, z: false, aboutX: false, aboutY: true, aboutZ: false },
    alwaysAwake: false,
    parked: false,
    reportMotion: true,
    substeps: 0,
  });
  assert.equal(world.mass(body).mass, 6);
  const mass = {
    mass: 3,
    centre: [1, 0, 0],
    inertia: [
      [4, 1, 0],
      [1, 5, 0],
      [0, 0, 6],
    ],
  };
  world.setMass(body, mass);
  assert.deepEqual(round(world.mass(body)), mass);
  world.setOptions(body, { locks: { x: false, aboutY: false } });
  world.setType(body, "kinematic");
  world.moveTo(body, [0.5, 1, 2], [0, 0, 0, 1]);
  world.step();
  assert.deepEqual(round(world.body(body).position), [0.5, 1, 2]);
  assert.deepEqual(
    world.events().map(({ type, shape }) => [type, shape.body]),
    [["bodyMoved", body]],
  );
});

test("a ball that flies through a sensor into a wall tells of both", () => {
  const world = space();
  world.createBody({ type: "static", position: [2, 0, 0], shape: BALL, sensor: true });
  world.createBody({ type: "static", position: [6, 0, 0], shape: CUBE, report: { hits: true } });
  world.createBody({ shape: BALL, velocity: [9, 0, 0] });
  const events = Array.from({ length: 60 }, () => world.step() ?? world.events()).flat();
  assert.deepEqual(
    events.map(({ type }) => type),
    ["sensorEnter", "sensorExit", "contactHit"],
  );
  assert.deepEqual(round([events[2].speed, events[2].normal]), [9, [1, 0, 0]]);
});

/** Two cubes on the y axis, the upper one static and of category 2. */
function twoCubes() {
  const world = space();
  const low = world.createBody({ shape: CUBE });
  const high = world.createBody({
    type: "static",
    position: [0, 2, 0],
    shape: CUBE,
    filter: { category: 2 },
  });
  return { world, low, high };
}

test("every query finds what its filter allows, nearest first", () => {
  const { world, low, high } = twoCubes();
  const found = (hits) => round([hits].flat().map((hit) => [hit.shape.body, hit.distance]));
  const ray = { origin: [0, 5, 0], direction: DOWN };
  const cast = { shape: BALL, position: [0, 5.5, 0], direction: DOWN };
  const both = [
    [high, 2.5],
    [low, 4.5],
  ];
  assert.deepEqual(found(world.castRayAll(ray)), both);
  assert.deepEqual(found(world.castShapeAll(cast)), both);
  assert.deepEqual(found(world.closestPoints({ point: ray.origin })), both);
  for (const filter of [{ mask: 1 }, { staticBodies: false }, { ignore: high }]) {
    assert.deepEqual(found(world.castRay({ ...ray, filter })), [both[1]]);
    assert.deepEqual(found(world.castShape({ ...cast, filter })), [both[1]]);
    assert.deepEqual(found(world.closestPoint({ point: ray.origin, filter })), [both[1]]);
  }
  assert.equal(world.castRay(ray).triangle, NOT_A_TRIANGLE);
  const between = world.overlap({ shape: { type: "sphere", radius: 0.6 }, position: [0, 1, 0] });
  assert.deepEqual(
    between.map(({ body }) => body),
    [low, high],
  );
  world.explode({ centre: [-1.5, 0, 0], radius: 2, impulse: 1000, speed: 3 });
  assert.deepEqual(round(world.body(low).velocity), [2, 0, 0]);
});

test("a batch of rays gives what each ray gives alone", () => {
  const { world, high } = twoCubes();
  world.createBody({ type: "static", shape: engine.createMesh({ ...SQUARE, materials: [1, 2] }) });
  const filter = { ignore: high };
  const rays = Array.from({ length: 1000 }, (_, i) => {
    return { origin: [i / 200 - 1, 5, 0.25], direction: [0, -2, i % 2], maxDistance: 9, filter };
  });
  const batch = new RayBatch(rays.length);
  for (const [i, ray] of rays.entries()) batch.set(i, ray.origin, ray.direction, ray.maxDistance);
  world.castRays(batch, filter);
  const hits = rays.map((_, i) => batch.hit(i));
  assert.deepEqual(
    hits,
    rays.map((ray) => world.castRay(ray)),
  );
  assert.deepEqual(new Set(hits.map((hit) => hit?.material)), new Set([undefined, 0, 1, 2]));
  assert.deepEqual([batch.body(0), batch.distance(0)], [0, 9]);
  refused(() => world.castRays(new RayBatch(1)), /ray 0: direction is zero/);
  refused(() => batch.hit(1000), /index/);
});

test("the examples of docs/levels.md run and print what the page says", () => {
  const examples = [...readFileSync("docs/levels.md", "utf8").matchAll(/```js\r?\n(.*?)```/gs)];
  const input = examples.map(([, code]) => code).join("\n");
  const said = [...input.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, text]) => text);
  const printed = execFileSync(process.execPath, ["--input-type=module"], {
    input,
    encoding: "utf8",
  });
  assert.ok(said.length > 0);
  assert.deepEqual(printed.trim().split("\n"), said);
});
