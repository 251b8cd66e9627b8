// Shapes that several tests use.
#pragma once

#include <array>
#include <filesystem>
#include <vector>

#include "tests/geometry/oracle.hpp"

namespace retick::test {

using Corners = std::array<Vec3, 3>;

/// Test data that is not part of the repository. It may be absent.
std::filesystem::path shared_data(const char* name);

Hull box_hull(const Vec3& half);
Mesh mesh_of(const std::vector<Corners>& triangles, ByteView materials = {});

/// Square cells with random heights within +-bumps, and the same triangles as a list.
struct Terrain {
  Terrain(std::uint32_t cells, float spacing, float bumps, Dice& dice);

  [[nodiscard]] HeightField field(ByteView materials = {}) const;

  std::uint32_t side;
  float spacing;
  std::vector<float> heights;
  std::vector<Corners> triangles;
};

template <class T>
std::string refusal(const Result<T>& result) {
  return result.ok() ? "accepted" : result.error().message;
}

}  // namespace retick::test
