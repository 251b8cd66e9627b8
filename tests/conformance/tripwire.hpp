// Tripwire: watches for a body's centre crossing a triangle, with none of the engine's geometry.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "sim/world/world.hpp"

namespace retick::catalogue {

class Tripwire {
 public:
  Tripwire(std::span<const Vec3> vertices, std::span<const std::uint32_t> indices) {
    for (std::size_t i = 0; i < indices.size(); i += 3) {
      const Corners t{to_position(vertices[indices[i]]), to_position(vertices[indices[i + 1]]),
                      to_position(vertices[indices[i + 2]])};
      for_each_column(min(min(t[0], t[1]), t[2]), max(max(t[0], t[1]), t[2]),
                      [&](std::vector<Corners>& column) { column.push_back(t); });
    }
  }

  /// Steps the world, and fails if the line from any centre to its next place meets a triangle.
  testing::AssertionResult step(World& world) {
    std::vector<BodyId> ids;
    world.bodies(ids);
    std::vector<Position> before;
    before.reserve(ids.size());
    for (const BodyId id : ids) {
      before.push_back(centre(world, id));
    }
    world.step();
    for (std::size_t i = 0; i < ids.size(); ++i) {
      const Position after = centre(world, ids[i]);
      if (after != before[i] && crosses(before[i], after)) {
        return testing::AssertionFailure()
               << "body " << ids[i].serial() << " went through a triangle in step " << world.tick()
               << ", near " << after.x << ", " << after.y << ", " << after.z;
      }
    }
    return testing::AssertionSuccess();
  }

 private:
  using Corners = std::array<Position, 3>;

  static Position centre(const World& world, BodyId id) {
    const BodyState body = *world.body(id);
    return body.position + to_position(rotate(body.rotation, world.mass(id)->centre));
  }

  static bool above(const Position& a, const Position& b, const Position& c, const Position& p) {
    return dot(cross(b - a, c - a), p - a) > 0;
  }

  bool crosses(const Position& p, const Position& q) {
    bool found = false;
    for_each_column(min(p, q), max(p, q), [&](const std::vector<Corners>& column) {
      for (const auto& [a, b, c] : column) {
        found = found ||
                (above(a, b, c, p) != above(a, b, c, q) && above(p, q, a, b) == above(p, q, b, c) &&
                 above(p, q, a, b) == above(p, q, c, a));
      }
    });
    return found;
  }

  template <class Visit>
  void for_each_column(const Position& low, const Position& high, const Visit& visit) {
    const auto cell = [](double x) { return static_cast<int>(std::floor(2 * x)); };
    for (int x = cell(low.x); x <= cell(high.x); ++x) {
      for (int z = cell(low.z); z <= cell(high.z); ++z) {
        visit(columns_[{x, z}]);
      }
    }
  }

  std::map<std::pair<int, int>, std::vector<Corners>> columns_;
};

}  // namespace retick::catalogue
