// What extras and OBJ suffixes make of a node.
import assert from "node:assert/strict";
import { test } from "node:test";
import { box, near, save, saveGltf, tube, turn } from "./files.mjs";
import { bake, stage } from "./stage.mjs";

const CUBE = box();
const FLOOR = { name: "Floor", mesh: box(20, 0.5, 20), translation: [0, -0.5, 0] };
const bakeOne = async (node, options) => (await bake(saveGltf([node]), options)).level.nodes[0];
const kinds = (node) => node.shapes.map(({ shape }) => shape.type);

test("an unmarked mesh is a static mesh, and other extras pass through", async () => {
  const extras = JSON.parse('{ "team": "red", "loot": [1, { "a": null }], "__proto__": "text" }');
  const node = await bakeOne({ name: "Wall", mesh: CUBE, extras });
  assert.deepEqual([node.role, node.type, kinds(node)], ["collider", "static", ["mesh"]]);
  assert.deepEqual(Object.entries(node.extras), Object.entries(extras));
});

test("a prop falls, with its mass and material, however its values are typed", async () => {
  for (const extras of [
    { body: "dynamic", mass: 5, friction: 0.20000000298, restitution: 0 },
    { Dynamic: 1, "mass ": "5", friction: "0.2", restitution: "0", sensor: 0 },
    {
      dynamic: "True",
      kinematic: false,
      mass: " 5.0",
      friction: 0.2,
      restitution: 0,
      collider: " Box",
    },
  ]) {
    const crate = { name: "Crate", mesh: CUBE, translation: [0, 3, 0], scale: [2, 2, 2], extras };
    const { world, node, body, steps, warnings } = await stage(saveGltf([FLOOR, crate]));
    assert.deepEqual(node("Crate"), {
      ...{ name: "Crate", index: 1, role: "prop", type: "dynamic", mass: 5, extras: {} },
      ...{ position: [0, 3, 0], rotation: [0, 0, 0, 1], scale: [2, 2, 2] },
      shapes: [
        {
          shape: { type: "box", halfExtents: [1, 1, 1] },
          material: { friction: 0.2, restitution: 0 },
        },
      ],
    });
    steps(120);
    near([world.body(body("Crate")).position[1], world.mass(body("Crate")).mass], [1, 5], 0.01);
    assert.deepEqual(warnings, []);
  }
});

test("a primitive is fitted to its mesh, wherever the origin is", async () => {
  const raised = { ...CUBE, positions: CUBE.positions.map((x, i) => (i % 3 === 1 ? x + 0.5 : x)) };
  const fitted = async (collider, scale) =>
    (await bakeOne({ mesh: raised, scale, extras: { collider } })).shapes;
  assert.deepEqual(await fitted("box", [-2, 4, 6]), [
    { shape: { type: "box", halfExtents: [1, 2, 3] }, position: [0, 2, 0] },
  ]);
  assert.deepEqual(await fitted("sphere", [2, 2, 2]), [
    { shape: { type: "sphere", radius: 1 }, position: [0, 1, 0] },
  ]);
  assert.deepEqual((await fitted("capsule", [1, 3, 1]))[0].shape, {
    type: "capsule",
    radius: 0.5,
    halfHeight: 1,
  });
  assert.deepEqual((await fitted("box", [2, 0, 2]))[0].shape.halfExtents, [1, 0.005, 1]);
});

test("a cylinder lies along the axis that it was modelled on", async () => {
  for (const axis of [0, 1, 2]) {
    for (const halfLength of [0.2, 1, 3]) {
      const node = { mesh: tube(1, halfLength, axis), extras: { collider: "cylinder" } };
      const { world } = await stage(saveGltf([node]));
      const gap = (point) => world.closestPoint({ point, maxDistance: 20 }).distance;
      near(
        [gap([0, 0, 0].with(axis, 9)), gap([3, 3, 3].with(axis, 0))],
        [9 - halfLength, Math.sqrt(18) - 1],
      );
    }
  }
});

