// Football with cars, on rolling terrain. The first team to the room's number of goals wins.
import {
  box,
  clamp,
  defineGame,
  heightField,
  noise,
  type Player,
  quat,
  sphere,
  t,
  vec,
  vehicle,
  type World,
} from "retick/rules";
import { BALL_RADIUS, GOAL, HALF_LENGTH, HALF_WIDTH, TEAMS } from "./pitch.ts";

const CELL = 2;
const [COLUMNS, ROWS] = [71, 81];
const CORNER = [(-CELL * (COLUMNS - 1)) / 2, 0, (-CELL * (ROWS - 1)) / 2];

/** Gentle mounds inside, and banks that rise into hills, but not behind the goals. */
function heightAt(x: number, z: number): number {
  const mouth = GOAL.depth * clamp((GOAL.width / 2 + 6 - Math.abs(x)) / 4, 0, 1);
  const outside = Math.hypot(
    Math.max(Math.abs(x) - HALF_WIDTH + 6, 0),
    Math.max(Math.abs(z) - HALF_LENGTH + 5 - 2 * mouth, 0),
  );
  const bank = Math.min(0.05 * outside * outside, 2 + 0.3 * outside);
  return 0.45 * noise(x / 11, z / 11) + bank * (1 + 0.4 * noise(x / 14, z / 14, 1));
}

const terrain = heightField({
  columns: COLUMNS,
  rows: ROWS,
  spacingX: CELL,
  spacingZ: CELL,
  heights: Array.from({ length: COLUMNS * ROWS }, (_, i) =>
    heightAt(CORNER[0] + CELL * (i % COLUMNS), CORNER[2] + CELL * Math.floor(i / COLUMNS)),
  ),
});

const parts = {
  name: "football",
  maxPlayers: 6,
  options: { goals: t.u8.default(5) },
  input: { drive: t.axis2, boost: t.button, jump: t.button },
  joinData: { name: t.text(16) },
  state: { ball: t.body, red: t.u8, blue: t.u8, paused: t.bool },
  player: { car: t.body, team: t.oneOf(...TEAMS), jumpAt: t.u32 },
  components: { goal: { for: t.oneOf(...TEAMS) } },
  events: { goal: { team: t.oneOf(...TEAMS), wins: t.bool } },
  timers: { kickOff: {} },
  prefabs: {
    terrain: { type: "static", shape: terrain, position: CORNER },
    fence: { type: "static", material: { friction: 0, restitution: 0.5 } },
    goal: { type: "static", shape: box(GOAL.width, GOAL.height, 1), sensor: true },
    ball: {
      shape: sphere(BALL_RADIUS),
      mass: { mass: 50 },
      material: { restitution: 0.7 },
      linearDamping: 0.2,
      angularDamping: 0.5,
    },
    car: vehicle({ mass: 900, options: { topSpeed: 26, acceleration: 14, grip: 2.2, lean: 0.2 } }),
  },
} as const;
type Game = typeof parts;

function buildFences(world: World<Game>, side: number): void {
  const back = side * (HALF_LENGTH + 4);
  const wing = HALF_WIDTH - GOAL.width / 2;
  world.spawn("fence", { shape: box(4, 80, 120), position: [side * (HALF_WIDTH + 2), 0, 0] });
  world.spawn("fence", { shape: box(GOAL.width, 40, 8), position: [0, GOAL.height + 20, back] });
  world.spawn("fence", {
    shape: box(GOAL.width, 20, 4),
    position: [0, 0, side * (HALF_LENGTH + GOAL.depth + 2)],
  });
  for (const x of [-1, 1]) {
    world.spawn("fence", {
      shape: box(wing, 80, 8),
      position: [x * (HALF_WIDTH - wing / 2), 0, back],
    });
  }
  const position = [0, GOAL.height / 2, side * (HALF_LENGTH + 2 * BALL_RADIUS + 0.5)];
  world.spawn("goal", { position, with: { goal: { for: side > 0 ? "blue" : "red" } } });
}

