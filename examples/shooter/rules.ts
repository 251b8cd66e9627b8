// A first-person shooter in a glTF level. Whoever is shot down becomes a ragdoll.
import {
  type BodyId,
  character,
  defineGame,
  NONE,
  type Player,
  ragdoll,
  t,
  vec,
  type World,
} from "retick/rules";

const EYE_HEIGHT = 1.6;
const WALK_SPEED = 7;
const RANGE = 100;
const DAMAGE = 25;
const RELOAD_TICKS = 15;

const parts = {
  name: "shooter",
  level: "yard.glb",
  input: { move: t.axis2, yaw: t.angle, pitch: t.angle, jump: t.button, fire: t.button },
  joinData: { name: t.text(16) },
  player: {
    avatar: t.body,
    corpse: t.body,
    health: t.u8,
    kills: t.u16,
    fireAt: t.u32,
    yaw: t.angle,
  },
  components: { owner: { player: t.player } },
  events: {
    shot: { by: t.player, from: t.position, to: t.position },
    killed: { by: t.player, victim: t.player },
  },
  timers: { respawn: { player: t.player }, tidy: { body: t.body } },
  prefabs: {
    soldier: character({ options: { radius: 0.4, height: 1.8, jumpSpeed: 5.5 } }),
    corpse: ragdoll(),
  },
};
type Game = typeof parts;

function respawn(world: World<Game>, player: Player<Game>): void {
  const { position } = world.pick(world.level.spawns, player);
  player.state.avatar = world.spawn("soldier", {
    position,
    by: player,
    with: { owner: { player } },
  });
  player.state.health = 100;
}

function kill(world: World<Game>, victim: Player<Game>, by: Player<Game>, aim: number[]): void {
  const { position, velocity } = world.characters.state(victim.state.avatar);
  world.despawn(victim.state.avatar);
  victim.state.avatar = NONE;
  const corpse = world.spawn("corpse", {
    position,
    velocity: vec.addScaled(velocity, aim, 3),
    by: victim,
  });
  world.applyImpulse(world.parts(corpse)?.chest.body as BodyId, vec.scale(aim, 120));
  victim.state.corpse = corpse;
  by.state.kills++;
  world.after(3, "respawn", { player: victim });
  world.after(5, "tidy", { body: corpse });
  world.emit("killed", { by, victim });
}

function fire(world: World<Game>, player: Player<Game>): void {
  const { input, state } = player;
  const origin = vec.add(world.position(state.avatar), [0, EYE_HEIGHT, 0]);
  const direction = vec.direction(input.yaw, input.pitch);
  const hit = world.castRay({
    origin,
    direction,
    maxDistance: RANGE,
    filter: { ignore: state.avatar },
  });
  state.fireAt = world.tick + RELOAD_TICKS;
  world.emit("shot", {
    by: player,
    from: origin,
    to: hit?.point ?? vec.addScaled(origin, direction, RANGE),
  });
  if (!hit) return;
  const victim = world.get("owner", hit.shape.body)?.player;
  if (!victim) {
    world.applyImpulse(hit.shape.body, vec.scale(direction, 60), hit.point);
    return;
  }
  victim.state.health -= DAMAGE;
  if (victim.state.health === 0) kill(world, victim, player, direction);
}

export default defineGame({
  ...parts,
  join: respawn,
  leave: (world, player) => world.despawn(player.state.avatar),

  tick(world) {
    for (const player of world.players) {
      const { input, state } = player;
      if (!state.avatar) continue;
      const velocity = vec.scale(vec.fromStick(input.move, input.yaw), WALK_SPEED);
      world.characters.move(state.avatar, { velocity, jump: input.jump });
      state.yaw = input.yaw;
      if (input.fire && world.tick >= state.fireAt) fire(world, player);
    }
  },

  onTimer: {
    // The slot may have changed hands since.
    respawn: (world, { player }) => player && !player.state.avatar && respawn(world, player),
    tidy: (world, { body }) => world.despawn(body),
  },

  bot(world, player, random) {
    const rivals = world.players.filter((other) => other !== player && other.state.avatar);
    if (!player.state.avatar || rivals.length === 0) return {};
    const here = world.position(player.state.avatar);
    const offsets = rivals.map(({ state }) => vec.sub(world.position(state.avatar), here));
    const [offset] = offsets.sort((a, b) => vec.length(a) - vec.length(b));
    const range = vec.length(offset);
    const sway = 0.12 * Math.sin(world.time * 3 + player.slot);
    return {
      move: [Math.sin(world.time * 2 + 6 * random()), range > 8 ? 0.8 : -0.4],
      yaw: vec.yaw(offset) + sway,
      pitch: Math.atan2(offset[1] - 0.5, range),
      jump: random() < 0.15,
      fire: range < 22 && random() < 0.6,
    };
  },
});
