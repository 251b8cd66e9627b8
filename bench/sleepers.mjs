// What sleeping bodies cost Retick: arena-2000 as it is, and with ten times its sleeping crates.
// The extra ones stand outside the walls, so the players do exactly the same in both.
import { Engine } from "../client-wasm/dist/index.js";
import { ROLLBACK_TICKS } from "./adapter.mjs";
import { makeScene } from "./scenes.mjs";
import { meanOfBest } from "./table.mjs";

/** @import { BodyId, World } from "../client-wasm/dist/index.js" */

const REPEATS = 7;
const scene = makeScene("arena-2000");
const engine = await Engine.load();

/** @param {World} world @param {number} count */
function addSleepers(world, count) {
  const side = Math.ceil(Math.sqrt(count / 3));
  const near = scene.halfWidth + 10;
  world.createBody({
    type: "static",
    shape: { type: "box", halfExtents: [2 * side + 2, 1, 2 * side + 2] },
    position: [near + 2 * side, -1, 0],
  });
  for (let i = 0; i < count; i++) {
    const stack = Math.floor(i / 3);
    world.createBody({
      shape: { type: "box", halfExtents: [0.5, 0.5, 0.5] },
      position: [near + 4 * (stack % side), 0.5 + (i % 3), 4 * Math.floor(stack / side) - 2 * side],
    });
  }
}

/** @param {() => unknown} work */
function timed(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Milliseconds for each timed tick or frame. @param {number} extra */
function run(extra) {
  const world = engine.createWorld({
    settings: { gravity: scene.gravity, timeStep: scene.dt },
    history: { ticks: 64 },
  });
  /** @type {BodyId[]} */
  const ids = scene.bodies.map(({ dynamic, shape, position, density }) =>
    world.createBody({
      type: dynamic ? "dynamic" : "static",
      shape:
        shape.type === "box"
          ? { type: "box", halfExtents: shape.half }
          : { type: "sphere", radius: "radius" in shape ? shape.radius : 0 },
      position,
      material: { density },
    }),
  );
  if (extra > 0) addSleepers(world, extra);
  const script = structuredClone(scene.impulses);
  const step = () => {
    for (const [body, ...impulse] of script[world.tick]) world.applyImpulse(ids[body], impulse);
    world.step();
  };
  while (world.tick < scene.warmupTicks) step();
  world.hash();

  /** @type {Record<string, number[]>} */
  const times = { step: [], hash: [], rollback: [] };
  for (let i = 0; i < scene.timedTicks; i++) {
    times.step.push(timed(step));
    times.hash.push(timed(() => world.hash()));
  }
  const asleep = world.bodyCount - world.awakeBodies().length;
  for (let frame = 0; frame < scene.rollbackFrames; frame++) {
    const pushes = script[world.tick - ROLLBACK_TICKS];
    const [body, x, y, z] = pushes[frame % pushes.length];
    pushes[frame % pushes.length] = [body, -x, y, -z];
    times.rollback.push(
      timed(() => {
        world.rewind(world.tick - ROLLBACK_TICKS);
        for (let i = 0; i <= ROLLBACK_TICKS; i++) step();
      }),
    );
  }
  world.dispose();
  return { asleep, times };
}

/** @type {(repeats: ReturnType<typeof run>[], figure: string) => number} */
const mean = (repeats, figure) => meanOfBest(repeats.map(({ times }) => times[figure]));

const few = [];
const many = [];
for (let repeat = 0; repeat < REPEATS; repeat++) {
  few.push(run(0));
  many.push(run(9 * few[0].asleep));
}
console.log(
  `| ms | ${few[0].asleep} asleep | ${many[0].asleep} asleep | change |\n|---|---|---|---|`,
);
for (const figure of ["step", "hash", "rollback"]) {
  const [before, after] = [mean(few, figure), mean(many, figure)];
  const change = `${after < before ? "" : "+"}${(100 * (after / before - 1)).toFixed(0)}%`;
  console.log(`| ${figure} | ${before.toPrecision(3)} | ${after.toPrecision(3)} | ${change} |`);
}
