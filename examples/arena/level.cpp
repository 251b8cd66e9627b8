// Builds the level. One quarter is laid out, and turned four times so that no start is favoured.
#include "examples/arena/level.hpp"

namespace retick::arena {
namespace {

constexpr double kPitch = kCrateWidth + 0.04;  // The gap keeps neighbours from touching.
constexpr double kDropHeight = 14;

Position turned(Position point, int quarters) {
  for (int i = 0; i < quarters; ++i) {
    point = {-point.z, point.y, point.x};
  }
  return point;
}

/// Adds `columns` by `rows` crates, centred on (x, z).
void add_layer(std::vector<CrateHome>& homes, double x, double z, int layer, int columns,
               int rows) {
  for (int column = 0; column < columns; ++column) {
    for (int row = 0; row < rows; ++row) {
      homes.push_back({{x + (column - (columns - 1) * 0.5) * kPitch, (layer + 0.5) * kCrateWidth,
                        z + (row - (rows - 1) * 0.5) * kPitch}});
    }
  }
}

/// A pyramid of 30, a wall of 25 and two towers of 10. Pyramids and towers are topped with gold.
std::vector<CrateHome> one_quarter() {
  std::vector<CrateHome> homes;
  for (int layer = 0; layer < 4; ++layer) {
    add_layer(homes, 13.5, 13.5, layer, 4 - layer, 4 - layer);
  }
  homes.back().points = kGoldPoints;
  for (int layer = 0; layer < 5; ++layer) {
    add_layer(homes, 0, 15, layer, 7 - layer, 1);
  }
  for (const double x : {-6.5, 6.5}) {
    for (int layer = 0; layer < 4; ++layer) {
      const int width = layer < 2 ? 2 : 1;
      add_layer(homes, x, 11.5, layer, width, width);
    }
    homes.back().points = kGoldPoints;
  }
  return homes;
}

Status build_fixtures(World& world) {
  RETICK_TRY(world.create_body({
      .type = BodyType::Static,
      .position = {0, -0.75, 0},
      .shape = Box{{kPlatformHalfWidth, 0.75F, kPlatformHalfWidth}},
  }));
  RETICK_TRY(world.create_body({
      .type = BodyType::Kinematic,
      .position = {0, 0.55, 0},
      .angular_velocity = {0, 1.4F, 0},
      .shape = Box{{kSweeperReach, 0.45F, 0.3F}},
      .material = {.friction = 0.1F, .restitution = 0.6F},
  }));
  for (int quarter = 0; quarter < 4; ++quarter) {
    RETICK_TRY(world.create_body({
        .type = BodyType::Static,
        .position = turned({8, 0.7, 8}, quarter),
        .shape = Capsule{.radius = 0.5F, .half_height = 0.9F},
        .material = {.friction = 0.1F, .restitution = 1},
    }));
  }
  return {};
}

Status place_crate(World& world, BodyId body, const Position& position, const Vec3& spin) {
  RETICK_TRY(world.set_pose(body, position, {}));
  RETICK_TRY(world.set_velocity(body, {}, spin));
  if (find<Touch>(world, body.value)) {
    RETICK_TRY(world.remove_component(Touch::kId, body.value));
  }
  if (find<Lost>(world, body.value)) {
    RETICK_TRY(world.remove_component(Lost::kId, body.value));
  }
  return {};
}

}  // namespace

std::span<const CrateHome> crate_homes() {
  static const std::vector<CrateHome> kHomes = [] {
    std::vector<CrateHome> homes;
    for (int quarter = 0; quarter < 4; ++quarter) {
      for (const CrateHome& home : one_quarter()) {
        homes.push_back({turned(home.position, quarter), home.points});
      }
    }
    return homes;
  }();
  return kHomes;
}

Position spawn_point(PlayerId player) {
  const int slot = index_of(player);
  constexpr std::array kQuarters{0, 2, 1, 3};  // The first two players start opposite each other.
  return turned(slot < 4 ? Position{0, 0, 8} : Position{5, 0, 5}, kQuarters.at(slot % 4));
}

Status build_level(World& world) {
  RETICK_TRY(build_fixtures(world));
  constexpr float kHalf = kCrateWidth / 2;
  std::uint32_t index = 0;
  for (const CrateHome& home : crate_homes()) {
    const Result<BodyId> body = world.create_body({
        .position = home.position,
        .shape = Box{{kHalf, kHalf, kHalf}},
        .material = {.density = 18, .friction = 0.3F},
        .angular_damping = 0.2F,
    });
    RETICK_TRY(body);
    RETICK_TRY(put(world, body->value, Crate{.home = index++, .points = home.points}));
  }
  return {};
}

Status restack_crates(World& world) {
  std::vector<std::uint64_t> crates;
  RETICK_TRY(world.component_keys(Crate::kId, crates));
  for (const std::uint64_t key : crates) {
    const CrateHome& home = crate_homes()[get<Crate>(world, key).home];
    RETICK_TRY(place_crate(world, {key}, home.position, {}));
  }
  return {};
}

// The place depends on the crate alone. Drawing it from the world's random stream would let one
// mispredicted fall move every crate that is dropped after it.
Status drop_crate(World& world, BodyId body) {
  const Position home = crate_homes()[get<Crate>(world, body.value).home].position;
  // Inward of its home, so that it does not bounce straight off again.
  const Position above{home.x * 0.85, kDropHeight + 2 * home.y, home.z * 0.85};
  return place_crate(world, body, above, {0.6F, 1, 0.3F});
}

}  // namespace retick::arena
