// Other people's files, against the counts and bounds that their folder's README gives.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { readLevel } from "../../client-wasm/dist/levels/index.js";
import { area, areas, near, volume } from "./files.mjs";
import { stage } from "./stage.mjs";

const DATA = "../shared/data";
const skip = !existsSync(`${DATA}/README.md`) && `${DATA} is absent`;
const read = (name, options) => readLevel(`${DATA}/${name}`, options);

/** The file's row of the README, whose last columns are vertices, triangles, box and notes. */
function expected(name) {
  const rows = readFileSync(`${DATA}/README.md`, "utf8").split("\n");
  const row = rows.find((line) => line.startsWith(`| \`${name}\``));
  const [vertices, triangles, box] = row
    .split("|")
    .slice(-5, -2)
    .map((cell) => cell.match(/-?\d+(\.\d+)?/g)?.map(Number));
  const bounds = box?.length === 2 ? box.flatMap((x) => [x, x, x]) : box;
  return { counts: [...vertices, ...triangles], bounds };
}

describe("the sample files", { skip }, () => {
  const names = ["gltf", "obj"].flatMap((folder) =>
    readdirSync(`${DATA}/${folder}`).map((name) => [folder, name]),
  );
  for (const [folder, name] of names.filter(([, name]) => !name.endsWith(".bin"))) {
    test(`${name} loads with its counts and bounds, and bakes`, async () => {
      const { counts, bounds } = expected(name);
      const level = await read(`${folder}/${name}`);
      assert.deepEqual([level.vertexCount, level.triangleCount], counts);
      if (bounds) near([...level.bounds.min, ...level.bounds.max], bounds);
      assert.deepEqual(level.warnings, []);

      // The middle of each node's largest triangle lies on a collider.
      const { world } = await stage(`${DATA}/${folder}/${name}`);
      for (const node of level.nodes.filter(({ indices }) => indices.length > 0)) {
        const sizes = areas(node).map((each) => Math.hypot(...each));
        const corners = node.indices.subarray(3 * sizes.indexOf(Math.max(...sizes))).slice(0, 3);
        const point = [0, 1, 2].map((i) =>
          corners.reduce((sum, c) => sum + node.vertices[3 * c + i] / 3, 0),
        );
        near(world.closestPoint({ point, maxDistance: 1 }).distance, 0);
      }
    });
  }

  test("areas survive interleaving, sparse accessors and Draco", async () => {
    const wanted = { "BoxInterleaved.glb": 6, "SimpleSparseAccessor.gltf": 12, "Box_Draco.glb": 6 };
    for (const [name, size] of Object.entries(wanted)) {
      near(area((await read(`gltf/${name}`)).nodes.at(-1)), size, 0.01);
    }
  });

  test("every cube of the meshopt sample decodes to the same solid", async () => {
    const { nodes } = await read("gltf/MeshoptCubeTest.gltf");
    const cubes = nodes.filter(({ indices }) => indices.length === 36);
    assert.equal(cubes.length, 25);
    for (const cube of cubes) near(volume(cube), (area(cubes[0]) / 6) ** 1.5);
  });

  test("lists, strips and fans all face the same way", async () => {
    const { nodes } = await read("gltf/MeshPrimitiveModes.gltf");
    assert.equal(nodes.flatMap(areas).filter(([, , z]) => z > 0).length, 16);
  });

  test("mirrored spheres are not inside out", async () => {
    const { nodes } = await read("gltf/NegativeScaleTest.glb");
    const spheres = nodes.filter(({ indices }) => indices.length > 3000);
    near(spheres.map(volume), Array(6).fill(0.5191));
  });

  test("the concave sides of the stairs have no reversed triangle", async () => {
    const [stairs] = (await read("obj/stairs.obj")).nodes;
    // A prism 2 m deep, whose two sides therefore have its volume for an area.
    near(
      areas(stairs).reduce((sum, [, , z]) => sum + Math.abs(z), 0),
      volume(stairs),
    );
  });

  test("terrain in centimetres with z up comes out in metres with y up", async () => {
    const { bounds } = await read("obj/collision_mesh_01.obj", { scale: 0.01, up: "z" });
    near([...bounds.min, ...bounds.max], [0, 1.0001, -32, 32, 11.2578, 0]);
  });
});
