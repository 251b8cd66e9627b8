// Polytopes that are made on the stack for one query: prisms, triangles and segments.
#pragma once

#include <array>
#include <cstdint>

#include "sim/geometry/axes.hpp"
#include "sim/geometry/polytope.hpp"

namespace retick::detail {

/// Its polytope points into it, so it stays where it is made.
template <std::size_t Vertices, std::size_t Faces>
class PolytopeStorage {
 public:
  PolytopeStorage(const PolytopeStorage&) = delete;
  PolytopeStorage& operator=(const PolytopeStorage&) = delete;

  [[nodiscard]] const Polytope& polytope() const { return polytope_; }

 protected:
  PolytopeStorage() = default;

  void finish(std::span<const PolytopeEdge> edges, std::span<const std::uint16_t> face_starts,
              std::span<const std::uint8_t> corners, const Vec3& centre, float inner_radius) {
    pack_vertices(vertices_, packs_);
    polytope_ = {vertices_, packs_, planes_, edges, face_starts, corners, centre, inner_radius};
  }

  std::array<Vec3, Vertices> vertices_;
  std::array<FacePlane, Faces> planes_;

 private:
  std::array<PackedPoints, (Vertices + 3) / 4> packs_;
  Polytope polytope_;
};

/// Vertices: the bottom ring, then the top. Faces: the sides, the top, the bottom.
template <std::size_t N>
struct PrismTopology {
  std::array<PolytopeEdge, 3 * N> edges{};
  std::array<std::uint16_t, N + 3> face_starts{};
  std::array<std::uint8_t, 6 * N> corners{};

  constexpr PrismTopology() {
    const auto low = [](std::size_t i) { return static_cast<std::uint8_t>(i % N); };
    const auto high = [](std::size_t i) { return static_cast<std::uint8_t>(N + i % N); };
    for (std::size_t i = 0; i < N; ++i) {
      edges[i] = {{low(i), high(i)}, {low(i + N - 1), low(i)}, {low(i + N - 1), low(i + 1)}};
      edges[N + i] = {{high(i), high(i + 1)}, {low(i), N}, {low(i), high(i + N / 2)}};
      edges[2 * N + i] = {{low(i), low(i + 1)}, {low(i), N + 1}, {high(i), low(i + N / 2)}};
      face_starts[i + 1] = static_cast<std::uint16_t>(4 * i + 4);
      corners[4 * i] = low(i);
      corners[4 * i + 1] = low(i + 1);
      corners[4 * i + 2] = high(i + 1);
      corners[4 * i + 3] = high(i);
      corners[4 * N + i] = high(i);
      corners[5 * N + i] = low(N - i);
    }
    face_starts[N + 1] = 5 * N;
    face_starts[N + 2] = 6 * N;
  }
};

class BoxPolytope : public PolytopeStorage<8, 6> {
 public:
  explicit BoxPolytope(const Vec3& half) {
    static constexpr PrismTopology<4> kTopology;
    const auto [x, y, z] = half;
    vertices_ = {{{x, -y, z},
                  {x, -y, -z},
                  {-x, -y, -z},
                  {-x, -y, z},
                  {x, y, z},
                  {x, y, -z},
                  {-x, y, -z},
                  {-x, y, z}}};
    planes_ = {{{{1, 0, 0}, x},
                {{0, 0, -1}, z},
                {{-1, 0, 0}, x},
                {{0, 0, 1}, z},
                {{0, 1, 0}, y},
                {{0, -1, 0}, y}}};
    finish(kTopology.edges, kTopology.face_starts, kTopology.corners, {}, smallest(half));
  }
};

/// The unit vector at `step` sixteenths of a turn about y, from +z.
constexpr Vec3 around_y(std::size_t step) {
  constexpr std::array<float, 8> kSines{0, 0.38268343F, 0.70710678F, 0.92387953F,
                                        1, 0.92387953F, 0.70710678F, 0.38268343F};
  const auto sine = [&](std::size_t i) { return i % 16 < 8 ? kSines[i % 8] : -kSines[i % 8]; };
  return {sine(step), 0, sine(step + 4)};
}

/// Stands in for a cylinder that has sunk too deep for its closest points to give a normal.
class CylinderPolytope : public PolytopeStorage<32, 18> {
 public:
  CylinderPolytope(float radius, float half_height) {
    static constexpr PrismTopology<16> kTopology;
    const Vec3 up{0, half_height, 0};
    for (std::size_t i = 0; i < 16; ++i) {
      vertices_[i] = around_y(i) * radius - up;
      vertices_[16 + i] = around_y(i) * radius + up;
      const Vec3 normal = normalized(around_y(i) + around_y(i + 1));
      planes_[i] = {normal, dot(normal, vertices_[i])};
    }
    planes_[16] = {{0, 1, 0}, half_height};
    planes_[17] = {{0, -1, 0}, half_height};
    finish(kTopology.edges, kTopology.face_starts, kTopology.corners, {},
           min(planes_[0].offset, half_height));
  }
};

/// Face 0 is the front, whose normal is given, and face 1 the back.
class TrianglePolytope : public PolytopeStorage<3, 2> {
 public:
  TrianglePolytope(const std::array<Vec3, 3>& corners, const Vec3& normal) {
    static constexpr std::array<PolytopeEdge, 3> kEdges{
        {{{0, 1}, {0, 1}, {2, 2}}, {{1, 2}, {0, 1}, {0, 0}}, {{2, 0}, {0, 1}, {1, 1}}}};
    static constexpr std::array<std::uint16_t, 3> kFaceStarts{0, 3, 6};
    static constexpr std::array<std::uint8_t, 6> kCorners{0, 1, 2, 2, 1, 0};
    const float offset = dot(normal, corners[0]);
    vertices_ = corners;
    planes_ = {{{normal, offset}, {-normal, -offset}}};
    finish(kEdges, kFaceStarts, kCorners, (corners[0] + corners[1] + corners[2]) * (1.0F / 3), 0);
  }
};

/// One edge along y, which supports every direction across it, and no face.
class SegmentPolytope : public PolytopeStorage<2, 0> {
 public:
  explicit SegmentPolytope(float half) {
    static constexpr std::array<PolytopeEdge, 1> kEdges{{{{0, 1}, {0, 0}, {0, 0}}}};
    vertices_ = {{{0, -half, 0}, {0, half, 0}}};
    finish(kEdges, {}, {}, {}, 0);
  }
};

}  // namespace retick::detail
