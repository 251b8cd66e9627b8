// The rules: knock the others off the island. They run on the server and in every page.
import { box, cylinder, defineGame, sphere, t, vec } from "retick/rules";

const ISLAND_RADIUS = 12;
const PUSH = 900;
const DASH_SPEED = 13;

export default defineGame({
  name: "bumpers",
  maxPlayers: 8,

  // What each player sends, and what the game remembers. All of it rolls back by itself.
  input: { move: t.axis2, dash: t.button },
  joinData: { name: t.text(16) },
  player: { ball: t.body, score: t.u16, dashAt: t.u32, hitBy: t.player },
  events: { fell: { player: t.player, by: t.player } },

  prefabs: {
    island: { type: "static", shape: cylinder(ISLAND_RADIUS, 1), position: [0, -0.5, 0] },
    sea: { type: "static", shape: box(400, 20, 400), position: [0, -16, 0], sensor: true },
    crate: { shape: box(1), material: { density: 8 } },
    ball: {
      shape: sphere(0.7),
      mass: { mass: 40 },
      material: { restitution: 0.8 },
      linearDamping: 1,
      report: { hits: true },
    },
  },

  setup(world) {
    world.spawn("island");
    world.spawn("sea");
    for (let row = 0; row < 5; row++) {
      for (let i = row; i < 5; i++) {
        world.spawn("crate", { position: [1.05 * (i - row / 2 - 2), row + 0.5, 0] });
      }
    }
  },

  join(world, player) {
    const position = vec.addScaled([0, 3, 0], vec.direction(player.slot * 2.4 + 3), 7);
    player.state.ball = world.spawn("ball", { position, by: player });
  },

  leave(world, player) {
    world.despawn(player.state.ball);
  },

  tick(world) {
    const { players } = world;
    for (const { input, state } of players) {
      const [right, forward] = input.move;
      if (right === 0 && forward === 0) continue;
      world.applyForce(state.ball, [right * PUSH, 0, -forward * PUSH]);
      if (input.dash && world.tick >= state.dashAt) {
        world.setVelocity(state.ball, [right * DASH_SPEED, 2, -forward * DASH_SPEED]);
        state.dashAt = world.tick + 90;
      }
    }

    for (const { type, shape, other } of world.events("contactHit", "sensorEnter")) {
      const player = players.find(({ state }) => state.ball === other.body);
      if (type === "contactHit") {
        const rival = player && players.find(({ state }) => state.ball === shape.body);
        if (rival) [player.state.hitBy, rival.state.hitBy] = [rival, player];
      } else if (world.contains(other.body)) {
        // It has reached the sea, so it drops in again from the sky.
        world.setPose(other.body, [world.between(-5, 5, player), 9, world.between(-5, 5, player)]);
        world.setVelocity(other.body, [0, 0, 0]);
        if (!player) continue;
        const by = player.state.hitBy;
        if (by) by.state.score++;
        player.state.hitBy = undefined;
        world.emit("fell", { player, by });
      }
    }
  },

  // For `retick dev --bots`: chase somebody, but keep away from the edge.
  bot(world, player, random) {
    const here = world.position(player.state.ball);
    const rival = world.players[Math.floor(random() * world.players.length)];
    const soon = vec.addScaled(here, world.velocity(player.state.ball), 0.4);
    const safe = rival !== player && vec.length(soon) < ISLAND_RADIUS - 3;
    const [x, , z] = vec.normalize(
      vec.sub(safe ? world.position(rival.state.ball) : [0, 0, 0], soon),
    );
    return { move: [x, -z], dash: safe && random() < 0.3 };
  },
});
