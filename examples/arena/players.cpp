// Balls and shots. Both are made by their player's own spawner, so that a predicted one keeps its
// id whatever the others did meanwhile.
#include "examples/arena/players.hpp"

#include <algorithm>
#include <cstring>

#include "examples/arena/level.hpp"

namespace retick::arena {
namespace {

constexpr float kAcceleration = 24;
constexpr float kTopSpeed = 10;
constexpr float kShotLift = 3.5F;
constexpr double kSpawnHeight = 4;
constexpr Vec3 kUp{0, 1, 0};

/// No longer than 1, so that diagonals are no faster.
Vec3 direction_of(const std::array<std::int8_t, 2>& axes) {
  const Vec3 raw{static_cast<float>(axes[0]) / 127, 0, static_cast<float>(axes[1]) / 127};
  return length_squared(raw) > 1 ? normalized(raw) : raw;
}

Vec3 facing_of(const Player& player) { return {player.facing[0], 0, player.facing[1]}; }

/// Cut to fit at the start of a UTF-8 character.
Name name_from(ByteView text) {
  Name name;
  std::size_t size = std::min(text.size(), name.text.size());
  while (size > 0 && size < text.size() && (text[size] & 0xC0U) == 0x80U) {
    --size;
  }
  std::ranges::copy(text.first(size), name.text.begin());
  return name;
}

Status spawn_ball(World& world, PlayerId id, Player& player) {
  const Position start = spawn_point(id);
  const Result<BodyId> ball = world.create_body({
      .position = start + Position{0, kSpawnHeight, 0},
      .shape = Sphere{kBallRadius},
      .material = {.density = 130, .friction = 0.9F, .restitution = 0.35F},
      .angular_damping = 5,  // The only brake: it acts through the ball's grip on the floor.
      .by = spawner_of(id),
  });
  RETICK_TRY(ball);
  const Vec3 outward = normalized(to_vec3(start));
  player.ball = *ball;
  player.facing = {outward.x, outward.z};
  return put(world, ball->value, Ball{index_of(id)});
}

Status roll(World& world, Player& player, const BodyState& ball, const Vec3& move) {
  const Vec3 heading = normalized(move);
  player.facing = {heading.x, heading.z};
  if (dot(ball.velocity, heading) > kTopSpeed) {
    return {};
  }
  return world.apply_force(player.ball, move * (kAcceleration * world.mass(player.ball)->mass));
}

Status dash(Turn& turn, PlayerId id, Player& player, const BodyState& ball) {
  const Vec3 velocity = facing_of(player) * kDashSpeed;
  const Vec3 rolling = cross(kUp, velocity) * (1 / kBallRadius);
  RETICK_TRY(turn.world().set_velocity(player.ball, velocity + kUp * ball.velocity.y, rolling));
  player.dash_ready_at = turn.world().tick() + kDashCooldown;
  const std::uint64_t subject = std::uint64_t{index_of(id)} << 32U | ++player.dashes;
  return emit(turn, subject, Dashed{index_of(id)});
}

Status fire(Turn& turn, PlayerId id, Player& player, const BodyState& ball, const Vec3& aim) {
  World& world = turn.world();
  const Vec3 heading = aim == Vec3{} ? facing_of(player) : normalized(aim);
  const Result<BodyId> shot = world.create_body({
      .position = ball.position + to_position(heading * (kBallRadius + kShotRadius + 0.05F)),
      .velocity = heading * kShotSpeed + kUp * kShotLift,
      .shape = Sphere{kShotRadius},
      .material = {.density = 350, .friction = 0.3F, .restitution = 0.5F},
      .by = spawner_of(id),
  });
  RETICK_TRY(shot);
  RETICK_TRY(put(world, shot->value, Shot{index_of(id), world.tick() + kShotLifetime}));
  player.fire_ready_at = world.tick() + kFireCooldown;
  return emit(turn, shot->value, Fired{index_of(id)});
}

Status control(Turn& turn, PlayerId id, Player& player) {
  World& world = turn.world();
  Input input;
  std::memcpy(&input, turn.input(id).data(), sizeof input);
  const BodyState ball = *world.body(player.ball);
  // A force wakes its body, so a ball that is left alone gets none.
  if (const Vec3 move = direction_of(input.move); move != Vec3{}) {
    RETICK_TRY(roll(world, player, ball, move));
  }
  if (input.dash != 0 && world.tick() >= player.dash_ready_at) {
    RETICK_TRY(dash(turn, id, player, ball));
  }
  if (input.fire != 0 && world.tick() >= player.fire_ready_at) {
    RETICK_TRY(fire(turn, id, player, ball, direction_of(input.aim)));
  }
  return {};
}

template <class Predicate>
Status destroy_shots_if(World& world, Predicate doomed) {
  std::vector<std::uint64_t> shots;
  RETICK_TRY(world.component_keys(Shot::kId, shots));
  for (const std::uint64_t key : shots) {
    if (doomed(get<Shot>(world, key))) {
      RETICK_TRY(world.destroy_body({key}));
    }
  }
  return {};
}

}  // namespace

Status add_player(World& world, PlayerId id, ByteView name) {
  RETICK_TRY(put(world, index_of(id), name_from(name)));
  return put(world, index_of(id), Player{.joined_at = world.tick()});
}

Status remove_player(World& world, PlayerId id) {
  RETICK_TRY(bench(world, id, 0));
  RETICK_TRY(
      destroy_shots_if(world, [&](const Shot& shot) { return shot.player == index_of(id); }));
  RETICK_TRY(world.remove_component(Name::kId, index_of(id)));
  return world.remove_component(Player::kId, index_of(id));
}

Status play(Turn& turn, PlayerId id) {
  World& world = turn.world();
  const auto before = get<Player>(world, index_of(id));
  Player player = before;
  if (!player.ball && world.tick() >= player.respawn_at) {
    RETICK_TRY(spawn_ball(world, id, player));
  }
  if (player.ball && !find<Lost>(world, player.ball.value)) {
    RETICK_TRY(control(turn, id, player));
  }
  return player == before ? Status{} : put(world, index_of(id), player);
}

Status bench(World& world, PlayerId id, Tick respawn_at) {
  auto player = get<Player>(world, index_of(id));
  if (player.ball) {
    RETICK_TRY(world.destroy_body(player.ball));
  }
  player.ball = {};
  player.respawn_at = respawn_at;
  return put(world, index_of(id), player);
}

Status expire_shots(World& world) {
  return destroy_shots_if(world, [&](const Shot& shot) { return world.tick() >= shot.expires_at; });
}

}  // namespace retick::arena
