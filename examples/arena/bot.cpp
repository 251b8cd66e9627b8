// A bot. Every few seconds its mood picks a rival or a crate; it gets behind that, drives it at the
// nearest edge, and brakes in time to stay on the platform itself.
#include "examples/arena/arena.hpp"
#include "examples/arena/level.hpp"
#include "examples/arena/players.hpp"

namespace retick::arena {
namespace {

constexpr Tick kMoodTicks = 4 * kTickRate;
constexpr float kBraking = 20;  // m/s², a little under what a ball can do.

/// A body seen from above.
struct Mover {
  Vec3 at;
  Vec3 velocity;
};

/// A number in [0, 1) that depends on nothing but its arguments.
float noise(std::uint64_t seed, std::uint64_t n) {
  constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;
  std::uint64_t bits = (seed + 1) * kGolden + n;
  for (int round = 0; round < 3; ++round) {
    bits = (bits ^ bits >> 29U) * kGolden;
  }
  return static_cast<float>(bits >> 40U) / (1U << 24U);
}

Vec3 unit(const Vec3& v) { return length_squared(v) > 1e-6F ? normalized(v) : Vec3{}; }

float distance_to_edge(const Vec3& at) { return kPlatformHalfWidth - max(abs(at.x), abs(at.z)); }

Vec3 toward_edge(const Vec3& at) {
  return abs(at.x) > abs(at.z) ? Vec3{sign(at.x), 0, 0} : Vec3{0, 0, sign(at.z)};
}

/// Nothing for a body that is gone, falling, or out of reach overhead.
std::optional<Mover> look_at(const World& world, BodyId body) {
  if (!body) {
    return std::nullopt;
  }
  const BodyState state = *world.body(body);
  const Vec3 at = scale(to_vec3(state.position), {1, 0, 1});
  if (state.position.y < 0 || state.position.y > 5 || distance_to_edge(at) < 0) {
    return std::nullopt;
  }
  return Mover{at, scale(state.velocity, {1, 0, 1})};
}

/// The body with this component that is the least work to push off.
template <class Component, class Bonus>
std::optional<Mover> easiest(const World& world, const Mover& me, BodyId my_ball, Bonus bonus) {
  std::vector<std::uint64_t> keys;
  world.component_keys(Component::kId, keys).expect();
  std::optional<Mover> best;
  float least = 0;
  for (const std::uint64_t key : keys) {
    const std::optional<Mover> target = look_at(world, {key});
    if (!target || key == my_ball.value) {
      continue;
    }
    const Vec3 offset = target->at - me.at;
    const float detour = 3 * (1 - dot(unit(offset), toward_edge(target->at)));
    const float work = length(offset) + detour + distance_to_edge(target->at) / 2 -
                       bonus(get<Component>(world, key));
    if (!best || work < least) {
      best = target;
      least = work;
    }
  }
  return best;
}

/// Where the ball would stop if it braked from now on.
Vec3 stopping_point(const Mover& me) {
  return me.at + me.velocity * (0.12F + length(me.velocity) / (2 * kBraking));
}

Vec3 steer(const Mover& me, const Mover& target) {
  if (const Vec3 stop = stopping_point(me); distance_to_edge(stop) < 1) {
    return unit(unit(-me.velocity) - toward_edge(stop));
  }
  const Vec3 push = toward_edge(target.at);
  const bool behind = dot(unit(target.at - me.at), push) > 0.5F;
  const Vec3 goal = target.at + target.velocity * 0.2F - push * (behind ? 0.0F : 2.5F);
  Vec3 wanted = unit(goal - me.at);
  if (length(me.at) < kSweeperReach + 2) {
    const Vec3 around = unit({me.at.z, 0, -me.at.x});
    wanted = unit(wanted + unit(me.at) + around * sign(dot(around, wanted)));
  }
  return unit(wanted * 10 - me.velocity * 0.7F);
}

std::array<std::int8_t, 2> axes_of(const Vec3& direction) {
  return {static_cast<std::int8_t>(direction.x * 127), static_cast<std::int8_t>(direction.z * 127)};
}

Input decide(const World& world, const Player& player, std::uint64_t seed) {
  const std::optional<Mover> me = look_at(world, player.ball);
  if (!me) {
    return {};
  }
  const Tick clock = world.tick() + static_cast<Tick>(noise(seed, 0) * kMoodTicks);
  const float temper = 0.2F + 0.4F * noise(seed, 1);
  std::optional<Mover> target;
  if (noise(seed, 2 + clock / kMoodTicks) < temper) {
    target = easiest<Ball>(world, *me, player.ball, [](const Ball&) { return 0.0F; });
  }
  const bool hunting = target.has_value();
  if (!hunting) {
    target = easiest<Crate>(world, *me, player.ball,
                            [](const Crate& crate) { return static_cast<float>(crate.points); });
  }
  if (!target) {
    return {};
  }

  const Vec3 move = steer(*me, *target);
  const Vec3 offset = target->at - me->at;
  const float range = length(offset);
  const float outward = dot(unit(offset), toward_edge(target->at));
  // A rival stops a dash; a crate does not, so that needs room to brake.
  const bool safe = hunting ? range < 4 && distance_to_edge(target->at) > 2
                            : distance_to_edge(stopping_point({me->at, move * kDashSpeed})) > 1;
  // People hesitate, and a bot that never did would be no fun to play against.
  const bool alert = noise(~seed, clock / 20) < 0.4F;
  return {
      .move = axes_of(move),
      .aim = axes_of(unit(offset + target->velocity * (range / kShotSpeed))),
      .dash = static_cast<std::uint8_t>(safe && range < 7 && dot(move, unit(offset)) > 0.9F),
      .fire = static_cast<std::uint8_t>(alert && range < 12 && outward > 0.3F),
  };
}

}  // namespace

Bytes bot_input(const Match& match, PlayerId player, std::uint64_t seed) {
  const std::optional<Player> state = find<Player>(match.world(), index_of(player));
  const Input input = state ? decide(match.world(), *state, seed) : Input{};
  const ByteView bytes = bytes_of(input);
  return {bytes.begin(), bytes.end()};
}

}  // namespace retick::arena
