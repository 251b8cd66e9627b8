// Checks a shape's sizes, and gives its mass properties and reach.
#include "sim/geometry/collider.hpp"

#include <string>
#include <variant>

#include "sim/math/trig.hpp"

namespace retick::detail {
namespace {

Error invalid(std::string message) { return {ErrorCode::InvalidArgument, std::move(message)}; }

static_assert(kMinShapeSize == 1e-4F && kMaxShapeSize == 1e5F, "the messages state the limits");

Status check_size(const char* name, float size, bool may_be_zero = false) {
  if (!is_finite(size)) {
    return invalid(std::string(name) + " is not finite");
  }
  if (size > kMaxShapeSize) {
    return invalid(std::string(name) + " must be at most 100000 m");
  }
  if (size < (may_be_zero ? 0 : kMinShapeSize)) {
    return invalid(std::string(name) +
                   (may_be_zero ? " must not be negative" : " must be at least 0.0001 m"));
  }
  return {};
}

Status check_unused(float size) {
  return size == 0 ? Status{} : invalid("a shape has a size that its kind does not use");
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

MassProperties box_mass(const Position& half) {
  const double volume = 8 * half.x * half.y * half.z;
  const Position s = scale(half, half);
  return centred(volume, Position{s.y + s.z, s.z + s.x, s.x + s.y} * (volume / 3));
}

}  // namespace

Result<Collider> to_collider(const Geometry& geometry) {
  Collider collider;
  if (const auto* sphere = std::get_if<Sphere>(&geometry)) {
    collider = {ShapeKind::Sphere, {sphere->radius, 0, 0}};
  } else if (const auto* capsule = std::get_if<Capsule>(&geometry)) {
    // Neither -0 nor a subnormal may be stored.
    const float half_height = abs(capsule->half_height) < 1e-30F ? 0 : capsule->half_height;
    collider = {ShapeKind::Capsule, {capsule->radius, half_height, 0}};
  } else if (const auto* box = std::get_if<Box>(&geometry)) {
    collider = {ShapeKind::Box, box->half_extents};
  } else {
    return invalid("no shape was given");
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
  }
  return invalid("unknown kind of shape " +
                 std::to_string(static_cast<std::uint32_t>(collider.kind)));
}

MassProperties mass_properties(const Collider& collider) {
  const Position size = to_position(collider.size);
  return collider.kind == ShapeKind::Box ? box_mass(size) : capsule_mass(size.x, size.y);
}

float bounding_radius(const Collider& collider) {
  const Vec3& size = collider.size;
  return collider.kind == ShapeKind::Box ? length(size) : size.x + size.y;
}

}  // namespace retick::detail
