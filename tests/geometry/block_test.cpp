// Geometry blocks: their bytes, their names and what they refuse.
#include "sim/geometry/block.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <limits>

#include "sim/collision/shape_queries.hpp"
#include "sim/collision/surface_contact.hpp"
#include "tests/geometry/fixtures.hpp"

namespace retick::test {
namespace {

using testing::HasSubstr;

std::array<Geometry, 3> samples() {
  Dice dice(1);
  const Terrain terrain(5, 0.5F, 0.2F, dice);
  return {to_geometry(dice.convex(detail::ShapeKind::Hull)), mesh_of(terrain.triangles),
          terrain.field()};
}

Bytes bytes_of(const Geometry& geometry) {
  const ByteView bytes = detail::block_of(geometry)->bytes();
  return {bytes.begin(), bytes.end()};
}

TEST(Block, KeepsItsBytesAndItsName) {
  const std::array<std::uint64_t, 3> names{0x7E74940354C4C351U, 0x06DB600B70A5B997U,
                                           0xDF0E040D08014829U};
  for (std::size_t i = 0; const Geometry& geometry : samples()) {
    const Geometry loaded = *geometry_from_bytes(bytes_of(geometry));
    EXPECT_EQ(loaded.index(), geometry.index());
    EXPECT_EQ(bytes_of(loaded), bytes_of(geometry));
    EXPECT_EQ(detail::block_of(loaded)->hash(), names.at(i++));
  }
}

TEST(Block, AnyCutOrFlippedBitIsRefused) {
  for (const Geometry& geometry : samples()) {
    const Bytes whole = bytes_of(geometry);
    for (std::size_t i = 0; i < whole.size(); ++i) {
      Bytes altered = whole;
      altered[i] ^= 1U << (i % 8);
      ASSERT_FALSE(geometry_from_bytes(altered).ok()) << i;
      ASSERT_FALSE(geometry_from_bytes(ByteView(whole).first(i)).ok()) << i;
    }
  }
  Bytes hull = bytes_of(samples()[0]);
  EXPECT_THAT(refusal(Mesh::from_bytes(hull)), HasSubstr("holds a hull, not a mesh"));
  hull[0] = 9;
  EXPECT_THAT(refusal(Hull::from_bytes(hull)), HasSubstr("has version 9"));
}

void expect_usable(const Geometry& geometry) {
  const detail::Collider target = *detail::to_collider(geometry);
  const detail::Collider crate{detail::ShapeKind::Box, {0.4F, 0.4F, 0.4F}};
  const auto hit = cast_ray(target, {0.1F, 5, 0.1F}, {0, -1, 0}, 10);
  EXPECT_TRUE(!hit || is_finite(hit->normal));
  EXPECT_TRUE(is_finite(closest_point(target, {1, 1, 1}, 1e6F)->point));
  detail::SurfaceContact contact;
  detail::SurfaceScratch scratch;
  detail::SeparationHint hint;
  if (is_surface(target.kind)) {
    collide_surface(target, crate, {{1, 0.3F, 1}}, 0.02F, scratch, contact);
  } else {
    collide(target, crate, {}, 0.02F, hint, contact.parts[0].manifold);
  }
  EXPECT_TRUE(is_finite(contact.parts[0].manifold.normal));
}

TEST(Block, DamageBehindAGoodChecksumIsRefusedOrHarmless) {
  Dice dice(2);
  for (const Geometry& geometry : samples()) {
    int refused = 0;
    for (int trial = 0; trial < 3000; ++trial) {
      Bytes bytes = bytes_of(geometry);
      const std::uint32_t at =
          dice.below(static_cast<std::uint32_t>(bytes.size() - detail::kBlockHeaderSize));
      bytes[detail::kBlockHeaderSize + at] =
          trial % 4 == 0 ? 255 : static_cast<std::uint8_t>(dice.below(256));
      detail::seal_block(bytes);
      if (const Result<Geometry> loaded = geometry_from_bytes(bytes)) {
        expect_usable(*loaded);
      } else {
        EXPECT_EQ(loaded.error().code, ErrorCode::Damaged);
        ++refused;
      }
    }
    EXPECT_GT(refused, 300);
  }
}

TEST(Mesh, WeldsVerticesAndCountsTheTrianglesThatItDrops) {
  const Mesh mesh = mesh_of({{{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}},
                             {{{0, 0, 0}, {0, 0, 1}, {1, 0, 1}}},
                             {{{0, 0, 0}, {0, 5e-5F, 0}, {1, 0, 1}}},
                             {{{5e-5F, 0, 0}, {1, 0, 1}, {1, 0, 0}}}},
                            Bytes{1, 2, 3, 4});
  EXPECT_EQ(mesh.vertices().size(), 4U);
  EXPECT_EQ(mesh.triangle_count(), 2U);
  EXPECT_EQ(mesh.dropped_triangles(), 2U);
  const auto hit = cast_ray(*detail::to_collider(mesh), {0.9F, 1, 0.1F}, {0, -1, 0}, 2);
  EXPECT_EQ(hit->triangle, 3U);
  EXPECT_EQ(hit->material, 4);
}

TEST(Mesh, ManyCopiesOfOneTriangleStillMakeATree) {
  const Mesh mesh = mesh_of(std::vector<Corners>(3000, {{{0, 0, 0}, {0, 0, 1}, {1, 0, 1}}}));
  EXPECT_EQ(cast_ray(*detail::to_collider(mesh), {0.1F, 1, 0.9F}, {0, -1, 0}, 2)->triangle, 0U);
}

TEST(Mesh, BadInputIsRefusedWithTheCause) {
  std::vector<Vec3> vertices{{0, 0, 0}, {0, 0, 1}, {1, 0, 1}};
  using Indices = std::vector<std::uint32_t>;
  EXPECT_THAT(refusal(Mesh::from_triangles({})), HasSubstr("three corners"));
  EXPECT_THAT(refusal(Mesh::from_triangles({vertices, Indices{0, 1, 3}})),
              HasSubstr("triangle 0 names vertex 3"));
  EXPECT_THAT(refusal(Mesh::from_triangles({vertices, Indices{0, 1, 1}})), HasSubstr("any area"));
  EXPECT_THAT(refusal(Mesh::from_triangles({vertices, {}, Bytes{1, 2}})), HasSubstr("2 materials"));
  EXPECT_THAT(refusal(Mesh::from_triangles({vertices, {}, {}, -1})), HasSubstr("weld distance"));
  vertices[2].x = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THAT(refusal(Mesh::from_triangles({vertices})), HasSubstr("vertex 2 is not finite"));
}

TEST(HeightField, BadInputIsRefusedWithTheCause) {
  std::vector<float> heights(6);
  EXPECT_THAT(refusal(HeightField::from_heights({1, 6, 1, 1, heights})), HasSubstr("2 columns"));
  EXPECT_THAT(refusal(HeightField::from_heights({3, 3, 1, 1, heights})), HasSubstr("6 heights"));
  EXPECT_THAT(refusal(HeightField::from_heights({3, 2, 0, 1, heights})), HasSubstr("spacing"));
  EXPECT_THAT(refusal(HeightField::from_heights({70000, 70000, 1, 1, heights})),
              HasSubstr("cells"));
  EXPECT_THAT(refusal(HeightField::from_heights({3, 2, 1, 1, heights, Bytes{1}})),
              HasSubstr("1 materials"));
  heights[4] = std::numeric_limits<float>::infinity();
  EXPECT_THAT(refusal(HeightField::from_heights({3, 2, 1, 1, heights})),
              HasSubstr("height 4 is not finite"));
}

}  // namespace
}  // namespace retick::test
