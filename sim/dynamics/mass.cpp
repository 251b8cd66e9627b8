#include "sim/dynamics/mass.hpp"

#include <array>

#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

using Tensor = Matrix3<double>;
using Turn = Quaternion<double>;

Tensor widened(const Mat3& m) { return {to_position(m.x), to_position(m.y), to_position(m.z)}; }

Tensor diagonal(const Position& d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }

Position centre_of(const Shape& shape, const MassProperties& unit) {
  return to_position(shape.position) + to_position(rotate(shape.rotation, unit.centre));
}

/// The shape's inertia about `centre`, by the parallel axis theorem.
Tensor inertia_about(const Shape& shape, const Position& centre) {
  const MassProperties unit = mass_properties(shape.collider());
  const Tensor axes = widened(to_matrix(shape.rotation));
  const Tensor own = axes * widened(unit.inertia) * transposed(axes);
  const Position r = centre_of(shape, unit) - centre;
  const Tensor square = diagonal(Position{1, 1, 1} * dot(r, r));
  const double density = shape.density;
  const double volume = unit.volume;
  return {(own.x + (square.x - r * r.x) * volume) * density,
          (own.y + (square.y - r * r.y) * volume) * density,
          (own.z + (square.z - r * r.z) * volume) * density};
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

Status weigh_dynamic(Body& body, std::span<const Shape> shapes) {
  double mass = 0;
  Position moment;
  for (const Shape& shape : shapes) {
    const MassProperties unit = mass_properties(shape.collider());
    const double part = static_cast<double>(unit.volume) * shape.density;
    mass += part;
    moment += centre_of(shape, unit) * part;
  }
  if (mass == 0) {
    return {};
  }
  if (!(mass >= kMinMass && mass <= kMaxMass)) {
    return Error{ErrorCode::InvalidArgument,
                 "the body's mass, from its size and density, must be between 1e-12 and 1e12 kg"};
  }
  const Position centre{moment.x / mass, moment.y / mass, moment.z / mass};
  Tensor tensor{};
  for (const Shape& shape : shapes) {
    const Tensor part = inertia_about(shape, centre);
    tensor = {tensor.x + part.x, tensor.y + part.y, tensor.z + part.z};
  }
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

}  // namespace

Status weigh(Body& body, std::span<const Shape> shapes) {
  const Body plain;
  body.mass = plain.mass;
  body.inertia = plain.inertia;
  body.principal = plain.principal;
  body.centre = plain.centre;
  if (body.type == BodyType::Dynamic) {
    RETICK_TRY(weigh_dynamic(body, shapes));
  }
  body.extent = 0;
  for (const Shape& shape : shapes) {
    body.extent =
        max(body.extent, length(shape.position - body.centre) + bounding_radius(shape.collider()));
  }
  return {};
}

Mat3 inertia_tensor(const Body& body) {
  const Mat3 axes = to_matrix(body.principal);
  return Mat3{axes.x * body.inertia.x, axes.y * body.inertia.y, axes.z * body.inertia.z} *
         transposed(axes);
}

}  // namespace retick::detail
