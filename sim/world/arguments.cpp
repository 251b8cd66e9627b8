#include "sim/world/arguments.hpp"

#include <array>
#include <cstdio>

#include "sim/dynamics/contact_records.hpp"
#include "sim/dynamics/joint_records.hpp"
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

Surface as_given(const Material& m) {
  return {m.density, m.friction, m.restitution, m.rolling_resistance, m.surface_velocity};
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

Status check_gravity_scale(float scale) { return check("gravity scale", scale, -1e3F, 1e3F); }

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
  RETICK_TRY(check("shape position", def.position, kMaxShapeSize));
  RETICK_TRY(check("crush force", def.crush.force, 0, kForceLimit));
  RETICK_TRY(validate(as_given(def.material)));
  for (const Material& material : def.materials) {
    RETICK_TRY(validate(as_given(material)));
  }
  const Surface surface = to_surface(def.material);
  const GeometryBlock* block = block_of(def.shape);
  const Shape shape{.kind = collider->kind,
                    .size = canonical(collider->size),
                    .category = def.filter.category,
                    .mask = def.filter.mask,
                    .group = def.filter.group,
                    .flags = (def.sensor ? Shape::kSensor : 0) |
                             (def.report.contacts ? Shape::kReportsContacts : 0) |
                             (def.report.hits ? Shape::kReportsHits : 0) |
                             (def.crush.plastic ? Shape::kPlastic : 0),
                    .density = surface.density,
                    .friction = surface.friction,
                    .restitution = surface.restitution,
                    .rolling_resistance = surface.rolling_resistance,
                    .surface_velocity = surface.surface_velocity,
                    .crush_force = canonical(def.crush.force),
                    .position = canonical(def.position),
                    .rotation = *rotation,
                    .material_count = static_cast<std::uint32_t>(def.materials.size()),
                    .geometry = block != nullptr ? block->hash() : 0};
  RETICK_TRY(validate(shape));
  return shape;
}

Status validate(const Shape& shape) {
  RETICK_TRY(check("shape position", shape.position, kMaxShapeSize));
  RETICK_TRY(check("crush force", shape.crush_force, 0, kForceLimit));
  if (shape.is_sensor() && is_surface(shape.kind)) {
    return Error{ErrorCode::InvalidArgument,
                 "a mesh or a height field has no inside, so it cannot be a sensor"};
  }
  if (shape.material_count > (is_surface(shape.kind) ? 256U : 0U)) {
    return Error{ErrorCode::InvalidArgument,
                 "only a mesh or a height field takes a list of materials, of 256 at most"};
  }
  return validate(shape.surface());
}

Status check_fit(const Shape& shape, BodyType type) {
  if (type == BodyType::Dynamic && is_surface(shape.kind)) {
    return Error{ErrorCode::InvalidArgument,
                 "a dynamic body cannot have a mesh or a height field; give it hulls, or make it "
                 "static or kinematic"};
  }
  return {};
}

Surface to_surface(const Material& m) {
  return {canonical(m.density), canonical(m.friction), canonical(m.restitution),
          canonical(m.rolling_resistance), canonical(m.surface_velocity)};
}

Status validate(const Surface& surface) {
  RETICK_TRY(check("density", surface.density, 0, 1e12F));
  RETICK_TRY(check("friction", surface.friction, 0, 1e3F));
  RETICK_TRY(check("restitution", surface.restitution, 0, 1));
  RETICK_TRY(check("rolling resistance", surface.rolling_resistance, 0, 1e3F));
  return check("surface velocity", surface.surface_velocity, kSpeedLimit);
}

Result<MassRecord> to_record(const MassOverride& mass) {
  const Mat3 tensor = mass.inertia.value_or(Mat3{});
  MassRecord record{.given = (mass.mass ? MassRecord::kMass : 0) |
                             (mass.centre ? MassRecord::kCentre : 0) |
                             (mass.inertia ? MassRecord::kInertia : 0),
                    .mass = mass.mass.value_or(0),
                    .centre = mass.centre.value_or(Vec3{}),
                    .moments = {tensor.x.x, tensor.y.y, tensor.z.z},
                    .products = {tensor.y.z, tensor.z.x, tensor.x.y}};
  RETICK_TRY(validate(record));
  const Vec3 skew = abs(record.products - Vec3{tensor.z.y, tensor.x.z, tensor.y.x});
  if (!(skew.x + skew.y + skew.z <= 1e-4F * (tensor.x.x + tensor.y.y + tensor.z.z))) {
    return Error{ErrorCode::InvalidArgument, "inertia is not symmetric"};
  }
  record.centre = canonical(record.centre);
  record.products = canonical(record.products);
  return record;
}

Status validate(const MassRecord& mass) {
  if ((mass.given & MassRecord::kMass) != 0) {
    RETICK_TRY(check("mass", mass.mass, kMinMass, kMaxMass));
  }
  RETICK_TRY(check("centre of mass", mass.centre, kMaxShapeSize));
  if ((mass.given & MassRecord::kInertia) == 0) {
    return {};
  }
  for (const float moment : {mass.moments.x, mass.moments.y, mass.moments.z}) {
    RETICK_TRY(check("inertia", moment, 1e-20F, 1e20F));
  }
  RETICK_TRY(check("inertia", mass.products, 1e20F));
  const Position m = to_position(mass.moments);
  const Position p = to_position(mass.products);
  const double determinant =
      dot(Position{m.x, p.z, p.y}, cross(Position{p.z, m.y, p.x}, {p.y, p.x, m.z}));
  if (m.x * m.y <= p.z * p.z || determinant <= 0) {
    return Error{ErrorCode::InvalidArgument, "inertia is not positive definite"};
  }
  return {};
}

std::string to_string(BodyId body) {
  return std::to_string(body.value >> 32U) + ":" + std::to_string(body.serial());
}

std::string format_key(const std::string& table, const Key& key) {
  const auto shape = [](std::uint64_t word) {
    return to_string(shape_id(word).body) + "/" + std::to_string(shape_id(word).index);
  };
  if (table == Record<Body>::kName || table == Record<Motion>::kName ||
      table == Record<Load>::kName || table.starts_with(Record<Joint>::kName)) {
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
