// A game of the size of the scene arena-2000: 64 balls among 2,000 crates, inside walls.
import { box, defineGame, sphere, t } from "retick/rules";

const [SIDE, PITCH] = [26, 4];
const HALF = (SIDE * PITCH) / 2 + 2;
const along = (cell: number) => PITCH * (cell - (SIDE - 1) / 2);

export default defineGame({
  name: "crowd",
  maxPlayers: 64,
  input: { move: t.axis2 },
  player: { ball: t.body },
  prefabs: { ball: { shape: sphere(0.7), mass: { mass: 2000 }, linearDamping: 0.5 } },

  setup(world) {
    world.spawn({ type: "static", shape: box(2 * HALF, 1, 2 * HALF), position: [0, -0.5, 0] });
    for (const at of [-HALF, HALF]) {
      world.spawn({ type: "static", shape: box(1, 10, 2 * HALF), position: [at, 5, 0] });
      world.spawn({ type: "static", shape: box(2 * HALF, 10, 1), position: [0, 5, at] });
    }
    for (let i = 0; i < 2000; i++) {
      const stack = Math.floor(i / 3);
      const position = [along(stack % SIDE), 0.5 + (i % 3), along(Math.floor(stack / SIDE))];
      world.spawn({ shape: box(1), material: { density: 100 }, position });
    }
  },

  join(world, player) {
    const [x, z] = [player.slot % 8, player.slot >> 3].map((cell) => along(3 * cell + 1.5));
    player.state.ball = world.spawn("ball", { position: [x, 1, z], by: player });
  },

  leave: (world, player) => world.despawn(player.state.ball),

  tick(world) {
    for (const { input, state } of world.players) {
      world.applyForce(state.ball, [30_000 * input.move[0], 0, 30_000 * input.move[1]]);
    }
  },
});
