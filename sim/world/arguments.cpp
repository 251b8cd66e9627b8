#include "sim/world/arguments.hpp"

#include <array>
#include <cstdio>

#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

Error out_of_range(const char* name, double value, double low, double high) {
  std::array<char, 160> text{};
  if (is_finite(value)) {
    (void)std::snprintf(text.data(), text.size(), "%s: %g is outside the range %g to %g", name,
                        value, low, high);
  } else {
    (void)std::snprintf(text.data(), text.size(), "%s is not finite", name);
  }
  return {ErrorCode::InvalidArgument, text.data()};
}

template <class T>
Status check_components(const char* name, const Vector3<T>& value, T limit) {
  for (const T x : {value.x, value.y, value.z}) {
    if (!(abs(x) <= limit)) {
      return out_of_range(name, x, -limit, limit);
    }
  }
  return {};
}

}  // namespace

Status check(const char* name, float value, float low, float high) {
  return value >= low && value <= high ? Status{} : out_of_range(name, value, low, high);
}

Status check(const char* name, const Vec3& value, float limit) {
  return check_components(name, value, limit);
}

Status check(const char* name, const Position& value) {
  return check_components(name, value, kWorldLimit);
}

Status check_velocity(const Vec3& linear, const Vec3& angular) {
  RETICK_TRY(check("velocity", linear, kForceLimit));
  return check("angular velocity", angular, kForceLimit);
}

Status check_damping(float linear, float angular) {
  RETICK_TRY(check("linear damping", linear, 0, kDampingLimit));
  return check("angular damping", angular, 0, kDampingLimit);
}

bool is_unit(const Quat& rotation) { return abs(dot(rotation, rotation) - 1) < 1e-5F; }

Result<Quat> unit_rotation(const Quat& q) {
  if (!is_finite(Vec3{q.x, q.y, q.z}) || !is_finite(q.w)) {
    return Error{ErrorCode::InvalidArgument, "rotation is not finite"};
  }
  if (abs(dot(q, q) - 1) < 5e-7F) {
    return canonical(q);
  }
  const Quaternion<double> wide{q.x, q.y, q.z, q.w};
  if (dot(wide, wide) < 1e-24) {
    return Error{ErrorCode::InvalidArgument,
                 "rotation is a zero quaternion; the identity is (0, 0, 0, 1)"};
  }
  const Quaternion<double> unit = normalized(wide);
  const Vec3 axis = to_vec3({unit.x, unit.y, unit.z});
  return canonical(Quat{axis.x, axis.y, axis.z, static_cast<float>(unit.w)});
}

Result<Shape> to_shape(const ShapeDef& def) {
  const Result<Collider> collider = to_collider(def.shape);
  RETICK_TRY(collider);
  const Result<Quat> rotation = unit_rotation(def.rotation);
  RETICK_TRY(rotation);
  const Material& material = def.material;
  RETICK_TRY(validate(Shape{collider->kind, canonical(collider->size), def.position, *rotation,
                            material.density, material.friction, material.restitution}));
  return Shape{.kind = collider->kind,
               .size = canonical(collider->size),
               .position = canonical(def.position),
               .rotation = *rotation,
               .density = canonical(material.density),
               .friction = canonical(material.friction),
               .restitution = canonical(material.restitution)};
}

Status validate(const Shape& shape) {
  RETICK_TRY(validate(shape.collider()));
  RETICK_TRY(check("shape position", shape.position, kMaxShapeSize));
  RETICK_TRY(check("density", shape.density, 0, 1e12F));
  RETICK_TRY(check("friction", shape.friction, 0, 1e3F));
  return check("restitution", shape.restitution, 0, 1);
}

std::string to_string(BodyId body) {
  return std::to_string(body.value >> 32U) + ":" + std::to_string(body.serial());
}

std::string format_key(const std::string& table, const Key& key) {
  const auto shape = [](std::uint64_t word) {
    return to_string(shape_id(word).body) + "/" + std::to_string(shape_id(word).index);
  };
  if (table == Record<Body>::kName || table == Record<Motion>::kName ||
      table == Record<Load>::kName) {
    return to_string({key[0]});
  }
  if (table == Record<ContactGeometry>::kName || table == Record<ContactImpulses>::kName) {
    return shape(key[0]) + " with " + shape(key[1]);
  }
  return table == Record<Shape>::kName ? shape(key[0]) : std::to_string(key[0]);
}

Error dead(BodyId body) {
  return {ErrorCode::NotFound,
          "body " + to_string(body) + " does not exist: it was destroyed, or never made"};
}

}  // namespace retick::detail
