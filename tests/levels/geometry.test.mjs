// What a level's geometry becomes, checked with rays and dropped balls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { NodeIO } from "@gltf-transform/core";
import {
  ALL_EXTENSIONS,
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
} from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { readLevel } from "../../client-wasm/dist/levels/index.js";
import { area, areas, box, near, save, saveGltf, tube, turn, volume } from "./files.mjs";
import { bake, stage } from "./stage.mjs";

const CUBE = box();
const corners = ({ min, max }) => [...min, ...max];

test("L1: mirrored copies of a box face outward, and hold a ball", async () => {
  const path = saveGltf([
    { mesh: CUBE },
    { mesh: CUBE, translation: [3, 0, 0], scale: [-1, 1, 1] },
    { translation: [6, 0, 0], scale: [1, 1, -1], children: [{ mesh: CUBE, scale: [-1, 1, 1] }] },
  ]);
  near((await readLevel(path)).nodes.map(volume), [1, 1, 0, 1]);
  const { down, drop } = await stage(path);
  for (const x of [0, 3, 6]) near([down(x, 0.1).point[1], ...down(x, 0.1).normal], [0.5, 0, 1, 0]);
  near(drop([0, 0], [3, 0], [6, 0]), [0.5, 0.5, 0.5], 0.01);
});

test("L2: a floor with no indices holds a ball on each half", async () => {
  const path = saveGltf([
    { mesh: { positions: [0, 0, 0, 0, 0, 4, 4, 0, 4, 0, 0, 0, 4, 0, 4, 4, 0, 0] } },
  ]);
  assert.equal((await readLevel(path)).triangleCount, 2);
  near((await stage(path)).drop([1, 3], [3, 1]), [0, 0], 0.01);
});

test("L3: a strip and a fan face up, and lines and points add nothing", async () => {
  const strip = [0, 1, 2, 3, 4].flatMap((x) => [x, 0, 0, x, 0, 1]);
  const rim = [0, 1, 2, 3, 4, 5].flatMap((i) => [10 + Math.cos(i), 0, -Math.sin(i)]);
  const above = [0, 2, 0, 0, 2, 9, 9, 2, 0, 9, 2, 9];
  const mesh = [
    { mode: 5, positions: strip },
    { mode: 6, positions: [10, 0, 0, ...rim] },
    { mode: 1, positions: above },
    { mode: 0, positions: above },
  ];
  const path = saveGltf([{ mesh }]);
  const ups = areas((await readLevel(path)).nodes[0]).map(([, y]) => y);
  near(ups, [...Array(8).fill(0.5), ...Array(5).fill(Math.sin(1) / 2)]);
  const { down, drop } = await stage(path);
  assert.equal(down(2, 4), undefined);
  near(drop([2.3, 0.5], [9.7, 0]), [0, 0], 0.01);
});

for (const extension of [KHRDracoMeshCompression, EXTMeshoptCompression]) {
  test(`L4: ${extension.EXTENSION_NAME} gives the geometry, or an error that names it`, async () => {
    await MeshoptEncoder.ready;
    const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
      "draco3d.encoder": await draco.createEncoderModule(),
      "meshopt.encoder": MeshoptEncoder,
    });
    const document = await io.read(saveGltf([{ mesh: box(1), scale: [2, 1, 3] }]));
    if (extension === EXTMeshoptCompression) {
      const [positions] = document.getRoot().listAccessors();
      positions
        .setArray(Int16Array.from(positions.getArray(), (x) => x * 32767))
        .setNormalized(true);
    }
    document.createExtension(extension).setRequired(true);
    const { json, resources } = await io.writeJSON(document);
    assert.deepEqual(json.extensionsRequired, [extension.EXTENSION_NAME]);

    const path = save({ "level.gltf": JSON.stringify(json), ...resources });
    near(volume((await readLevel(path)).nodes[0]), 48, 0.02);
    near((await stage(path)).down(1.9, 2.9).point, [1.9, 1, 2.9]);

    resources["level.bin"].fill(7);
    const damaged = readLevel(save({ "level.gltf": JSON.stringify(json), ...resources }));
    await assert.rejects(damaged, { code: "damaged", message: RegExp(extension.EXTENSION_NAME) });
  });
}

