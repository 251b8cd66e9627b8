// Retick, through its npm package's public API.
import { readFile } from "node:fs/promises";
import { Engine, RayBatch } from "../../client-wasm/dist/index.js";

/** @import * as retick from "../../client-wasm/dist/index.js" */
import { shapeCache } from "../adapter.mjs";

/** @import { Body, Joint, Scene } from "../scenes.mjs" */

const wasm = new URL("../../client-wasm/dist/retick.wasm", import.meta.url);
const compiled = await WebAssembly.compile(await readFile(wasm));
// Kept too, so that it is not timed before the JavaScript engine has optimised it.
const threadedWasm = await WebAssembly.compile(
  await readFile(new URL("retick-threads.wasm", wasm)),
);

/** What a client keeps. */
const HISTORY = { ticks: 64 };
/** Room for the few ticks of the resim check, however large the scene. */
const CHECK_HISTORY = { ticks: 64, bytes: 2 ** 30 };

/** @param {Engine} engine @param {Body} body @returns {retick.GeometryInit} */
function geometry(engine, { shape }) {
  if (shape.type === "hull") return engine.createHull(shape.points);
  if (shape.type === "mesh") return engine.createMesh(shape);
  return shape.type === "box" ? { type: "box", halfExtents: shape.half } : shape;
}

/** @param {Body} body @param {retick.GeometryInit} shape @returns {retick.BodyDef} */
function bodyDef({ dynamic, position, rotation, density, friction }, shape) {
  return {
    type: dynamic ? "dynamic" : "static",
    shape,
    position,
    rotation,
    material: { density, friction },
  };
}

/** @param {Joint} joint @param {retick.BodyId[]} bodies @returns {retick.JointDef} */
function jointDef({ a, b, anchorA, anchorB, frame, hinge, cone, twist }, bodies) {
  const range = (/** @type {number[] | undefined} */ ends) =>
    ends && { low: ends[0], high: ends[1] };
  return {
    ...(hinge
      ? { type: "revolute", limits: range(hinge) }
      : { type: "spherical", cone, twist: range(twist) }),
    a: bodies[a],
    b: bodies[b],
    frames: {
      a: { position: anchorA, rotation: frame },
      b: { position: anchorB, rotation: frame },
    },
  };
}

/** @param {Scene} scene @param {number} threads @returns {Promise<import("../adapter.mjs").Simulation>} */
export async function createOn(scene, threads) {
  // An instance's memory never shrinks, so each scene gets its own.
  const engine = await Engine.load({ wasm: compiled, threadedWasm, threads });
  const hasPlayers = scene.impulses.length > 0 || scene.rollbackFrames > 0;
  const shapes = shapeCache((body) => geometry(engine, body));
  const world = engine.createWorld({
    level: scene.bodies.filter(({ shape }) => shape.type === "mesh").map(shapes.get),
    settings: { gravity: scene.gravity, timeStep: scene.dt, sleep: scene.sleep },
    history: hasPlayers ? HISTORY : undefined,
  });
  const bodies = scene.bodies.map((body) => world.createBody(bodyDef(body, shapes.get(body))));
  const batch = new RayBatch((scene.rays?.length ?? 0) / 7);
  for (const joint of scene.joints) world.createJoint(jointDef(joint, bodies));
  const impulse = new Float64Array(3);

  /** @type {(body: number, x: number, y: number, z: number) => void} */
  function applyImpulse(body, x, y, z) {
    impulse[0] = x;
    impulse[1] = y;
    impulse[2] = z;
    world.applyImpulse(bodies[body], impulse);
  }

  return {
    applyImpulse,
    step: () => world.step(),
    castRays(rays, distances) {
      batch.rays.set(rays);
      world.castRays(batch);
      for (let i = 0; i < batch.count; i++)
        distances[i] = batch.body(i) ? batch.distance(i) : Infinity;
    },
    poses: () => world.readPoses(bodies),
    awake: () => world.awakeBodies().length,
    snapshotBytes: () => world.save().length,
    snapshot: () => world.save(),
    heapBytes: () => engine.heapBytes,
    keepHistory() {
      if (!hasPlayers) world.setHistory(CHECK_HISTORY);
    },
    rollback(inputs) {
      world.rewind(world.tick - inputs.length);
      for (const impulses of inputs) {
        for (const push of impulses) applyImpulse(push[0], push[1], push[2], push[3]);
        world.step();
      }
    },
    dispose() {
      world.dispose();
      engine.stopThreads();
    },
  };
}

async function describe() {
  const world = (await Engine.load({ wasm: compiled })).createWorld();
  const history = `${HISTORY.ticks} ticks of history in scenes with players`;
  return `retick (SIMD, ${world.lanes} lanes); defaults: ${world.settings.substeps} substeps; ${history}`;
}

/** @type {import("../adapter.mjs").Adapter} */
export default {
  settings: await describe(),
  wasm,
  create: (scene) => createOn(scene, 1),
};