test("the meshes under a prop are its shapes, in their places", async () => {
  const table = {
    name: "Table",
    translation: [0, 2, 0],
    rotation: turn([0, 1, 0], 90),
    extras: { body: "dynamic", density: 100 },
    children: [
      { mesh: box(2, 0.1, 1), translation: [0, 1.1, 0] },
      ...[-1.5, 1.5].map((x) => ({ mesh: box(0.1, 0.5, 1), translation: [x, 0.5, 0] })),
      { mesh: CUBE, translation: [0, 2, 0], extras: { collider: "none" } },
    ],
  };
  const { world, level, body, steps, down } = await stage(saveGltf([FLOOR, table]));
  assert.equal(level.nodes.length, 2);
  near(world.mass(body("Table")).mass, 100 * (1.6 + 2 * 0.4), 0.01);
  steps(120);
  near([down(0, 0).point[1], down(0, 1.9).point[1], down(1.9, 0).point[1]], [1.2, 1.2, 0], 0.01);
});

test("a group hands down its marks, and a child's own win", async () => {
  const children = [
    { name: "Leaf", mesh: CUBE },
    { name: "Trunk", mesh: CUBE, extras: { collider: "hull" } },
    { name: "Apple", mesh: tube(1, 1, 1), extras: { dynamic: true } },
    { name: "Lift", mesh: CUBE, extras: { kinematic: true, friction: 1 } },
  ];
  const { level } = await bake(
    saveGltf([{ extras: { collider: false, friction: 0.1 }, children }]),
  );
  assert.deepEqual(
    level.nodes.map((node) => [
      node.name,
      node.type,
      ...kinds(node),
      node.shapes[0].material.friction,
    ]),
    [
      ["Trunk", "static", "hull", 0.1],
      ["Apple", "dynamic", "hull", 0.1],
      ["Lift", "kinematic", "mesh", 1],
    ],
  );
});

test("an empty marked as a sensor is a box that a ball falls through and sets off", async () => {
  const goal = {
    name: "Goal",
    translation: [0, 1.5, 0],
    scale: [2, 0.5, 2],
    extras: { sensor: true },
  };
  const { world, node, body } = await stage(saveGltf([FLOOR, goal]));
  assert.deepEqual(node("Goal").shapes, [{ shape: { type: "box", halfExtents: [2, 0.5, 2] } }]);
  assert.equal(world.shape({ body: body("Goal"), index: 0 }).sensor, true);
  world.createBody({ position: [1.5, 3, 0], shape: { type: "sphere", radius: 0.25 } });
  const events = Array.from({ length: 90 }, () => world.step() ?? world.events()).flat();
  assert.deepEqual(
    events.map(({ type }) => type),
    ["sensorEnter", "sensorExit"],
  );
});

test("spawn points and markers have a pose and no shape", async () => {
  const rotation = turn([0, 1, 0], 90);
  const start = {
    name: "Start",
    mesh: CUBE,
    rotation,
    extras: { spawn: true, team: 2 },
    children: [{ mesh: CUBE }],
  };
  const coin = { name: "Coin", translation: [1, 0, 0], extras: { pickup: "coin" } };
  const { level } = await bake(
    saveGltf([{ translation: [0, 5, 0], children: [start, coin, { name: "Lamp" }] }]),
  );
  assert.deepEqual(
    level.nodes.map(({ role, position, shapes, extras }) => [role, position, shapes, extras]),
    [
      ["spawn", [0, 5, 0], [], { team: 2 }],
      ["marker", [1, 5, 0], [], { pickup: "coin" }],
    ],
  );
  near(level.nodes[0].rotation, rotation, 1e-6);
});

test("in a file with z up, a spawn point and a cylinder still stand upright", async () => {
  const spawn = { translation: [1, 2, 3], rotation: turn([0, 0, 1], 60), extras: { spawn: true } };
  const { position, rotation } = await bakeOne(spawn, { up: "z", scale: 2 });
  near([...position, ...rotation], [2, 6, -4, ...turn([0, 1, 0], 60)], 1e-6);
  const { down } = await stage(saveGltf([{ extras: { collider: "cylinder" } }]), { up: "z" });
  near(down(0.6, 0.6).point[1], 1);
  assert.equal(down(0.9, 0.9), undefined);
});

