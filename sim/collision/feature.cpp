// Finds the face, segment or point with which a shape meets another.
#include "sim/collision/feature.hpp"

#include "sim/collision/contact_points.hpp"

namespace retick::detail {
namespace {

void add_corner(Feature& feature, const Vec3& position, std::uint32_t id) {
  feature.outline.push({position, static_cast<std::uint16_t>(id), static_cast<std::uint16_t>(id)});
}

/// The face that is most nearly square to the direction may not even hold the foremost vertex.
/// One beside that vertex's flattest edge holds both.
void polytope_feature(const Polytope& solid, const Vec3& direction, std::uint32_t tag,
                      Feature& feature) {
  const std::uint32_t foremost = solid.support(direction);
  const PolytopeEdge* flattest = solid.edges.data();
  float least_slope2 = 2;
  for (const PolytopeEdge& edge : solid.edges) {
    if (edge.ends[0] == foremost || edge.ends[1] == foremost) {
      const Vec3 line = solid.vertices[edge.ends[1]] - solid.vertices[edge.ends[0]];
      const float drop = dot(line, direction);
      const float slope2 = drop * drop / length_squared(line);
      if (slope2 < least_slope2) {
        least_slope2 = slope2;
        flattest = &edge;
      }
    }
  }
  const auto [left, right] = flattest->faces;
  const bool take_left =
      dot(solid.planes[left].normal - solid.planes[right].normal, direction) >= 0;
  face_feature(solid, take_left ? left : right, tag, feature);
  feature.ridge = {solid.vertices[flattest->ends[0]], solid.vertices[flattest->ends[1]]};
  feature.has_ridge = true;
}

/// An octagon in the cap. It stays put while the cylinder stands, so that its points do, and
/// turns to put a corner lowest once the cylinder tilts.
void cap_feature(const Convex& cylinder, const Vec3& direction, std::uint32_t tag, float slop,
                 Feature& feature) {
  const float side = sign(direction.y);
  const Vec3 flat{direction.x, 0, direction.z};
  const float tilt = length(flat);
  const Vec3 first = tilt * cylinder.core_radius() > slop ? flat * (1 / tilt) : Vec3{0, 0, 1};
  feature.normal = {0, side, 0};
  const Vec3 second = cross(feature.normal, first);
  for (std::uint32_t i = 0; i < 8; ++i) {
    const Vec3 step = around_y(2 * i) * cylinder.core_radius();
    add_corner(feature, feature.normal * cylinder.half_height() + first * step.z + second * step.x,
               tag + (side < 0 ? 8 : 16) + i);
  }
}

}  // namespace

void Feature::place(const Placement& placement) {
  for (FeatureCorner& corner : outline) {
    corner.position = placement.place(corner.position);
  }
  normal = placement.axes * normal;
  ridge = {placement.place(ridge[0]), placement.place(ridge[1])};
}

void face_feature(const Polytope& solid, std::uint32_t face, std::uint32_t tag, Feature& feature) {
  feature.normal = solid.planes[face].normal;
  for (const std::uint8_t vertex : solid.face(face)) {
    add_corner(feature, solid.vertices[vertex], tag + vertex);
  }
}

void facing_feature(const Convex& shape, const Vec3& direction, std::uint32_t tag, float slop,
                    Feature& feature) {
  if (!shape.is_round()) {
    polytope_feature(shape.polytope(), direction, tag, feature);
  } else if (shape.core() == Convex::Core::Segment &&
             (shape.is_ball() || abs(direction.y) > kLying)) {
    const bool top = !shape.is_ball() && direction.y > 0;
    add_corner(feature, {0, top ? shape.half_height() : -shape.half_height(), 0},
               tag + (top ? 1 : 0));
  } else if (shape.core() == Convex::Core::Cylinder && abs(direction.y) > 0.7F) {
    cap_feature(shape, direction, tag, slop, feature);
  } else {
    const Vec3 top = to_vec3(shape.support({direction.x, 1, direction.z}));
    feature.ridge = {Vec3{top.x, -top.y, top.z}, top};
    feature.has_ridge = true;
    add_corner(feature, feature.ridge[0], tag);
    add_corner(feature, feature.ridge[1], tag + 1);
  }
}

}  // namespace retick::detail
