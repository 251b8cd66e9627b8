// A game that calls every part of the simulation, and folds what each returns into its state.
import * as r from "retick/rules";

const { t } = r;
const gem = r.hull([0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0.7, 0.7, 0.7]);
const ramp = r.mesh({ vertices: new Float32Array([5, 0, 5, 5, 0, 9, 9, 2, 5]), materials: [0] });
const hills = r.heightField({
  columns: 2,
  rows: 2,
  spacingX: 9,
  spacingZ: 9,
  heights: [0, 1, 0.5, 0],
});

/** Of a value's text, in which every bit of a number and the order of every key counts. */
function digest(sum: number, value: unknown): number {
  const text =
    JSON.stringify(value, (_, each) =>
      typeof each === "bigint" ? `${each}n` : Object.is(each, -0) ? "-0" : each,
    ) ?? "";
  for (let i = 0; i < text.length; i++) sum = (Math.imul(sum, 31) + text.charCodeAt(i)) | 0;
  return sum;
}

export default r.defineGame({
  name: "everything",
  maxPlayers: 2,
  input: { move: t.axis2, act: t.button },
  state: { sum: t.i32, car: t.body, hinge: t.joint, arm: t.body, lift: t.body },
  player: { hero: t.body },
  components: { tag: { text: t.text(8), at: t.position } },
  events: { seen: { what: t.body } },
  timers: { clear: { body: t.body } },
  prefabs: {
    gem: { shape: gem, report: { contacts: true, hits: true } },
    doll: r.ragdoll({ stiffness: 0.1 }),
  },

  setup(world) {
    const { state } = world;
    const floor = world.spawn({
      type: "static",
      shape: r.box(60, 1, 60),
      position: [0, -0.5, 0],
      shapes: [{ shape: ramp }, { shape: hills, position: [-20, 0.5, 0] }],
    });
    world.spawn({ type: "static", shape: r.sphere(3), sensor: true });
    state.car = world.spawn(r.vehicle({ position: [12, 1, -12] }));
    state.lift = world.spawn({
      type: "kinematic",
      shape: r.cylinder(1, 0.2),
      position: [-5, 1, -5],
    });
    state.arm = world.spawn({ shape: r.capsule(0.2, 2), position: [0, 4, -8] });
    state.hinge = world.createJoint({
      type: "revolute",
      a: floor,
      b: state.arm,
      anchor: [0, 5, -8],
      limits: { low: -1, high: 1 },
    });
    world.air.set({ wind: [3, 0, 0] });
    world.air.setSail(state.arm, 1);
  },

  join(world, player) {
    player.state.hero = world.spawn({
      ...r.character({ position: [2 * player.slot, 0, 2] }),
      by: player,
    });
  },

  tick(world) {
    const { state } = world;
    const seen: unknown[] = [world.events(), world.bodyCount];
    for (const player of world.players) {
      const { move, act } = player.input;
      world.characters.move(player.state.hero, {
        velocity: r.vec.scale(r.vec.fromStick(move), 2),
        jump: act,
      });
      world.vehicles.drive(state.car, { throttle: 0.2, steering: 1 });
      world.setMotor(state.hinge, { speed: move[0], maxForce: 900 });
      if (world.tick % 40 !== 20 * player.slot) continue;
      const body = world.spawn(world.pick(["gem", "gem", "doll"] as const), {
        position: [world.between(-2, 2), 4, 0],
        by: player,
      });
      world.set("tag", body, { text: "café 🎲", at: world.position(body) });
      world.after(2, "clear", { body });
      world.emit("seen", { what: body });
    }
    world.moveTo(state.lift, [-5, 1 + Math.sin(world.time), -5]);
    if (world.tick % 50 === 7) {
      const down = { direction: [0.1, -1, 0.2], maxDistance: 20 };
      const probe = { shape: r.sphere(1), position: [1, 6, 1] };
      const batch = new r.RayBatch(1);
      batch.set(0, [-15, 9, 4], [0, -1, 0]);
      world.castRays(batch);
      world.explode({ centre: [0, 0, 0], radius: 4, speed: 2 });
      world.setShape(
        { body: state.arm, index: 0 },
        { material: { density: world.between(100, 200) } },
      );
      seen.push(
        [
          world.castRay({ origin: [6, 9, 6], ...down }),
          world.castRayAll({ origin: [0, 9, 0], ...down }),
          batch.hit(0),
        ],
        [
          world.castShape({ ...probe, ...down }),
          world.overlap({ ...probe, position: [0, 0, 0] }),
          world.closestPoints({ point: [0, 1, 0], maxDistance: 3 }),
        ],
        [
          world.joint(state.hinge),
          world.jointState(state.hinge),
          world.joints(),
          world.settings,
          world.air.get(),
        ],
        [
          world.vehicles.state(state.car),
          world.vehicles.wheels(state.car),
          world.vehicles.options(state.car),
        ],
        [
          world.body(state.arm),
          world.mass(state.arm),
          world.options(state.arm),
          [...world.readPoses(world.awakeBodies())],
        ],
        [
          [...world.each("tag")],
          [...world.triangles(gem)],
          world.shapes(world.bodies()[0]).map((shape) => world.shape(shape)),
        ],
        world.players.map(({ state: { hero } }) => [
          world.characters.state(hero),
          world.contacts(hero),
        ]),
      );
    }
    state.sum = digest(state.sum, seen);
  },

  onTimer: { clear: (world, { body }) => world.despawn(body) },
});