test("a value that a mark cannot have is an error that names the node", async () => {
  const flat = { positions: [0, 0, 0, 1, 0, 0, 0, 0, 1] };
  for (const [extras, message, mesh = CUBE] of [
    [
      { collider: "bocks" },
      'collider must be mesh, hull, box, sphere, capsule, cylinder or none, not "bocks"',
    ],
    [{ body: "dinamic" }, 'body must be static, kinematic or dynamic, not "dinamic"'],
    [{ sensor: "ture" }, 'sensor must be true or false, not "ture"'],
    [{ mass: "2,5" }, 'mass must be a number above 0, not "2,5"'],
    [{ friction: "" }, 'friction must be a number, 0 or more, not ""'],
    [{ restitution: 2 }, "restitution must be a number from 0 to 1, not 2"],
    [{ dynamic: true, kinematic: true }, "it is both dynamic and kinematic"],
    [{ spawn: true, sensor: true }, "it is both a spawn point and a sensor"],
    [{ dynamic: true, collider: "mesh" }, "a dynamic body cannot have a mesh collider"],
    [{ collider: "hull" }, ".*hull", flat],
    [{ collider: "box" }, "its box is over 100 km", box(2e5)],
  ]) {
    await assert.rejects(bakeOne({ name: "Tür 1", mesh, extras }), {
      name: "RetickError",
      message: RegExp(`level.gltf: node "Tür 1": ${message}`),
    });
  }
});

test("marks that probably do not do what was meant are warned of", async () => {
  const { warnings } = await bake(
    saveGltf([
      { name: "A", mesh: CUBE, extras: { colider: "box", pass: 1 } },
      { name: "B", mesh: CUBE, extras: { mass: 3 } },
      { name: "C", extras: { dynamic: true }, children: [{ name: "D", extras: { sensor: true } }] },
    ]),
  );
  assert.deepEqual(
    warnings.map((text) => text.split("level.gltf: ")[1]),
    [
      'node "A": "colider" is not a mark; did you mean "collider"?',
      'node "B": its mass does nothing unless it is marked dynamic',
      'node "D": it will not move with node "C", its parent',
      'node "C": it has no shape, so no body',
    ],
  );
});

test("an OBJ name's suffixes are its marks", async () => {
  const solid = (x) =>
    `v ${x} 0 0\nv ${x + 2} 0 0\nv ${x} 2 0\nv ${x} 0 2\nf -4 -2 -3\ng sides\nf -4 -3 -1\nf -4 -1 -2`;
  const text = [
    `o Rock@dynamic@mass=5@kind=granite\n${solid(0.1)}`,
    `o Rock@Dynamic@friction=0.125.001\n${solid(7.3)}`,
    `o Goal@sensor@box\n${solid(20)}`,
    "o Start@spawn@team=2\nv 1 2 3",
    "o sky_box@Assembly\nf 1 2 3",
  ].join("\n");
  const { level, blocks } = await bake(save({ "level.obj": text }));
  assert.deepEqual(
    level.nodes.map((node) => [node.name, node.role, node.position, kinds(node), node.extras]),
    [
      ["Rock", "prop", [1.1, 1, 1], ["hull"], { kind: "granite" }],
      ["Rock.001", "prop", [8.3, 1, 1], ["hull"], {}],
      ["Goal", "sensor", [21, 1, 1], ["box"], {}],
      ["Start", "spawn", [1, 2, 3], [], { team: 2 }],
      ["sky_box@Assembly", "collider", [1.1, 1, 0], ["mesh"], {}],
    ],
  );
  assert.deepEqual(
    [level.nodes[0].mass, level.nodes[1].shapes[0].material],
    [5, { friction: 0.125 }],
  );
  assert.equal(blocks.length, 2);
  await assert.rejects(
    bake(save({ "level.obj": `\no Rock@dynamci\n${solid(0)}` })),
    /line 2: node "Rock@dynamci": "@dynamci" is not a mark; did you mean "@dynamic"\?/,
  );
});
