// Writes and loads a height field's block, and derives its tree and its convex edges.
#include <algorithm>

#include "sim/geometry/surface.hpp"

namespace retick {
namespace detail {
namespace {

Status check_grid(const HeightFieldDef& def) {
  if (def.columns < 2 || def.rows < 2) {
    return invalid_geometry("a height field needs at least 2 columns and 2 rows");
  }
  if (std::uint64_t{def.columns - 1} * (def.rows - 1) > kMaxHeightFieldCells) {
    return Error{ErrorCode::LimitReached, "a height field may have at most " +
                                              std::to_string(kMaxHeightFieldCells) + " cells"};
  }
  if (!(def.spacing_x >= kMinShapeSize && def.spacing_z >= kMinShapeSize)) {
    return invalid_geometry("a height field's spacing must be at least 0.0001 m");
  }
  if (!within_limits(def.spacing_x * static_cast<float>(def.columns - 1)) ||
      !within_limits(def.spacing_z * static_cast<float>(def.rows - 1))) {
    return invalid_geometry("a height field must be at most 100000 m wide");
  }
  return {};
}

Status check(const HeightFieldDef& def) {
  RETICK_TRY(check_grid(def));
  const std::uint32_t samples = def.columns * def.rows;
  const std::uint32_t cells = (def.columns - 1) * (def.rows - 1);
  if (def.heights.size() != samples) {
    return invalid_geometry("a height field of " + std::to_string(samples) + " samples has " +
                            std::to_string(def.heights.size()) + " heights");
  }
  if (!def.materials.empty() && def.materials.size() != cells) {
    return invalid_geometry("a height field of " + std::to_string(cells) + " cells has " +
                            std::to_string(def.materials.size()) + " materials");
  }
  for (std::uint32_t i = 0; i < samples; ++i) {
    if (!within_limits(def.heights[i])) {
      return invalid_geometry(
          "a height field's height " + std::to_string(i) +
          (is_finite(def.heights[i]) ? " is beyond 100000 m" : " is not finite"));
    }
  }
  return {};
}

/// A rectangle of cells.
struct Tile {
  std::uint32_t column, row, width, depth;

  [[nodiscard]] bool is_run() const { return depth <= 1 && width <= kRunCells; }

  /// Halves the longer side, at whole runs.
  [[nodiscard]] std::array<Tile, 2> halves() const {
    if (width > kRunCells && width >= depth) {
      const std::uint32_t left = (width + kRunCells - 1) / kRunCells / 2 * kRunCells;
      return {{{column, row, left, depth}, {column + left, row, width - left, depth}}};
    }
    return {{{column, row, width, depth / 2}, {column, row + depth / 2, width, depth - depth / 2}}};
  }