test("L5: a cube modelled in centimetres collides where it is drawn", async () => {
  const cube = { mesh: box(150), translation: [0, 150, 0] };
  const path = saveGltf([{ scale: [0.01, 0.01, 0.01], children: [cube] }]);
  const drawn = corners((await readLevel(path)).bounds);
  near(drawn, [-1.5, 0, -1.5, 1.5, 3, 1.5]);
  const { world, down, level } = await stage(path);
  near(down(0, 0).point[1], 3);
  near(corners(level.bounds), drawn);
  const faces = [0, 1, 2, 3, 4, 5].map((side) => {
    const direction = [0, 0, 0].with(side % 3, side < 3 ? -1 : 1);
    return world.castRay({ origin: [0, 1.5, 0], direction }).point[side % 3];
  });
  near(faces, drawn);
});

test("colliders lie on the drawn triangles under any nest of turns, scales and mirrors", async () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 0x7fffffff;
    return (seed / 0x7fffffff) * 2 - 1;
  };
  const placed = () => ({
    translation: [random(), random(), random()],
    rotation: [random(), random(), random(), random()],
    scale: [0, 1, 2].map(() => Math.sign(random()) * (1.2 + random())),
  });
  const wedge = {
    positions: [0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3],
    indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
  };
  const groups = Array.from({ length: 40 }, (_, i) => ({
    ...placed(),
    translation: [100 * i, 0, 0],
    extras: [{}, { body: "kinematic" }][i % 2],
    children: [{ ...placed(), mesh: wedge }],
  }));
  const path = saveGltf(groups);
  for (const options of [{}, { merge: true }, { up: "z", scale: 0.5 }]) {
    const { world } = await stage(path, options);
    const drawn = (await readLevel(path, options)).nodes.filter(
      ({ indices }) => indices.length > 0,
    );
    assert.equal(drawn.filter((node) => volume(node) > 0).length, 40);
    for (const { vertices } of drawn) {
      for (const p of [0, 3, 6, 9]) {
        near(
          world.closestPoint({ point: vertices.subarray(p, p + 3), maxDistance: 9 }).distance,
          0,
        );
      }
    }
  }
});

test("a matrix keeps its shear, and an axis scaled to nothing leaves a plane", async () => {
  const { down, warnings } = await stage(
    saveGltf([
      { mesh: CUBE, matrix: [1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1] },
      { mesh: CUBE, translation: [3, 1, 0], scale: [1, 0, 1] },
      { name: "Hidden", mesh: CUBE, translation: [6, 0, 0], scale: [0, 0, 0] },
    ]),
  );
  near([down(0.25, 0).point[1], down(3.2, 0.1).point[1]], [0.75, 1]);
  assert.match(warnings.join(), /"Hidden": none of its triangles has an area/);
});

test("each instance of a node is a body, and they share one block", async () => {
  const instances = {
    TRANSLATION: [0, 0, 0, 5, 0, 0],
    ROTATION: [0, 0, 0, 1, ...turn([0, 0, 1], 90)],
  };
  const { level, blocks, down } = await stage(
    saveGltf([{ mesh: box(2, 1, 1), translation: [0, 1, 0], instances }]),
  );
  assert.deepEqual(
    level.nodes.map(({ index, instance }) => [index, instance]),
    [
      [0, 0],
      [0, 1],
    ],
  );
  near([down(0, 0.1).point[1], down(5, 0.1).point[1]], [2, 3]);
  assert.equal(blocks.length, 1);
});

test("a morph target counts at its default weight", async () => {
  const mesh = { ...CUBE, target: CUBE.positions };
  near(volume((await readLevel(saveGltf([{ mesh, weights: [0.5] }]))).nodes[0]), 1.5 ** 3);
});

test("a sparse accessor that starts partway into its view moves the right vertex", async () => {
  const base = { positions: [9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 1, 0] };
  const patch = { positions: [0, 5, 0], indices: [2] };
  const path = saveGltf([{ mesh: base }, { mesh: patch }], (json) => {
    const indices = { bufferView: 2, componentType: 5125 };
    const sparse = { count: 1, values: { bufferView: 1 }, indices };
    Object.assign(json.accessors[0], { byteOffset: 12, count: 3, sparse });
  });
  near((await readLevel(path)).nodes[0].vertices, [0, 0, 0, 1, 0, 0, 0, 5, 0]);
});

