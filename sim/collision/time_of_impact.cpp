// Conservative advancement: step by the distance over the fastest that it can shrink.
// Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems" (1996).
#include "sim/collision/time_of_impact.hpp"

#include <algorithm>

#include "sim/collision/contact_points.hpp"
#include "sim/collision/gjk.hpp"
#include "sim/collision/short_list.hpp"
#include "sim/geometry/surface.hpp"

namespace retick::detail {
namespace {

constexpr int kMaxSteps = 100;
constexpr std::uint32_t kMaxSamples = 17;

/// A sweep as rates, per whole sweep.
struct Rates {
  Vec3 travel;
  /// At its fastest. Blending quaternions turns by 4 tan(angle / 4) at the middle.
  Vec3 spin;

  explicit Rates(const ShapeSweep& sweep)
      : travel(sweep.to * sweep.pivot - sweep.from * sweep.pivot) {
    const Quat turn = sweep.to.rotation * conjugate(sweep.from.rotation);
    spin = Vec3{turn.x, turn.y, turn.z} * (4 / (1 + abs(turn.w)));
  }
};

/// How far a point of the shape's core can be from the pivot. The radius does not count, since
/// turning leaves it as it is.
float arm_of(const Convex& shape, const Vec3& pivot) {
  if (shape.is_round()) {
    return length(pivot) + length(Vec3{shape.core_radius(), shape.half_height(), 0});
  }
  float farthest2 = 0;
  for (const Vec3& vertex : shape.polytope().vertices) {
    farthest2 = max(farthest2, length_squared(vertex - pivot));
  }
  return sqrt(farthest2);
}

/// What is advanced: the whole shape, or a ball at its centre.
struct Probe {
  const Convex& convex;
  Vec3 offset;
  float arm;
  float gap;  ///< It stops between this far from the target and twice as far.
};

class Sweeper {
 public:
  Sweeper(const ShapeSweep& target, const Convex& shape, const ShapeSweep& moving)
      : target_(target),
        moving_(moving),
        target_rates_(target),
        rates_(moving),
        shape_(shape),
        arm_(arm_of(shape, moving.pivot)),
        slop_(contact_slop(shape.inner_radius())) {
    // In the target's frame each point follows a curve. Between two samples it leaves their chord
    // by at most an eighth of its acceleration times the interval squared.
    const float target_spin = length(target_rates_.spin);
    const float spin = length(rates_.spin) + target_spin;
    const float speed = length(rates_.travel - target_rates_.travel);
    const float apart = length(moving.from * moving.pivot - target.from * target.pivot) + speed;
    const float bend =
        1.2F * (spin * spin * arm_ + target_spin * (target_spin * apart + 2 * speed)) / 8;
    const float wanted = sqrt(bend / (0.1F * shape.inner_radius()));
    const auto intervals = static_cast<std::uint32_t>(min(wanted, kMaxSamples - 2.0F)) + 1;
    const float interval = 1 / static_cast<float>(intervals);
    stray_ = bend * interval * interval;
    for (std::uint32_t i = 0; i <= intervals; ++i) {
      samples_.push(relative(static_cast<float>(i) * interval));
    }
  }

  /// A box in the target's frame and a line along which it holds the shape all the way.
  [[nodiscard]] std::pair<LocalBounds, Vec3> path() const {
    const Vec3 start = samples_[0].place(moving_.pivot);
    const Vec3 line = samples_[samples_.size() - 1].place(moving_.pivot) - start;
    LocalBounds bounds;
    for (std::uint32_t i = 0; i < samples_.size(); ++i) {
      const Mat3 rows = transposed(samples_[i].axes);
      const Vec3 origin = samples_[i].origin -
                          line * (static_cast<float>(i) / static_cast<float>(samples_.size() - 1));
      bounds.grow(origin + Vec3{shape_.reach(rows.x), shape_.reach(rows.y), shape_.reach(rows.z)});
      bounds.grow(origin -
                  Vec3{shape_.reach(-rows.x), shape_.reach(-rows.y), shape_.reach(-rows.z)});
    }
    return {bounds.widened(stray_ + 2 * slop_), line};
  }

  /// Whether the shape stays outside the wall that stands on one of a triangle's edges.
  [[nodiscard]] bool passes_beside(const Triangle& corners, const Vec3& normal) const {
    for (Axis edge = 0; edge < 3; ++edge) {
      const Vec3 outward = normalized(cross(corners[next_axis(edge)] - corners[edge], normal));
      if (stays_above({outward, dot(outward, corners[edge])}, 2 * slop_)) {
        return true;
      }
    }
    return false;
  }

