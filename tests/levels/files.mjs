// Writes the level files that these tests read, into a folder that is removed afterwards.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const root = mkdtempSync(join(tmpdir(), "retick-levels-"));
process.on("exit", () => rmSync(root, { recursive: true }));

/** Writes the files into a new folder, and gives the path of the first. */
export function save(files) {
  const folder = mkdtempSync(join(root, "level-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, Object.keys(files)[0]);
}

export function near(actual, expected, tolerance = 1e-3) {
  const [a, b] = [actual, expected].map((value) => (value.length ? Array.from(value) : [value]));
  const close = a.length === b.length && a.every((x, i) => Math.abs(x - b[i]) <= tolerance);
  assert.ok(close, `${a} is not within ${tolerance} of ${b}`);
}

/** A closed box that faces outward. */
export function box(x = 0.5, y = x, z = x) {
  const corner = (n) => [n & 1 ? x : -x, n & 2 ? y : -y, n & 4 ? z : -z];
  const quads = ["0462", "1375", "0154", "2673", "0231", "4576"];
  return {
    positions: [0, 1, 2, 3, 4, 5, 6, 7].flatMap(corner),
    indices: quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].map(Number)),
  };
}

/** The side of a prism of 32 faces, along axis 0, 1 or 2. */
export function tube(radius, halfLength, axis) {
  const positions = Array.from({ length: 66 }, (_, i) => {
    const angle = ((i >> 1) * Math.PI) / 16;
    const point = [
      i & 1 ? halfLength : -halfLength,
      radius * Math.cos(angle),
      radius * Math.sin(angle),
    ];
    return [0, 1, 2].map((k) => point[(k + 3 - axis) % 3]);
  });
  return { positions: positions.flat(), mode: 5 };
}

export const turn = (axis, degrees) => {
  const half = (degrees * Math.PI) / 360;
  return [...axis.map((x) => x * Math.sin(half)), Math.cos(half)];
};

/**
 * glTF's JSON and its buffer. A node's `mesh` is a primitive or a list of them, its `children` are
 * nodes, and its `instances` are lists of numbers by attribute.
 */
export function gltf(roots) {
  const json = { asset: { version: "2.0" }, scenes: [], nodes: [], meshes: [], materials: [] };
  Object.assign(json, { accessors: [], bufferViews: [] });
  let bin = Buffer.alloc(0);
  const accessor = (array, size) => {
    const view = { buffer: 0, byteOffset: bin.length, byteLength: array.byteLength };
    bin = Buffer.concat([bin, Buffer.from(array.buffer)]);
    const def = {
      bufferView: json.bufferViews.push(view) - 1,
      componentType: array instanceof Float32Array ? 5126 : 5125,
      type: size === 1 ? "SCALAR" : `VEC${size}`,
      count: array.length / size,
    };
    return json.accessors.push(def) - 1;
  };
  const floats = (numbers, size = 3) => accessor(Float32Array.from(numbers), size);
  const primitive = ({ positions, indices, mode, material, target }) => ({
    attributes: { POSITION: floats(positions) },
    indices: indices && accessor(Uint32Array.from(indices), 1),
    material: material && json.materials.push({ name: material }) - 1,
    targets: target && [{ POSITION: floats(target) }],
    mode,
  });
  const meshes = new Map();
  const add = ({ mesh, children, instances, ...node }) => {
    const index = json.nodes.push(node) - 1;
    if (mesh && !meshes.has(mesh)) {
      meshes.set(mesh, json.meshes.push({ primitives: [mesh].flat().map(primitive) }) - 1);
    }
    if (instances) {
      const attributes = {};
      for (const [name, numbers] of Object.entries(instances)) {
        attributes[name] = floats(numbers, name === "ROTATION" ? 4 : 3);
      }
      node.extensions = { EXT_mesh_gpu_instancing: { attributes } };
      json.extensionsRequired = json.extensionsUsed = ["EXT_mesh_gpu_instancing"];
    }
    Object.assign(node, { mesh: meshes.get(mesh), children: children?.map(add) });
    return index;
  };
  json.scenes.push({ nodes: roots.map(add) });
  json.buffers = [{ uri: "level.bin", byteLength: bin.length }];
  return { json, bin };
}

/** Saves a .gltf and its buffer. `edit` may change the JSON first. */
export function saveGltf(roots, edit = () => {}) {
  const { json, bin } = gltf(roots);
  edit(json);
  return save({ "level.gltf": JSON.stringify(json), "level.bin": bin });
}

export function glb({ json, bin }) {
  const words = (...numbers) => Buffer.from(Uint32Array.from(numbers).buffer);
  const text = Buffer.from(JSON.stringify({ ...json, buffers: [{ byteLength: bin.length }] }));
  const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, " ")]);
  const chunks = [words(padded.length, 0x4e4f534a), padded, words(bin.length, 0x4e4942), bin];
  return Buffer.concat([words(0x46546c67, 2, 28 + padded.length + bin.length), ...chunks]);
}

/** Each triangle's normal, as long as the triangle's area. */
export function areas({ vertices, indices }) {
  return Array.from({ length: indices.length / 3 }, (_, t) => {
    const [a, b, c] = [0, 1, 2].map((k) => vertices.subarray(3 * indices[3 * t + k]));
    const part = (u, v) => ((b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])) / 2;
    return [part(1, 2), part(2, 0), part(0, 1)];
  });
}

export const area = (node) => areas(node).reduce((sum, each) => sum + Math.hypot(...each), 0);

/** Of a closed mesh, by the divergence theorem. It is negative if the mesh is inside out. */
export const volume = (node) =>
  areas(node).reduce((sum, [x], t) => {
    const [a, b, c] = [0, 1, 2].map((k) => node.vertices[3 * node.indices[3 * t + k]]);
    return sum + (x * (a + b + c)) / 3;
  }, 0);
