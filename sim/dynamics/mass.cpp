#include "sim/dynamics/mass.hpp"

#include <array>

#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

using Tensor = Matrix3<double>;
using Turn = Quaternion<double>;

Tensor widened(const Mat3& m) { return {to_position(m.x), to_position(m.y), to_position(m.z)}; }

Tensor diagonal(const Position& d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }

/// A shape's share of a body, in the body's frame.
struct Part {
  double mass;
  Position centre;
  Tensor inertia;
};

Part part_of(const Shape& shape, const GeometryLibrary& geometry, bool unit_density) {
  const MassProperties unit = mass_properties(geometry.collider(shape));
  const double own = unit_density ? 1 : shape.density;
  const double density = shape.is_sensor() ? 0 : own;
  const Tensor axes = widened(to_matrix(shape.rotation));
  return {unit.volume * density,
          to_position(shape.position) + to_position(rotate(shape.rotation, unit.centre)),
          axes * widened(unit.inertia) * transposed(axes) * diagonal({density, density, density})};
}

/// The shapes as one part, by the parallel axis theorem.
Part whole_of(std::span<const Shape> shapes, const GeometryLibrary& geometry, bool unit_density) {
  Part whole{};
  for (const Shape& shape : shapes) {
    const Part part = part_of(shape, geometry, unit_density);
    whole.mass += part.mass;
    whole.centre += part.centre * part.mass;
  }
  if (whole.mass == 0) {
    return whole;
  }
  whole.centre = {whole.centre.x / whole.mass, whole.centre.y / whole.mass,
                  whole.centre.z / whole.mass};
  for (const Shape& shape : shapes) {
    const Part part = part_of(shape, geometry, unit_density);
    const Position r = part.centre - whole.centre;
    const Tensor square = diagonal(Position{1, 1, 1} * dot(r, r));
    whole.inertia.x += part.inertia.x + (square.x - r * r.x) * part.mass;
    whole.inertia.y += part.inertia.y + (square.y - r * r.y) * part.mass;
    whole.inertia.z += part.inertia.z + (square.z - r * r.z) * part.mass;
  }
  return whole;
}

/// Jacobi's method: turns the axes, one plane at a time, until the tensor is diagonal in them.
Turn principal_axes(const Tensor& tensor, Position& moments) {
  Turn turn;
  for (int round = 0; round < 48; ++round) {
    const Tensor axes = to_matrix(turn);
    const Tensor t = transposed(axes) * tensor * axes;
    moments = {t.x.x, t.y.y, t.z.z};
    const std::array<double, 3> off{t.y.z, t.z.x, t.x.y};  // about x, y and z
    const std::array<double, 3> gap{t.y.y - t.z.z, t.z.z - t.x.x, t.x.x - t.y.y};
    std::size_t axis = abs(off[0]) < abs(off[1]) ? 1 : 0;
    axis = abs(off[axis]) < abs(off[2]) ? 2 : axis;
    if (abs(off[axis]) <= 1e-12 * (t.x.x + t.y.y + t.z.z)) {
      break;
    }
    const double cotangent = gap[axis] / (2 * off[axis]);  // of twice the angle
    const double tangent = sign(cotangent) / (abs(cotangent) + sqrt(cotangent * cotangent + 1));
    std::array<double, 3> half{};
    half[axis] = tangent / (1 + sqrt(1 + tangent * tangent));
    turn = normalized(turn * Turn{half[0], half[1], half[2], 1});
  }
  return turn;
}

Status weigh_dynamic(Body& body, std::span<const Shape> shapes, const MassRecord& given,
                     const GeometryLibrary& geometry) {
  const bool has_mass = (given.given & MassRecord::kMass) != 0;
  Part whole = whole_of(shapes, geometry, false);
  if (whole.mass == 0 && has_mass) {
    whole = whole_of(shapes, geometry, true);
  }
  if (whole.mass == 0) {
    whole = {1, {}, diagonal({1, 1, 1})};
  }
  const double mass = has_mass ? given.mass : whole.mass;
  if (!(mass >= kMinMass && mass <= kMaxMass)) {
    return Error{ErrorCode::InvalidArgument,
                 "the body's mass, from its size and density, must be between 1e-12 and 1e12 kg"};
  }
  const Position centre =
      (given.given & MassRecord::kCentre) != 0 ? to_position(given.centre) : whole.centre;
  const Vec3& m = given.moments;
  const Vec3& p = given.products;
  const Tensor tensor = (given.given & MassRecord::kInertia) != 0
                            ? widened({{m.x, p.z, p.y}, {p.z, m.y, p.x}, {p.y, p.x, m.z}})
                            : whole.inertia * diagonal(Position{1, 1, 1} * (mass / whole.mass));
  Position moments;
  const Turn turn = principal_axes(tensor, moments);
  // Rounding can leave a needle with no inertia about its length.
  const double least = 1e-7 * (moments.x + moments.y + moments.z);
  body.mass = static_cast<float>(mass);
  body.centre = canonical(to_vec3(centre));
  body.inertia = to_vec3(max(moments, {least, least, least}));
  const Vec3 axis = to_vec3({turn.x, turn.y, turn.z});
  body.principal = canonical(Quat{axis.x, axis.y, axis.z, static_cast<float>(turn.w)});
  return {};
}

/// From a point in the shape's frame to the farthest point of the shape, at most.
float reach_of(const Collider& collider, const Vec3& from) {
  const float by_ball = length(from) + bounding_radius(collider);
  if (!has_block(collider.kind)) {
    return by_ball;
  }
  const LocalBounds bounds = rotated_bounds(collider, {});
  return min(by_ball, length(max(bounds.high - from, from - bounds.low)));
}

}  // namespace

Status weigh(Body& body, std::span<const Shape> shapes, const MassRecord& given,
             const GeometryLibrary& geometry) {
  const Body plain;
  body.mass = plain.mass;
  body.inertia = plain.inertia;
  body.principal = plain.principal;
  body.centre = plain.centre;
  if (body.type == BodyType::Dynamic) {
    RETICK_TRY(weigh_dynamic(body, shapes, given, geometry));
  }
  body.extent = 0;
  body.sweep_distance = kNeverSwept;
  const bool swept = body.type != BodyType::Static && !body.has(Body::kDiscrete);
  for (const Shape& shape : shapes) {
    const Collider collider = geometry.collider(shape);
    body.extent = max(body.extent,
                      reach_of(collider, unrotate(shape.rotation, body.centre - shape.position)));
    if (swept && !shape.is_sensor()) {
      // Contacts see a centimetre ahead however thin the shape is.
      body.sweep_distance = min(body.sweep_distance, max(inner_radius(collider) / 2, 0.01F));
    }
  }
  return {};
}

Mat3 inertia_tensor(const Body& body) {
  const Mat3 axes = to_matrix(body.principal);
  return Mat3{axes.x * body.inertia.x, axes.y * body.inertia.y, axes.z * body.inertia.z} *
         transposed(axes);
}

}  // namespace retick::detail
