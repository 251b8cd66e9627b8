// Cannons knock down a tower whose bricks are held by joints that break. A fallen brick is a point.
import { type BodyId, box, clamp, cylinder, defineGame, quat, sphere, t, vec } from "retick/rules";

const [COURSES, AROUND, RADIUS] = [14, 10, 2.3];
const BRICK = { width: 1.2, height: 0.6, depth: 0.7 };
const TRACK_RADIUS = 17;
const RELOAD_TICKS = 70;

export default defineGame({
  name: "tower",
  maxPlayers: 4,
  input: { aim: t.axis2, fire: t.button },
  joinData: { name: t.text(16) },
  state: { standing: t.u16, lastHit: t.player },
  player: {
    cannon: t.body,
    bearing: t.angle,
    elevation: t.f32.default(0.25),
    fireAt: t.u32,
    score: t.u16,
  },
  components: { mortared: { height: t.f32 }, shot: { by: t.player } },
  events: { fired: { by: t.player }, felled: {} },
  timers: { count: {}, spent: { ball: t.body }, rebuild: {} },
  prefabs: {
    lawn: {
      type: "static",
      shape: cylinder(22, 2),
      position: [0, -1, 0],
      material: { friction: 0.9 },
    },
    brick: { shape: box(BRICK.width, BRICK.height, BRICK.depth), mass: { mass: 30 } },
    ball: {
      shape: sphere(0.45),
      mass: { mass: 70 },
      angularDamping: 1,
      report: { hits: true },
      options: { continuous: "bullet" },
    },
    cannon: { type: "kinematic" },
  },

  setup(world) {
    const lawn = world.spawn("lawn");
    let below: BodyId[] = Array(AROUND).fill(lawn);
    for (let course = 0; course < COURSES; course++) {
      const height = (course + 0.5) * BRICK.height;
      const under = below;
      below = under.map((_, i) => {
        const angle = (2 * Math.PI * (i + course / 2)) / AROUND;
        const position = vec.addScaled([0, height, 0], vec.direction(angle), RADIUS);
        const brick = world.spawn("brick", {
          position,
          rotation: quat.fromYaw(angle),
          with: { mortared: { height } },
        });
        const anchor = vec.add(position, [0, -BRICK.height / 2, 0]);
        for (const a of new Set([under[i], under[(i + 1) % AROUND]])) {
          world.createJoint({
            type: "weld",
            a,
            b: brick,
            anchor,
            breakForce: 6000,
            breakTorque: 2500,
          });
        }
        return brick;
      });
    }
    world.state.standing = COURSES * AROUND;
    world.after(0.5, "count");
  },

  join(world, player) {
    player.state.bearing = (player.slot * Math.PI) / 2;
    player.state.cannon = world.spawn("cannon", { by: player });
  },

  leave: (world, player) => world.despawn(player.state.cannon),

  tick(world) {
    for (const player of world.players) {
      const { input, state } = player;
      state.bearing += input.aim[0] * world.dt;
      state.elevation = clamp(state.elevation + 0.5 * input.aim[1] * world.dt, 0, 0.7);
      const position = vec.addScaled([0, 1, 0], vec.direction(state.bearing), -TRACK_RADIUS);
      world.setPose(
        state.cannon,
        position,
        quat.multiply(quat.fromYaw(state.bearing), quat.fromAxisAngle([1, 0, 0], state.elevation)),
      );
      if (!input.fire || world.tick < state.fireAt) continue;
      state.fireAt = world.tick + RELOAD_TICKS;
      const aim = vec.direction(state.bearing, state.elevation);
      const shot = { position: vec.addScaled(position, aim, 1.8), velocity: vec.scale(aim, 26) };
      const ball = world.spawn("ball", { ...shot, by: player, with: { shot: { by: player } } });
      world.after(5, "spent", { ball });
      world.emit("fired", { by: player }, ball);
    }

    for (const { shape, other } of world.events("contactHit")) {
      if (world.has("mortared", shape.body))
        world.state.lastHit = world.get("shot", other.body)?.by;
    }
  },

  onTimer: {
    count(world) {
      for (const [brick, { height }] of world.each("mortared")) {
        if (world.position(brick)[1] > height - 0.5) continue;
        world.remove("mortared", brick);
        world.state.standing--;
        if (world.state.lastHit) world.state.lastHit.state.score++;
      }
      const felled = world.state.standing <= 4 * AROUND;
      if (felled) world.emit("felled");
      world.after(felled ? 5 : 0.5, felled ? "rebuild" : "count");
    },
    spent: (world, { ball }) => world.despawn(ball),
    rebuild: (world) => world.restart(),
  },

  bot: (_world, { state }, random) => ({
    aim: [random() - 0.5, 8 * (0.12 + 0.3 * random() - state.elevation)],
    fire: random() < 0.12,
  }),
});