  static constexpr std::uint32_t kRunCells = TriangleTree::kMaxRun / 2;
};

// NOLINTNEXTLINE(misc-no-recursion): each level quarters the tile
LocalBounds fit_node(SurfaceBlock& field, TriangleTree::Child node, const Tile& tile) {
  LocalBounds bounds;
  for (std::uint32_t i = 0; i < 4; ++i) {
    const Tile part = tile.halves()[i / 2].halves()[i % 2];
    const std::uint32_t first = 2 * (part.row * (field.columns - 1) + part.column);
    const auto child =
        part.is_run() ? TriangleTree::Child::run(first, 2 * part.width) : field.tree.add_node();
    LocalBounds part_bounds;
    if (part.is_run()) {
      for (std::uint32_t slot = first; slot < first + 2 * part.width * part.depth; ++slot) {
        part_bounds.grow(field.is_hole(slot) ? LocalBounds{} : bounds_of(field.triangle(slot)));
      }
    } else {
      part_bounds = fit_node(field, child, part);
    }
    field.tree.attach(node, i, child, part_bounds);
    bounds.grow(part_bounds);
  }
  return bounds;
}

std::uint8_t convex_edges_of(const SurfaceBlock& field, std::uint32_t slot) {
  const std::uint32_t width = field.columns - 1;
  const Triangle triangle = field.triangle(slot);
  // The second triangle of a cell is the first turned half round, so its steps are reversed.
  const std::int64_t step = slot % 2 == 0 ? 1 : -1;
  const std::int64_t column = slot / 2 % width;
  const std::int64_t row = slot / 2 / width;
  const std::array<std::array<std::int64_t, 2>, 3> beyond_edge{
      {{column - step, row}, {column, row + step}, {column, row}}};
  std::uint8_t flags = 0;
  for (std::uint32_t edge = 0; edge < 3; ++edge) {
    const auto [x, z] = beyond_edge[edge];
    const bool inside = x >= 0 && x < std::int64_t{width} && z >= 0 && z + 1 < field.rows;
    const auto other = static_cast<std::uint32_t>(2 * (z * width + x) + (step > 0 ? 1 : 0));
    if (inside && !field.is_hole(other)) {
      const Vec3 beyond = field.triangle(other)[previous_axis(edge)];
      flags |= edge_convexity(triangle, edge, &beyond);
    } else {
      flags |= edge_convexity(triangle, edge, nullptr);
    }
  }
  return flags;
}

void derive(SurfaceBlock& field) {
  for (std::uint32_t i = 0; i < field.heights.size(); ++i) {
    field.enclose(field.sample(i % field.columns, i / field.columns));
  }
  fit_node(field, field.tree.add_node(), {0, 0, field.columns - 1, field.rows - 1});
  field.convex_edges.resize(2 * field.materials.size());
  for (std::uint32_t slot = 0; slot < field.convex_edges.size(); ++slot) {
    field.convex_edges[slot] = convex_edges_of(field, slot);
  }
}

HeightFieldDef def_of(const SurfaceBlock& field) {
  return {field.columns,   field.rows,    field.spacing_x,
          field.spacing_z, field.heights, field.materials};
}

Status read_fields(SurfaceBlock& field) {
  BlockReader reader(field.bytes);
  field.columns = reader.get<std::uint32_t>();
  field.rows = reader.get<std::uint32_t>();
  field.spacing_x = reader.get<float>();
  field.spacing_z = reader.get<float>();
  field.heights = reader.get_all<float>(std::uint64_t{field.columns} * field.rows);
  field.materials =
      reader.get_all<std::uint8_t>(std::uint64_t{field.columns - 1} * (field.rows - 1));
  if (!reader.finished()) {
    return damaged_block(ShapeKind::HeightField, "its length does not match its counts");
  }
  if (const Status status = check(def_of(field)); !status) {
    return damaged_block(ShapeKind::HeightField, status.error().message.c_str());
  }
  return {};
}

}  // namespace
}  // namespace detail

Result<HeightField> HeightField::from_heights(const HeightFieldDef& def) {
  RETICK_TRY(detail::check(def));
  std::vector<float> heights(def.heights.size());
  std::ranges::transform(def.heights, heights.begin(), [](float h) { return detail::storable(h); });
  Bytes materials(def.materials.begin(), def.materials.end());
  materials.resize(std::size_t{def.columns - 1} * (def.rows - 1));
  detail::BlockWriter writer(detail::ShapeKind::HeightField);
  writer.put(def.columns);
  writer.put(def.rows);
  writer.put(def.spacing_x);
  writer.put(def.spacing_z);
  writer.put_all(heights);
  writer.put_all(materials);
  return from_bytes(std::move(writer).finish());
}

Result<HeightField> HeightField::from_bytes(ByteView bytes) {
  RETICK_TRY(detail::check_envelope(bytes, detail::ShapeKind::HeightField));
  auto field = std::make_shared<detail::SurfaceBlock>();
  field->adopt(detail::ShapeKind::HeightField, bytes);
  RETICK_TRY(detail::read_fields(*field));
  detail::derive(*field);
  return HeightField(std::move(field));
}

HeightFieldDef HeightField::def() const { return detail::def_of(detail::as_surface(block())); }

}  // namespace retick