function lineUp(world: World<Game>, { slot, state }: Player<Game>): void {
  const side = state.team === "red" ? 1 : -1;
  world.setPose(
    state.car,
    [side * [0, 9, -9][slot >> 1], 1.6, side * 24],
    quat.fromYaw(side > 0 ? 0 : Math.PI),
  );
  world.setVelocity(state.car, [0, 0, 0], [0, 0, 0]);
}

function drive(world: World<Game>, { input, state }: Player<Game>): void {
  const { car } = state;
  const [steering, throttle] = input.drive;
  world.vehicles.drive(car, { steering, throttle });
  if (input.boost) world.applyForce(car, vec.rotate([0, 0, -9000], world.rotation(car)));
  if (!input.jump || world.tick < state.jumpAt) return;
  state.jumpAt = world.tick + 100;
  const yaw = vec.yaw(vec.rotate([0, 0, -1], world.rotation(car)));
  if (world.vehicles.state(car).wheelsOnGround > 1) {
    world.applyImpulse(car, [0, 5500, 0]);
    return;
  }
  world.setPose(car, vec.add(world.position(car), [0, 0.8, 0]), quat.fromYaw(yaw));
  world.setVelocity(car, world.velocity(car), [0, 0, 0]);
}

export default defineGame({
  ...parts,

  setup(world) {
    world.spawn("terrain");
    world.spawn("fence", { shape: box(80, 4, 120), position: [0, 30, 0] });
    for (const side of [-1, 1]) buildFences(world, side);
    world.state.ball = world.spawn("ball", { position: [0, 6, 0] });
  },

  join(world, player) {
    player.state.team = TEAMS[player.slot % 2];
    player.state.car = world.spawn("car", { by: player });
    lineUp(world, player);
  },

  leave: (world, player) => world.despawn(player.state.car),

  tick(world) {
    const { state } = world;
    for (const player of world.players) drive(world, player);
    for (const { shape, other } of world.events("sensorEnter")) {
      const team = world.get("goal", shape.body)?.for;
      if (!team || other.body !== state.ball || state.paused) continue;
      state.paused = true;
      world.emit("goal", { team, wins: ++state[team] >= world.roomOptions.goals });
      world.explode({ centre: world.position(state.ball), radius: 25, speed: 14, fade: true });
      world.after(3, "kickOff");
    }
  },

  onTimer: {
    kickOff(world) {
      const { state } = world;
      if (Math.max(state.red, state.blue) >= world.roomOptions.goals) return world.restart();
      state.paused = false;
      world.setPose(state.ball, [0, 6, 0]);
      world.setVelocity(state.ball, [0, 0, 0], [0, 0, 0]);
      for (const player of world.players) lineUp(world, player);
    },
  },

  // Get behind the ball, and then drive through it at the goal.
  bot(world, { state }, random) {
    const [here, ball] = [world.position(state.car), world.position(world.state.ball)];
    const shot = vec.normalize(
      vec.sub([0, ball[1], state.team === "red" ? -HALF_LENGTH : HALF_LENGTH], ball),
    );
    const target = vec.addScaled(ball, shot, -Math.min(0.45 * vec.distance(here, ball), 10));
    const [right, , back] = vec.rotate(
      vec.sub(target, here),
      quat.inverse(world.rotation(state.car)),
    );
    const turn = Math.atan2(right, -back);
    const { speed, wheelsOnGround } = world.vehicles.state(state.car);
    const stuck = speed < 1.5 && random() < 0.5;
    return {
      drive: stuck ? [-turn, -1] : [2 * turn, Math.abs(turn) > 1 && speed > 10 ? 0 : 1],
      boost: !stuck && Math.abs(turn) < 0.15,
      jump: stuck && wheelsOnGround < 2,
    };
  },
});
