// The directory of living blocks, and the builders that take flat arrays.
#include "sim/match/abi/block_helpers.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "sim/geometry/block.hpp"
#include "sim/geometry/collider.hpp"
#include "sim/geometry/surface.hpp"

namespace retick::abi {
namespace {

/// Equal blocks that were built apart each have an entry, because either may go first.
struct Directory {
  std::mutex mutex;
  std::multimap<std::uint64_t, std::weak_ptr<const detail::Block>> blocks;
  std::size_t sweep_at = 0;
};

Directory& directory() {
  static Directory instance;
  return instance;
}

Result<std::vector<Vec3>> to_points(const char* name, std::span<const float> numbers) {
  if (numbers.size() % 3 != 0) {
    return Error{ErrorCode::InvalidArgument, std::string(name) + " has " +
                                                 std::to_string(numbers.size()) +
                                                 " numbers; each point takes 3"};
  }
  std::vector<Vec3> points(numbers.size() / 3);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]};
  }
  return points;
}

}  // namespace

std::uint64_t publish_block(const GeometryBlock& block) {
  auto& [mutex, blocks, sweep_at] = directory();
  const std::scoped_lock lock(mutex);
  if (blocks.size() >= sweep_at) {
    std::erase_if(blocks, [](const auto& entry) { return entry.second.expired(); });
    sweep_at = 2 * blocks.size();
  }
  const auto [first, last] = blocks.equal_range(block.hash());
  if (std::none_of(first, last, [&](const auto& entry) {
        return entry.second.lock().get() == &block.block();
      })) {
    blocks.emplace(block.hash(), block.block().weak_from_this());
  }
  return block.hash();
}

Geometry find_block(std::uint64_t hash) {
  const std::scoped_lock lock(directory().mutex);
  for (auto [entry, last] = directory().blocks.equal_range(hash); entry != last; ++entry) {
    if (const std::shared_ptr<const detail::Block> block = entry->second.lock()) {
      return detail::to_geometry({block->kind, {}, block.get()});
    }
  }
  return {};
}

HeldBlock::HeldBlock(Geometry geometry) : geometry_(std::move(geometry)) {
  publish_block(*detail::block_of(geometry_));
}

Result<HeldBlock> HeldBlock::hull(std::span<const float> points, const HullOptions& options) {
  const Result<std::vector<Vec3>> cloud = to_points("points", points);
  RETICK_TRY(cloud);
  return hold(Hull::from_points(*cloud, options));
}

Result<HeldBlock> HeldBlock::mesh(const FlatMeshDef& def) {
  const Result<std::vector<Vec3>> vertices = to_points("vertices", def.vertices);
  RETICK_TRY(vertices);
  return hold(Mesh::from_triangles({*vertices, def.indices, def.materials, def.weld_distance}));
}

Result<HeldBlock> HeldBlock::height_field(const HeightFieldDef& def) {
  return hold(HeightField::from_heights(def));
}

Result<HeldBlock> HeldBlock::load(ByteView bytes) { return hold(geometry_from_bytes(bytes)); }

ByteView HeldBlock::bytes() const { return detail::block_of(geometry_)->bytes(); }

BlockInfo HeldBlock::info() const {
  if (const auto* hull = std::get_if<Hull>(&geometry_)) {
    return {.face_count = hull->face_count(), .tolerance = hull->tolerance()};
  }
  if (const auto* mesh = std::get_if<Mesh>(&geometry_)) {
    return {.triangle_count = mesh->triangle_count(),
            .dropped_triangles = mesh->dropped_triangles()};
  }
  return {};
}

std::vector<float> HeldBlock::vertices() const {
  std::span<const Vec3> points;
  if (const auto* hull = std::get_if<Hull>(&geometry_)) {
    points = hull->vertices();
  } else if (const auto* mesh = std::get_if<Mesh>(&geometry_)) {
    points = mesh->vertices();
  }
  std::vector<float> numbers;
  for (const Vec3& point : points) {
    numbers.insert(numbers.end(), {point.x, point.y, point.z});
  }
  return numbers;
}

std::vector<float> HeldBlock::triangles(const Geometry& shape) {
  std::vector<float> numbers;
  const auto add = [&](const detail::Triangle& triangle) {
    for (const Vec3& corner : triangle) {
      numbers.insert(numbers.end(), {corner.x, corner.y, corner.z});
    }
  };
  if (const auto* hull = std::get_if<Hull>(&shape)) {
    const std::span<const Vec3> points = hull->vertices();
    for (std::uint32_t index = 0; index < hull->face_count(); ++index) {
      const ByteView face = hull->face(index);
      for (std::size_t i = 2; i < face.size(); ++i) {
        add({points[face[0]], points[face[i - 1]], points[face[i]]});
      }
    }
  } else if (const GeometryBlock* block = detail::block_of(shape)) {
    const detail::SurfaceBlock& surface = detail::as_surface(block->block());
    for (std::uint32_t slot = 0; slot < surface.convex_edges.size(); ++slot) {
      if (!surface.is_hole(slot)) {
        add(surface.triangle(slot));
      }
    }
  }
  return numbers;
}

Result<ByteView> HeldBlock::face(std::uint32_t index) const {
  const auto* hull = std::get_if<Hull>(&geometry_);
  if (hull == nullptr || index >= hull->face_count()) {
    return Error{ErrorCode::NotFound, "the block has no face " + std::to_string(index)};
  }
  return hull->face(index);
}

}  // namespace retick::abi
