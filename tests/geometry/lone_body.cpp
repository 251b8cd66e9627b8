// Sequential impulses on speculative contacts, then a sweep.
#include "tests/geometry/lone_body.hpp"

#include "sim/collision/time_of_impact.hpp"

namespace retick::test {
namespace {

constexpr float kTick = 1.0F / 60;
constexpr float kContactMargin = 0.02F;

struct Row {
  Vec3 direction;
  Vec3 lever;
  Vec3 turn;  // the spin from a unit impulse
  float impulse = 0;

  void solve(LoneBody& body, float wanted, float least, float most) {
    const float speed = dot(direction, body.velocity) + dot(lever, body.spin);
    const float total = clamp(impulse + (wanted - speed) / (1 + dot(lever, turn)), least, most);
    body.velocity += direction * (total - impulse);
    body.spin += turn * (total - impulse);
    impulse = total;
  }
};

struct Point {
  std::array<Row, 3> rows;  // the normal last
  float separation;
};

/// For a mass of 1, in world axes.
Mat3 inverse_inertia(const detail::MassProperties& mass, const Quat& rotation) {
  const float per_mass = 1 / mass.volume;
  const Mat3 m{mass.inertia.x * per_mass, mass.inertia.y * per_mass, mass.inertia.z * per_mass};
  const float share = 1 / dot(m.x, cross(m.y, m.z));
  const Mat3 local{cross(m.y, m.z) * share, cross(m.z, m.x) * share, cross(m.x, m.y) * share};
  return to_matrix(rotation) * local * transposed(to_matrix(rotation));
}

std::vector<Point> find_points(LoneBody& body, const Transform& pose, const Mat3& inverse) {
  detail::SurfaceContact contact;
  if (is_surface(body.ground.kind)) {
    collide_surface(body.ground, body.shape, pose, kContactMargin, body.scratch, contact);
  } else {
    detail::SeparationHint hint;
    collide(body.ground, body.shape, pose, kContactMargin, hint, contact.parts[0].manifold);
    contact.count = 1;
  }
  std::vector<Point> points;
  for (const auto& part : std::span(contact.parts).first(contact.count)) {
    for (const auto& point : std::span(part.manifold.points).first(part.manifold.count)) {
      const auto row = [&](const Vec3& direction) {
        const Vec3 lever = cross(point.position - body.centre, direction);
        return Row{direction, lever, inverse * lever};
      };
      const Mat3 axes = basis_around(part.manifold.normal);
      points.push_back({{row(axes.x), row(axes.y), row(axes.z)}, point.separation});
    }
  }
  return points;
}

}  // namespace

void LoneBody::step() {
  const detail::MassProperties mass = mass_properties(shape);
  const Transform from{centre - rotate(rotation, mass.centre), rotation};
  std::vector<Point> points = find_points(*this, from, inverse_inertia(mass, rotation));
  velocity.y -= 9.81F * kTick;
  for (int pass = 0; pass < 30; ++pass) {
    for (auto& [rows, separation] : points) {
      // Bodies rest a little way in, as they do on soft contacts.
      const float gap = separation + 1e-4F;
      rows[2].solve(*this, gap > 0 ? -gap / kTick : min(-0.2F * gap / kTick, 1.0F), 0, 1e9F);
      const float grip = friction * rows[2].impulse;
      rows[0].solve(*this, 0, -grip, grip);
      rows[1].solve(*this, 0, -grip, grip);
    }
  }
  spin = spin * min(1.0F, 45 / (length(spin) + 1e-9F));
  const Vec3 half = spin * (kTick / 2);
  const Quat turned = normalized(Quat{half.x, half.y, half.z, 1} * rotation);
  const detail::ShapeSweep sweep{
      from, {centre + velocity * kTick - rotate(turned, mass.centre), turned}, mass.centre};
  const auto impact = time_of_impact(ground, {}, shape, sweep);
  const Transform pose = impact ? pose_at(sweep, impact->fraction) : sweep.to;
  centre = pose * mass.centre;
  rotation = pose.rotation;
}

}  // namespace retick::test