test("of several scenes the default is read, unless another is asked for", async () => {
  const path = saveGltf(
    [
      { name: "A", mesh: CUBE },
      { name: "B", mesh: CUBE },
    ],
    (json) => {
      Object.assign(json, {
        scene: 1,
        scenes: [
          { name: "Menu", nodes: [0] },
          { name: "Arena", nodes: [1] },
        ],
      });
    },
  );
  const names = async (scene) => (await readLevel(path, { scene })).nodes.map(({ name }) => name);
  assert.deepEqual([await names(), await names("Menu"), await names(0)], [["B"], ["A"], ["A"]]);
  await assert.rejects(names("Arean"), /no scene "Arean"; it has "Menu", "Arena"/);
});

test("a concave polygon keeps its notch and its facing, from any first corner", async () => {
  const outline = ["0 0 0", "0 0 3", "1 0 3", "1 0 1", "2 0 1", "2 0 3", "3 0 3", "3 0 0"];
  const vertices = outline.map((point) => `v ${point}\n`).join("");
  for (let first = 0; first < 16; first++) {
    const order = outline.map((_, i) => ((first + i) % 8) + 1);
    const facing = first < 8 ? 1 : -1;
    const path = save({
      "u.obj": `${vertices}f ${(facing > 0 ? order : order.reverse()).join(" ")}`,
    });
    const [node] = (await readLevel(path)).nodes;
    near([area(node), areas(node).reduce((sum, [, y]) => sum + y, 0)], [7, 7 * facing]);
    assert.equal((await stage(path)).down(1.5, 2), undefined);
  }
});

test("a hit's material number names the material", async () => {
  const text = "v 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nusemtl Wet grass\nf 1 2 3\nusemtl Ice\nf 1 3 4";
  const { down, nodeOf } = await stage(save({ "pitch.obj": text }));
  const names = [down(1, 3), down(3, 1)].map((hit) => nodeOf(hit).materials[hit.material]);
  assert.deepEqual(names, ["Wet grass", "Ice"]);
});

test("copies share a block though they are turned, coloured or stored apart", async () => {
  const { blocks, level } = await bake(
    saveGltf([
      { mesh: CUBE },
      {
        mesh: CUBE,
        rotation: turn([0.6, 0.8, 0], 37).map(Math.fround),
        scale: [0.99999994, 1, 1.0000001],
      },
      { mesh: { ...box(), material: "Red" }, translation: [4, 0, 0] },
      { mesh: CUBE, scale: [2, 1, 1] },
    ]),
  );
  const used = level.nodes.map(({ shapes }) =>
    blocks.findIndex(({ hash }) => `${hash}` === shapes[0].shape.hash),
  );
  assert.deepEqual([used, blocks.length], [[0, 0, 0, 1], 2]);
});

test("thousands of static nodes merge into little JSON, and stay where they were", async () => {
  const place = (i) => [20 * (i % 60), (i % 7) / 2, 2 * Math.floor(i / 60)];
  const log = tube(0.5, 0.5, 0);
  const nodes = Array.from({ length: 3000 }, (_, i) => ({
    mesh: i % 30 ? CUBE : log,
    translation: place(i),
  }));
  const path = saveGltf([...nodes, { name: "Door", mesh: CUBE, extras: { body: "static" } }]);
  const { level, down, node } = await stage(path);
  assert.ok(JSON.stringify(level).length < 12_000);
  assert.equal(node("Door").index, 3000);
  for (let i = 0; i < 3000; i += 11) {
    const [x, y, z] = place(i);
    near(down(x + 0.1, z).point[1], y + 0.5);
  }
  assert.equal((await bake(path, { merge: false })).level.nodes.length, 3001);
});

test("baking uses no function on which machines may disagree", async (t) => {
  const matrix = [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1];
  const nodes = ["mesh", "hull", "box", "sphere", "capsule", "cylinder"].map((collider) => {
    return { mesh: tube(1, 2, 2), rotation: [1, 2, 3, 4], extras: { collider } };
  });
  const path = saveGltf([{ matrix, children: nodes }]);
  const first = await bake(path);
  const exact = /^(abs|ceil|clz32|floor|fround|imul|max|min|round|sign|sqrt|trunc)$/;
  for (const name of Object.getOwnPropertyNames(Math)) {
    if (typeof Math[name] === "function" && !exact.test(name)) {
      t.mock.method(Math, name, () => assert.fail(`Math.${name} was called`));
    }
  }
  const second = await bake(path);
  assert.deepEqual(JSON.parse(JSON.stringify(second.level)), first.level);
});