  /// `piece` is the target or one of its triangles.
  [[nodiscard]] std::optional<Impact> against(const Convex& piece, float limit) const {
    const auto shields = [&](const FacePlane& plane) {
      return stays_above(plane, -0.25F * shape_.inner_radius());
    };
    if (!piece.is_round() && std::ranges::any_of(piece.polytope().planes, shields)) {
      return std::nullopt;
    }
    const float piece_arm = target_rates_.spin == Vec3{} ? 0 : arm_of(piece, target_.pivot);
    if (closest_points({piece, shape_, samples_[0]}, 2 * slop_).distance > 2 * slop_) {
      return advance(piece, piece_arm, {shape_, {}, arm_, slop_}, limit);
    }
    const Vec3 centre = shape_.centre();
    const Convex point(0.0F);
    const float clear =
        closest_points({piece, point, {.origin = samples_[0].place(centre)}}, 1e30F).distance;
    if (clear <= 0) {
      return std::nullopt;
    }
    // A centre that is already very close may come no closer, or it would creep through by halves.
    const float inner = shape_.inner_radius();
    const float radius = clear < 0.2F * inner ? clear : 0.5F * min(clear, inner);
    const Convex ball(radius);
    return advance(piece, piece_arm,
                   {ball, centre, length(centre - moving_.pivot), min(slop_, 0.25F * radius)},
                   limit);
  }

 private:
  [[nodiscard]] Placement relative(float fraction) const {
    return relative(pose_at(target_, fraction), fraction);
  }

  [[nodiscard]] Placement relative(const Transform& target_pose, float fraction) const {
    const Transform pose = pose_at(moving_, fraction);
    return Placement::of({unrotate(target_pose.rotation, pose.position - target_pose.position),
                          conjugate(target_pose.rotation) * pose.rotation});
  }

  [[nodiscard]] bool stays_above(const FacePlane& plane, float height) const {
    const float lowest = stray_ + height;
    return std::all_of(samples_.begin(), samples_.end(), [&](const Placement& at) {
      return plane.height_of(at.origin) - shape_.reach(-at.unturn(plane.normal)) > lowest;
    });
  }

  /// If the steps run out, it stops the shape early rather than let it through.
  [[nodiscard]] std::optional<Impact> advance(const Convex& piece, float piece_arm,
                                              const Probe& probe, float limit) const {
    Impact impact;
    for (int step = 0;; ++step) {
      const Transform target_pose = pose_at(target_, impact.fraction);
      Placement placement = relative(target_pose, impact.fraction);
      placement.origin = placement.place(probe.offset);
      const ClosestPoints closest = closest_points({piece, probe.convex, placement}, 1e30F);
      impact.point = target_pose * closest.on_a;
      if (closest.cores_overlap) {
        return step > 0 ? std::optional{impact} : std::nullopt;
      }
      impact.normal = rotate(target_pose.rotation, closest.normal);

      const float closing = dot(impact.normal, target_rates_.travel - rates_.travel) +
                            length(cross(rates_.spin, impact.normal)) * probe.arm +
                            length(cross(target_rates_.spin, impact.normal)) * piece_arm;
      if (closest.distance <= 2 * probe.gap || step == kMaxSteps) {
        return step > 0 || closing > 0 ? std::optional{impact} : std::nullopt;
      }
      const float room = closest.distance - probe.gap;
      if (room >= closing * (limit - impact.fraction)) {
        return std::nullopt;
      }
      impact.fraction += room / closing;
    }
  }

  const ShapeSweep& target_;
  const ShapeSweep& moving_;
  Rates target_rates_;
  Rates rates_;
  const Convex& shape_;
  float arm_;
  float slop_;
  ShortList<Placement, kMaxSamples> samples_;
  float stray_ = 0;
};

}  // namespace

Transform pose_at(const ShapeSweep& sweep, float fraction) {
  const Quat& a = sweep.from.rotation;
  const Quat& b = sweep.to.rotation;
  if (a == b) {
    return {sweep.from.position + (sweep.to.position - sweep.from.position) * fraction, a};
  }
  const float s = 1 - fraction;
  const float t = fraction * sign(dot(a, b));
  const Quat rotation =
      normalized(Quat{a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t});
  const Vec3 start = sweep.from * sweep.pivot;
  const Vec3 pivot = start + (sweep.to * sweep.pivot - start) * fraction;
  return {pivot - rotate(rotation, sweep.pivot), rotation};
}

std::optional<Impact> time_of_impact(const Collider& target, const ShapeSweep& target_sweep,
                                     const Collider& shape, const ShapeSweep& shape_sweep,
                                     float max_fraction) {
  const Convex moving(shape, Convex::Rims::Rounded);
  const Sweeper sweeper(target_sweep, moving, shape_sweep);
  if (!is_surface(target.kind)) {
    return sweeper.against(Convex(target, Convex::Rims::Rounded), max_fraction);
  }
  const SurfaceBlock& surface = as_surface(*target.block);
  const auto [bounds, line] = sweeper.path();
  std::optional<Impact> first;
  float limit = max_fraction;
  surface.tree.sweep(bounds, line, limit, [&](std::uint32_t slot) {
    if (surface.is_hole(slot)) {
      return true;
    }
    const Triangle corners = surface.triangle(slot);
    const Vec3 normal = normal_of(corners);
    if (sweeper.passes_beside(corners, normal)) {
      return true;
    }
    const TrianglePolytope solid(corners, normal);
    if (const auto impact = sweeper.against(Convex(solid.polytope()), limit)) {
      first = {impact->fraction, impact->point, impact->normal, surface.name(slot),
               surface.material(slot)};
      limit = impact->fraction;
    }
    return true;
  });
  return first;
}

}  // namespace retick::detail
