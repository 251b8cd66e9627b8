// Any convex shape as a core and a radius around it, which is all that the general routines need.
#pragma once

#include <optional>

#include "sim/collision/small_polytopes.hpp"
#include "sim/geometry/hull.hpp"

namespace retick::detail {

/// A Transform with its rotation as a matrix, for use on many points.
struct Placement {
  Mat3 axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  Vec3 origin;

  static Placement of(const Transform& pose) { return {to_matrix(pose.rotation), pose.position}; }

  [[nodiscard]] Vec3 place(const Vec3& point) const { return origin + axes * point; }
  [[nodiscard]] Vec3 unplace(const Vec3& point) const { return unturn(point - origin); }
  [[nodiscard]] Vec3 unturn(const Vec3& v) const { return transposed_times(axes, v); }
  [[nodiscard]] Placement inverted() const { return {transposed(axes), -unturn(origin)}; }
};

class Convex {
 public:
  enum class Core : std::uint8_t { Segment, Cylinder, Polytope };
  /// Contacts round a cylinder's rims, which leaves a gap between cores to take a normal from.
  enum class Rims : std::uint8_t { Sharp, Rounded };

  /// A ball, or a point.
  explicit Convex(float radius) : radius_(radius) {}
  explicit Convex(const Polytope& polytope) : core_(Core::Polytope), polytope_(&polytope) {}

  Convex(const Collider& collider, Rims rims) {
    RETICK_ASSERT(!is_surface(collider.kind));
    const Vec3& size = collider.size;
    if (collider.kind == ShapeKind::Cylinder) {
      core_ = Core::Cylinder;
      radius_ = rims == Rims::Rounded ? min(0.005F, 0.1F * min(size.x, size.y)) : 0;
      core_radius_ = size.x - radius_;
      half_height_ = size.y - radius_;
    } else if (collider.kind <= ShapeKind::Capsule) {
      radius_ = size.x;
      half_height_ = size.y;
    } else {
      core_ = Core::Polytope;
      polytope_ = collider.kind == ShapeKind::Box ? &box_.emplace(size).polytope()
                                                  : &as_hull(*collider.block).polytope;
    }
  }

  [[nodiscard]] Core core() const { return core_; }
  [[nodiscard]] bool is_round() const { return core_ != Core::Polytope; }
  [[nodiscard]] bool is_ball() const { return core_ == Core::Segment && half_height_ == 0; }
  [[nodiscard]] const Polytope& polytope() const { return *polytope_; }
  [[nodiscard]] float radius() const { return radius_; }
  [[nodiscard]] float core_radius() const { return core_radius_; }
  [[nodiscard]] float half_height() const { return half_height_; }
  [[nodiscard]] Vec3 centre() const { return is_round() ? Vec3{} : polytope_->centre; }
  [[nodiscard]] float roughness() const { return is_round() ? 0 : polytope_->roughness; }
  [[nodiscard]] float inner_radius() const {
    return is_round() ? radius_ + min(core_radius_, half_height_) : polytope_->inner_radius;
  }

  /// A point of the core that lies farthest in a direction of any length.
  [[nodiscard]] Position support(const Position& direction) const {
    if (!is_round()) {
      return to_position(polytope_->vertices[polytope_->support(to_vec3(direction))]);
    }
    const double flat2 = direction.x * direction.x + direction.z * direction.z;
    const double out = core_ == Core::Cylinder && flat2 > 1e-200 ? core_radius_ / sqrt(flat2) : 0;
    return {direction.x * out, sign(direction.y) * half_height_, direction.z * out};
  }

  /// How far the whole shape, with its radius, reaches in a unit direction.
  [[nodiscard]] float reach(const Vec3& direction) const {
    if (!is_round()) {
      return polytope_->reach(direction);
    }
    const float flat = core_ == Core::Cylinder ? length(Vec3{direction.x, 0, direction.z}) : 0;
    return radius_ + abs(direction.y) * half_height_ + flat * core_radius_;
  }

 private:
  Core core_ = Core::Segment;
  float radius_ = 0;
  float core_radius_ = 0;
  float half_height_ = 0;
  const Polytope* polytope_ = nullptr;
  std::optional<BoxPolytope> box_;
};

/// Two shapes, in A's frame.
struct ConvexPair {
  const Convex& a;
  const Convex& b;
  Placement b_in_a;

  /// The least dot product of a point of B with a unit direction.
  [[nodiscard]] float b_starts(const Vec3& direction) const {
    return dot(direction, b_in_a.origin) - b.reach(-b_in_a.unturn(direction));
  }
  /// How far B lies beyond A along a unit direction.
  [[nodiscard]] float gap_along(const Vec3& direction) const {
    return b_starts(direction) - a.reach(direction);
  }
};

}  // namespace retick::detail
