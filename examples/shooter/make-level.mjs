// Writes yard.glb, as one would export it from Blender: meshes, with custom properties as marks.
import { join } from "node:path";
import { Document, NodeIO } from "@gltf-transform/core";
import * as THREE from "three";

/** @typedef {[number, number, number]} Triple */

const file = new Document();
const buffer = file.createBuffer();
const scene = file.createScene("Yard");
file.getRoot().setDefaultScene(scene);

/** @type {(name: string, geometry: THREE.BufferGeometry, color: string) => import("@gltf-transform/core").Mesh} */
function mesh(name, geometry, color) {
  const flat = geometry.index ? geometry.toNonIndexed() : geometry;
  /** @param {string} attribute */
  const accessor = (attribute) =>
    file
      .createAccessor()
      .setType("VEC3")
      .setBuffer(buffer)
      .setArray(new Float32Array(flat.getAttribute(attribute).array));
  const { r, g, b } = new THREE.Color(color);
  const material = file
    .createMaterial(name)
    .setBaseColorFactor([r, g, b, 1])
    .setMetallicFactor(0)
    .setRoughnessFactor(0.85);
  const primitive = file
    .createPrimitive()
    .setAttribute("POSITION", accessor("position"))
    .setAttribute("NORMAL", accessor("normal"));
  return file.createMesh(name).addPrimitive(primitive.setMaterial(material));
}

const cube = new THREE.BoxGeometry();
const wedge = new THREE.ExtrudeGeometry(
  new THREE.Shape().moveTo(-0.5, -0.5).lineTo(0.5, -0.5).lineTo(-0.5, 0.5),
  { bevelEnabled: false },
).translate(0, 0, -0.5);
const meshes = {
  Floor: mesh("Floor", cube, "#e3c9a0"),
  Tile: mesh("Tile", cube, "#d4b384"),
  Wall: mesh("Wall", cube, "#f4ebe0"),
  Trim: mesh("Trim", cube, "#d9694f"),
  Deck: mesh("Deck", cube, "#3f9aa3"),
  Ramp: mesh("Ramp", wedge, "#7cc4c4"),
  Pillar: mesh("Pillar", new THREE.CylinderGeometry(0.5, 0.5, 1, 20), "#f4ebe0"),
  Crate: mesh("Crate", cube, "#c98a45"),
  Barrel: mesh("Barrel", new THREE.CylinderGeometry(0.5, 0.5, 1, 16), "#d9483b"),
};

/** A kind of mesh (or none), its centre, its size and its marks. @type {[keyof typeof meshes | "Spawn", Triple, Triple, Record<string, unknown>][]} */
const QUARTER = [
  ["Wall", [0, 2, 22.5], [46, 4, 1], { collider: "box" }],
  ["Trim", [0, 4.2, 22.5], [46.4, 0.4, 1.4], { collider: "box" }],
  ["Ramp", [7, 1, 0], [6, 2, 3], { collider: "hull" }],
  ["Pillar", [3.3, 4, 3.3], [0.7, 4, 0.7], { collider: "cylinder" }],
  ["Wall", [11, 1.25, 12], [7, 2.5, 0.8], { collider: "box" }],
  ["Trim", [11, 2.6, 12], [7.2, 0.2, 1], { collider: "box" }],
  ["Deck", [19, 0.6, 19], [6, 1.2, 6], { collider: "box" }],
  ["Ramp", [19, 0.6, -14], [4, 1.2, 3], { collider: "hull", turn: -1 }],
  ["Tile", [15, 0.005, 0], [10, 0.01, 3], { collider: "none" }],
  ["Crate", [15, 0.55, 5], [1.1, 1.1, 1.1], { dynamic: true, mass: 20 }],
  ["Crate", [16.2, 0.55, 5.2], [1.1, 1.1, 1.1], { dynamic: true, mass: 20 }],
  ["Crate", [15.6, 1.65, 5.1], [1.1, 1.1, 1.1], { dynamic: true, mass: 20 }],
  ["Barrel", [6, 0.6, 16], [0.9, 1.2, 0.9], { dynamic: true, collider: "cylinder", mass: 25 }],
  ["Barrel", [5, 0.6, 16.6], [0.9, 1.2, 0.9], { dynamic: true, collider: "cylinder", mass: 25 }],
  ["Spawn", [19, 1.25, 19], [1, 1, 1], { spawn: true }],
  ["Spawn", [19.5, 0.05, 2], [1, 1, 1], { spawn: true }],
  ["Spawn", [10, 0.05, 18], [1, 1, 1], { spawn: true }],
];

/** @type {typeof QUARTER} */
const MIDDLE = [
  ["Floor", [0, -0.5, 0], [46, 1, 46], { collider: "box" }],
  ["Deck", [0, 1, 0], [8, 2, 8], { collider: "box" }],
  ["Trim", [0, 6.2, 0], [8.6, 0.4, 8.6], { collider: "box" }],
];

const UP = new THREE.Vector3(0, 1, 0);
for (const [quarter, pieces] of [[...MIDDLE, ...QUARTER], QUARTER, QUARTER, QUARTER].entries()) {
  for (const [kind, centre, size, { turn = 0, ...marks }] of pieces) {
    const angle = (quarter * Math.PI) / 2;
    const rotation = new THREE.Quaternion().setFromAxisAngle(
      UP,
      angle + (Number(turn) * Math.PI) / 2,
    );
    const node = file
      .createNode(`${kind}.${scene.listChildren().length}`)
      .setScale(size)
      .setExtras(marks);
    node
      .setTranslation(new THREE.Vector3(...centre).applyAxisAngle(UP, angle).toArray())
      .setRotation(rotation.toArray());
    scene.addChild(kind === "Spawn" ? node : node.setMesh(meshes[kind]));
  }
}
await new NodeIO().write(join(import.meta.dirname, "yard.glb"), file);
