// Checks a shape's sizes, and gives its mass properties and reach.
#include "sim/geometry/collider.hpp"

#include <string>
#include <variant>

#include "sim/geometry/hull.hpp"
#include "sim/math/trig.hpp"

namespace retick::detail {
namespace {

static_assert(kMinShapeSize == 1e-4F && kMaxShapeSize == 1e5F, "the messages state the limits");

Status check_size(const char* name, float size, bool may_be_zero = false) {
  if (!is_finite(size)) {
    return invalid_geometry(std::string(name) + " is not finite");
  }
  if (size > kMaxShapeSize) {
    return invalid_geometry(std::string(name) + " must be at most 100000 m");
  }
  if (size < (may_be_zero ? 0 : kMinShapeSize)) {
    return invalid_geometry(std::string(name) +
                            (may_be_zero ? " must not be negative" : " must be at least 0.0001 m"));
  }
  return {};
}

Status check_unused(float size) {
  return size == 0 ? Status{} : invalid_geometry("a shape has a size that its kind does not use");
}

MassProperties centred(double volume, const Position& moments) {
  const Vec3 m = to_vec3(moments);
  return {static_cast<float>(volume), {}, {{m.x, 0, 0}, {0, m.y, 0}, {0, 0, m.z}}};
}

MassProperties capsule_mass(double r, double h) {
  const double tube = kPi * r * r * (2 * h);
  const double caps = kPi * r * r * r * (4.0 / 3);
  const double axial = (tube * 0.5 + caps * 0.4) * r * r;
  // A cap's own centre of mass lies 3r/8 past the end of the tube.
  const double across =
      tube * (r * r / 4 + h * h / 3) + caps * (0.4 * r * r + h * h + 0.75 * h * r);
  return centred(tube + caps, {across, axial, across});
}

MassProperties cylinder_mass(double r, double h) {
  const double volume = kPi * r * r * (2 * h);
  const double across = volume * (r * r / 4 + h * h / 3);
  return centred(volume, {across, volume * r * r / 2, across});
}

MassProperties box_mass(const Position& half) {
  const double volume = 8 * half.x * half.y * half.z;
  const Position s = scale(half, half);
  return centred(volume, Position{s.y + s.z, s.z + s.x, s.x + s.y} * (volume / 3));
}

}  // namespace

const GeometryBlock* block_of(const Geometry& geometry) {
  if (const auto* hull = std::get_if<Hull>(&geometry)) {
    return hull;
  }
  if (const auto* mesh = std::get_if<Mesh>(&geometry)) {
    return mesh;
  }
  return std::get_if<HeightField>(&geometry);
}

Result<Collider> to_collider(const Geometry& geometry) {
  Collider collider;
  if (const auto* sphere = std::get_if<Sphere>(&geometry)) {
    collider = {ShapeKind::Sphere, {sphere->radius, 0, 0}};
  } else if (const auto* capsule = std::get_if<Capsule>(&geometry)) {
    collider = {ShapeKind::Capsule, {capsule->radius, storable(capsule->half_height), 0}};
  } else if (const auto* box = std::get_if<Box>(&geometry)) {
    collider = {ShapeKind::Box, box->half_extents};
  } else if (const auto* cylinder = std::get_if<Cylinder>(&geometry)) {
    collider = {ShapeKind::Cylinder, {cylinder->radius, cylinder->half_height, 0}};
  } else if (const GeometryBlock* handle = block_of(geometry)) {
    collider = {handle->block().kind, {}, &handle->block()};
  } else {
    return invalid_geometry("no shape was given");
  }
  RETICK_TRY(validate(collider));
  return collider;
}

Geometry to_geometry(const Collider& collider) {
  switch (collider.kind) {
    case ShapeKind::Sphere:
      return Sphere{collider.size.x};
    case ShapeKind::Capsule:
      return Capsule{collider.size.x, collider.size.y};
    case ShapeKind::Box:
      return Box{collider.size};
    case ShapeKind::Cylinder:
      return Cylinder{collider.size.x, collider.size.y};
    case ShapeKind::Hull:
      return Hull(collider.block->shared_from_this());
    case ShapeKind::Mesh:
      return Mesh(collider.block->shared_from_this());
    case ShapeKind::HeightField:
      return HeightField(collider.block->shared_from_this());
  }
  return {};
}

Status validate(const Collider& collider) {
  const Vec3& size = collider.size;
  switch (collider.kind) {
    case ShapeKind::Sphere:
      RETICK_TRY(check_size("a sphere's radius", size.x));
      RETICK_TRY(check_unused(size.y));
      return check_unused(size.z);
    case ShapeKind::Capsule:
      RETICK_TRY(check_size("a capsule's radius", size.x));
      RETICK_TRY(check_size("a capsule's half height", size.y, true));
      return check_unused(size.z);
    case ShapeKind::Box:
      RETICK_TRY(check_size("a box's half extent in x", size.x));
      RETICK_TRY(check_size("a box's half extent in y", size.y));
      return check_size("a box's half extent in z", size.z);
    case ShapeKind::Cylinder:
      RETICK_TRY(check_size("a cylinder's radius", size.x));
      RETICK_TRY(check_size("a cylinder's half height", size.y));
      return check_unused(size.z);
    case ShapeKind::Hull:
    case ShapeKind::Mesh:
    case ShapeKind::HeightField:
      if (collider.block == nullptr || collider.block->kind != collider.kind) {
        return invalid_geometry("a shape's block of geometry is missing or of another kind");
      }
      return check_unused(abs(size.x) + abs(size.y) + abs(size.z));
  }
  return invalid_geometry("unknown kind of shape " +
                          std::to_string(static_cast<std::uint32_t>(collider.kind)));
}

MassProperties mass_properties(const Collider& collider) {
  if (has_block(collider.kind)) {
    return is_surface(collider.kind) ? MassProperties{} : as_hull(*collider.block).mass;
  }
  const Position size = to_position(collider.size);
  if (collider.kind == ShapeKind::Cylinder) {
    return cylinder_mass(size.x, size.y);
  }
  return collider.kind == ShapeKind::Box ? box_mass(size) : capsule_mass(size.x, size.y);
}

float bounding_radius(const Collider& collider) {
  if (has_block(collider.kind)) {
    return collider.block->radius;
  }
  const Vec3& size = collider.size;
  return collider.kind > ShapeKind::Capsule ? length(size) : size.x + size.y;
}

float inner_radius(const Collider& collider) {
  if (has_block(collider.kind)) {
    return is_surface(collider.kind) ? 0 : as_hull(*collider.block).polytope.inner_radius;
  }
  const Vec3& size = collider.size;
  if (collider.kind == ShapeKind::Cylinder) {
    return min(size.x, size.y);
  }
  return collider.kind == ShapeKind::Box ? smallest(size) : size.x;
}

LocalBounds rotated_bounds(const Collider& collider, const Quat& rotation) {
  if (collider.kind <= ShapeKind::Box) {
    const Vec3 half = half_bounds(collider, rotation);
    return {-half, half};
  }
  const Mat3 axes = to_matrix(rotation);
  if (collider.kind == ShapeKind::Cylinder) {
    const Vec3 flat = scale(axes.x, axes.x) + scale(axes.z, axes.z);
    const Vec3 half = abs(axes.y) * collider.size.y +
                      Vec3{sqrt(flat.x), sqrt(flat.y), sqrt(flat.z)} * collider.size.x;
    return {-half, half};
  }
  if (collider.kind == ShapeKind::Hull) {
    const Polytope& solid = as_hull(*collider.block).polytope;
    const Mat3 rows = transposed(axes);
    return {-Vec3{solid.reach(-rows.x), solid.reach(-rows.y), solid.reach(-rows.z)},
            {solid.reach(rows.x), solid.reach(rows.y), solid.reach(rows.z)}};
  }
  const LocalBounds& bounds = collider.block->bounds;
  const Vec3 centre = axes * bounds.centre();
  const Vec3 half = Mat3{abs(axes.x), abs(axes.y), abs(axes.z)} * bounds.half();
  return LocalBounds{centre - half, centre + half}.widened(1e-6F * collider.block->radius);
}

}  // namespace retick::detail
