// A character wanders real levels on seeded input, watched by geometry that shares no code with it.
#include <algorithm>
#include <array>
#include <map>

#include "tests/catalogue/dice.hpp"
#include "tests/conformance/shared_model.hpp"
#include "tests/controllers/rig.hpp"

namespace retick::catalogue {
namespace {

using Corners = std::array<Position, 3>;
constexpr int kTicks = kFullSize ? 100'000 : 2000;
constexpr double kRadius = 0.3;

double distance_to(const Position& p, const Corners& t) {
  const Position normal = normalized(cross(t[1] - t[0], t[2] - t[0]));
  double to_edge = 1e9;
  bool over = true;
  for (std::size_t i = 0; i < 3; ++i) {
    const Position edge = t[(i + 1) % 3] - t[i];
    over = over && dot(cross(edge, p - t[i]), normal) >= 0;
    const double along = std::clamp(dot(p - t[i], edge) / length_squared(edge), 0.0, 1.0);
    to_edge = std::min(to_edge, length(p - t[i] - edge * along));
  }
  return over ? abs(dot(p - t[0], normal)) : to_edge;
}

class Level {
 public:
  explicit Level(const Model& obj) {
    for (std::size_t i = 0; i < obj.indices.size(); i += 3) {
      const auto at = [&](std::size_t k) { return to_position(obj.vertices[obj.indices[i + k]]); };
      const Corners t{at(0), at(1), at(2)};
      const Position area = cross(t[1] - t[0], t[2] - t[0]);
      if (length(area) < 1e-12) {
        continue;
      }
      if (abs(area.y) > 0.8 * length(area)) {
        floors_.push_back((t[0] + t[1] + t[2]) * (1.0 / 3));
      }
      for_cells(min(min(t[0], t[1]), t[2]), max(max(t[0], t[1]), t[2]),
                [&](std::vector<Corners>& cell) { cell.push_back(t); });
    }
  }

  /// From a segment to the nearest triangle, up to kRadius. The distance is convex along it.
  double clearance(const Position& a, const Position& b) {
    const Position pad{kRadius, kRadius, kRadius};
    double least = kRadius;
    for_cells(min(a, b) - pad, max(a, b) + pad, [&](const std::vector<Corners>& cell) {
      for (const Corners& t : cell) {
        const auto at = [&](double s) { return distance_to(a + (b - a) * s, t); };
        const Position gap =
            max(min(min(t[0], t[1]), t[2]) - max(a, b), min(a, b) - max(max(t[0], t[1]), t[2]));
        double low = 0;
        double high = std::max({gap.x, gap.y, gap.z}) < kRadius ? 1 : -1;
        // It changes no faster than the point moves, which rules most triangles out early.
        while (high > low &&
               at((low + high) / 2) - (high - low) / 2 * length(b - a) < least - 1e-4) {
          const double middle = (low + high) / 2;
          least = std::min(least, at(middle));
          (at(middle) < at(middle + 1e-7) ? high : low) = middle;
        }
      }
    });
    return least;
  }

  double clearance(const CharacterState& c) {
    return clearance(c.position + Position{0, kRadius, 0},
                     c.position + Position{0, (c.crouching ? 1.1 : 1.8) - kRadius, 0});
  }

  /// Just above a floor, with room to stand and to take a step.
  Position free_spot(Dice& dice) {
    for (;;) {
      const Position spot = dice.pick(floors_) + Position{0, 0.15, 0};
      const auto free = [&](const Position& by) { return clearance({spot + by}) >= kRadius; };
      if (free({}) && free({0.3, 0, 0}) && free({0, 0, 0.3})) {
        return spot;
      }
    }
  }

 private:
  template <class Visit>
  void for_cells(const Position& low, const Position& high, const Visit& visit) {
    for (auto x = static_cast<int>(std::floor(low.x)); x <= high.x; ++x) {
      for (auto z = static_cast<int>(std::floor(low.z)); z <= high.z; ++z) {
        visit(cells_[{x, z}]);
      }
    }
  }

  std::map<std::pair<int, int>, std::vector<Corners>> cells_;
  std::vector<Position> floors_;
};

CharacterInput heading(float angle, float speed) {
  return {.velocity = Vec3{cos(angle), 0, sin(angle)} * speed};
}

/// Tries sixteen ways for half a second each, walking and then jumping, and takes each try back.
bool can_leave(Walk& walk) {
  const Tick start = walk.world.tick();
  const Position from = walk.feet();
  bool left = false;
  for (int way = 0; way < 32 && !left; ++way) {
    CharacterInput input = heading(0.3927F * static_cast<float>(way), 4);
    input.jump = way >= 16;
    walk.go(30, input);
    const Position moved = walk.feet() - from;
    left = length(Position{moved.x, std::min(moved.y, 0.0), moved.z}) > kRadius;
    walk.world.rewind(start).expect();
  }
  return left;
}

class Wandering : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Levels, Wandering, testing::Values("dungeon", "building"),
                         [](const auto& test) { return test.param; });

TEST_P(Wandering, NeverPassesThroughATriangleAndIsNeverStuck) {
  const std::optional<Model> obj = shared_model(GetParam());
  if (!obj) {
    GTEST_SKIP() << "the shared data is absent";
  }
  Level level(*obj);
  Dice dice(5);
  Walk walk({.position = level.free_spot(dice)}, false);
  const Mesh mesh = *Mesh::from_triangles({.vertices = obj->vertices, .indices = obj->indices});
  add(walk.world, {.type = BodyType::Static, .shape = mesh});
  walk.world.set_history({.ticks = 32});

  CharacterInput input;
  int grounded = 0;
  int hindered = 0;
  double least = kRadius;
  for (int tick = 0; tick < kTicks; ++tick) {
    if (tick % 1000 == 999 || walk.feet().y < -1) {
      walk.world.set_pose(walk.hero, level.free_spot(dice), {}).expect();
    }
    if (dice.one_in(25)) {
      const float angle = dice.real(0, 6.2832F);
      input = heading(angle, dice.pick(std::array{0.5F, 2.0F, 5.0F, 5.0F, 12.0F}));
      input.crouch = dice.one_in(6);
    }
    input.jump = dice.one_in(150);
    const Position waist{0, 0.55, 0};
    const Position from = walk.feet();
    walk.go(1, input);
    const CharacterState now = walk.now();
    SCOPED_TRACE(tick);
    least = std::min(least, level.clearance(now));
    ASSERT_GT(least, kRadius - 0.003) << "it sank into a triangle";
    ASSERT_GT(level.clearance(from + waist, now.position + waist), 0.01) << "it crossed one";
    ASSERT_LT(now.air_time, 10) << "it hangs in the air";
    ASSERT_TRUE(tick % 50 != 0 || can_leave(walk)) << "it is stuck";
    grounded += now.ground ? 1 : 0;
    hindered += now.ground && length(now.position - from) < 0.002 ? 1 : 0;
  }
  EXPECT_GT(grounded, kTicks / 4);
  EXPECT_GT(hindered, kTicks / 1000);
  RecordProperty("deepest_micrometres", static_cast<int>(1e6 * (kRadius - least)));
  RecordProperty("grounded", grounded);
  RecordProperty("hindered", hindered);
}

}  // namespace
}  // namespace retick::catalogue
