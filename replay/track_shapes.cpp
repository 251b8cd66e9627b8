#include "replay/track_shapes.hpp"

#include <initializer_list>
#include <variant>

#include "sim/geometry/collider.hpp"

namespace retick::replay {
namespace {

enum class ShapeKind : std::uint8_t { Sphere = 1, Capsule = 2, Box = 3, Cylinder = 4, Block = 5 };

void write_floats(Writer& out, std::initializer_list<float> values) {
  for (const float value : values) {
    out.fixed(value);
  }
}

// A kind is followed by the length of its measures, so that a reader can skip an unknown one.
void write_measures(Writer& out, ShapeKind kind, std::initializer_list<float> measures) {
  out.fixed(kind);
  out.varint(measures.size() * sizeof(float));
  write_floats(out, measures);
}

void write_geometry(Writer& out, const Geometry& shape, std::vector<GeometryBlock>& blocks) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) {
    write_measures(out, ShapeKind::Sphere, {sphere->radius});
  } else if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    write_measures(out, ShapeKind::Capsule, {capsule->radius, capsule->half_height});
  } else if (const auto* box = std::get_if<Box>(&shape)) {
    const Vec3& half = box->half_extents;
    write_measures(out, ShapeKind::Box, {half.x, half.y, half.z});
  } else if (const auto* cylinder = std::get_if<Cylinder>(&shape)) {
    write_measures(out, ShapeKind::Cylinder, {cylinder->radius, cylinder->half_height});
  } else {
    const GeometryBlock* block = detail::block_of(shape);
    RETICK_CHECK(block != nullptr);
    blocks.push_back(*block);
    out.fixed(ShapeKind::Block);
    out.varint(sizeof(std::uint64_t));
    out.fixed(block->hash());
  }
}

float read_float(Reader& in) {
  const auto value = in.fixed<float>();
  if (!is_finite(value)) {
    in.fail();
  }
  return value;
}

Vec3 read_vec3(Reader& in) { return {read_float(in), read_float(in), read_float(in)}; }

Geometry read_measures(Reader& in, ShapeKind kind, const Blocks& blocks) {
  switch (kind) {
    case ShapeKind::Sphere:
      return Sphere{read_float(in)};
    case ShapeKind::Capsule:
      return Capsule{read_float(in), read_float(in)};
    case ShapeKind::Box:
      return Box{read_vec3(in)};
    case ShapeKind::Cylinder:
      return Cylinder{read_float(in), read_float(in)};
    case ShapeKind::Block:
      if (const auto block = blocks.find(in.fixed<std::uint64_t>()); block != blocks.end()) {
        return block->second;
      }
      in.fail();
      break;
  }
  return {};
}

TrackShape read_shape(Reader& in, const Blocks& blocks) {
  const auto kind = in.fixed<ShapeKind>();
  Reader measures(in.raw(in.count()));
  TrackShape shape{read_measures(measures, kind, blocks),
                   read_vec3(in),
                   {read_float(in), read_float(in), read_float(in), read_float(in)},
                   (in.fixed<std::uint8_t>() & 1U) != 0};
  if (measures.failed()) {
    in.fail();
  }
  return shape;
}

}  // namespace

void write_body(Writer out, const World& world, BodyId body, std::vector<GeometryBlock>& blocks) {
  std::vector<ShapeId> shapes;
  world.shapes(body, shapes).expect();
  out.fixed(world.body(body)->type);
  out.fixed(world.options(body)->parked);
  out.varint(shapes.size());
  for (const ShapeId id : shapes) {
    const ShapeDef def = *world.shape(id);
    write_geometry(out, def.shape, blocks);
    const Quat& q = def.rotation;
    write_floats(out, {def.position.x, def.position.y, def.position.z, q.x, q.y, q.z, q.w});
    out.fixed(def.sensor);
  }
}

TrackBody read_body(Reader& in, BodyId id, const Blocks& blocks) {
  TrackBody body{id, in.fixed<BodyType>(), (in.fixed<std::uint8_t>() & 1U) != 0};
  if (body.type > BodyType::Dynamic) {
    in.fail();
  }
  for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
    body.shapes.push_back(read_shape(in, blocks));
  }
  return body;
}

}  // namespace retick::replay
