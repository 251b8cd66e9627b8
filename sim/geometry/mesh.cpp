// Loads a mesh's block: checks every index, and fits the tree's boxes to the triangles.
#include <algorithm>

#include "sim/geometry/surface.hpp"

namespace retick {
namespace detail {
namespace {

Error damaged_mesh(const char* cause) { return damaged_block(ShapeKind::Mesh, cause); }

/// Follows the stored outline of the tree. It hands out nodes and triangles in order, so no
/// outline can make a cycle or reach a triangle twice.
class TreeFitter {
 public:
  TreeFitter(SurfaceBlock& mesh, ByteView outline) : mesh_(&mesh), outline_(outline) {}

  bool fit() {
    LocalBounds bounds;
    return fit_node(mesh_->tree.add_node(), 1, bounds) && outline_.empty() &&
           next_slot_ == mesh_->corners.size();
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): the depth is limited
  bool fit_node(TriangleTree::Child node, std::uint32_t depth, LocalBounds& bounds) {
    if (outline_.empty() || depth > TriangleTree::kMaxDepth) {
      return false;
    }
    const ByteView children = outline_.first(4);
    outline_ = outline_.subspan(4);
    for (std::uint32_t i = 0; i < 4; ++i) {
      const bool inner = children[i] == kInnerNode;
      const auto child =
          inner ? mesh_->tree.add_node() : TriangleTree::Child::run(next_slot_, children[i]);
      LocalBounds part;
      if (!(inner ? fit_node(child, depth + 1, part) : fit_run(children[i], part))) {
        return false;
      }
      mesh_->tree.attach(node, i, child, part);
      bounds.grow(part);
    }
    return true;
  }

  bool fit_run(std::uint32_t count, LocalBounds& bounds) {
    if (count > TriangleTree::kMaxRun || count > mesh_->corners.size() - next_slot_) {
      return false;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      bounds.grow(bounds_of(mesh_->triangle(next_slot_++)));
    }
    return true;
  }

  SurfaceBlock* mesh_;
  ByteView outline_;
  std::uint32_t next_slot_ = 0;
};

Status check_triangles(const SurfaceBlock& mesh) {
  std::vector<bool> named(mesh.corners.size() + mesh.dropped_triangles);
  for (std::uint32_t slot = 0; slot < mesh.corners.size(); ++slot) {
    if (std::ranges::max(mesh.corners[slot]) >= mesh.vertices.size()) {
      return damaged_mesh("a triangle names a vertex that does not exist");
    }
    if (!has_area(mesh.triangle(slot))) {
      return damaged_mesh("a triangle has no area");
    }
    const std::uint32_t name = mesh.original_index[slot];
    if (name >= named.size() || named[name]) {
      return damaged_mesh("a triangle's original index is repeated or out of range");
    }
    named[name] = true;
    if (mesh.convex_edges[slot] > (kFrontEdges | kBackEdges)) {
      return damaged_mesh("a triangle has unknown flags");
    }
  }
  return {};
}

Status read_mesh_fields(SurfaceBlock& mesh) {
  BlockReader reader(mesh.bytes);
  const auto vertex_count = reader.get<std::uint32_t>();
  const auto triangle_count = reader.get<std::uint32_t>();
  const auto node_count = reader.get<std::uint32_t>();
  mesh.dropped_triangles = reader.get<std::uint32_t>();
  if (triangle_count == 0 || node_count > triangle_count ||
      std::uint64_t{triangle_count} + mesh.dropped_triangles > kMaxMeshTriangles) {
    return damaged_mesh("its counts are out of range");
  }
  mesh.vertices = reader.get_all<Vec3>(vertex_count);
  mesh.corners = reader.get_all<TriangleCorners>(triangle_count);
  mesh.original_index = reader.get_all<std::uint32_t>(triangle_count);
  mesh.materials = reader.get_all<std::uint8_t>(triangle_count);
  mesh.convex_edges = reader.get_all<std::uint8_t>(triangle_count);
  const Bytes outline = reader.get_all<std::uint8_t>(std::uint64_t{node_count} * 4);
  if (!reader.finished()) {
    return damaged_mesh("its length does not match its counts");
  }
  if (!check_points("vertex", mesh.vertices)) {
    return damaged_mesh("a vertex is not finite or out of range");
  }
  RETICK_TRY(check_triangles(mesh));
  if (!TreeFitter(mesh, outline).fit()) {
    return damaged_mesh("its tree does not cover its triangles");
  }
  for (const Vec3& vertex : mesh.vertices) {
    mesh.enclose(vertex);
  }
  return {};
}

}  // namespace
}  // namespace detail

Result<Mesh> Mesh::from_bytes(ByteView bytes) {
  RETICK_TRY(detail::check_envelope(bytes, detail::ShapeKind::Mesh));
  auto mesh = std::make_shared<detail::SurfaceBlock>();
  mesh->adopt(detail::ShapeKind::Mesh, bytes);
  RETICK_TRY(detail::read_mesh_fields(*mesh));
  return Mesh(std::move(mesh));
}

std::span<const Vec3> Mesh::vertices() const { return detail::as_surface(block()).vertices; }

std::uint32_t Mesh::triangle_count() const {
  return static_cast<std::uint32_t>(detail::as_surface(block()).corners.size());
}

std::uint32_t Mesh::dropped_triangles() const {
  return detail::as_surface(block()).dropped_triangles;
}

}  // namespace retick
