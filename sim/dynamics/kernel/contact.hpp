// The contact constraint, for one vector of manifolds.
//
// Each point keeps the bodies apart along the manifold's normal n:
//   C >= 0        dC/dt = n . (vB + wB x rB - vA - wA x rA)
// Friction acts at the manifold's centre, as two tangent rows and a twist about n. The Jacobians
// hold for the whole step, so a point's separation is linear in how far the bodies have travelled.
//
// A point that a lane does not have has no mass and only ever adds zeros, so a manifold gives the
// same bits in a vector with room for 1, 2 or 4 points.
#pragma once

#include <array>
#include <cstdint>

#include "sim/dynamics/kernel/bodies.hpp"
#include "sim/dynamics/kernel/rows.hpp"

namespace retick::detail {

/// Calls `body(i)` for i from 0 to N - 1, with i known at compile time.
template <std::size_t N, class Body>
void unrolled(Body body) {
  [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    (body(std::integral_constant<std::size_t, kIndex>{}), ...);
  }(std::make_index_sequence<N>{});
}

template <class F, std::size_t kPoints, bool kOneSided>
class ContactLanes {
 public:
  /// Also applies the impulses that the last step ended with.
  void prepare(const ContactTask* tasks, const BodyArrays& arrays, const StepConstants& step) {
    const Frames frames = ends_.prepare(tasks, arrays);
    const auto geometry = [&](auto member) {
      return T::gather4([&](std::size_t i) { return &(tasks[i].geometry->*member); });
    };
    const Quad<F> normal = geometry(&ContactGeometry::normal);
    const Vector3<F>& n = normal.xyz;
    friction_ = normal.w;
    restitution_ = geometry(&ContactGeometry::restitution).xyz.x;

    // How far B has drifted, in A's axes, since the manifold was made.
    const Quaternion<F> made =
        gather_rotation<F>([&](std::size_t i) { return &tasks[i].geometry->rotation; });
    const Quaternion<F> turn = (conjugate(frames.rotation_a) * frames.rotation_b) * conjugate(made);
    const Vector3<F> tilt = cross(n, Vector3<F>{turn.x, turn.y, turn.z}) * (turn.w + turn.w);
    const F lift =
        dot(n, unrotate(frames.rotation_a, frames.offset) - geometry(&ContactGeometry::offset).xyz);

    const Matrix3<F> axes = to_matrix(frames.rotation_a);
    const Quad<F> stored = T::gather4([&](std::size_t i) { return &tasks[i].impulses->normal; });
    const std::array<F, 4> impulses{stored.xyz.x, stored.xyz.y, stored.xyz.z, stored.w};
    normal_ = axes * n;
    std::array<Vector3<F>, kPoints> anchors;
    Values weights;
    unrolled<kPoints>([&](auto i) {
      const Quad<F> source =
          T::gather4([&](std::size_t lane) { return &tasks[lane].geometry->points[i]; });
      const auto real = source.w < F(kNoPoint);
      Point& point = points_[i];
      anchors[i] = axes * source.xyz;
      point.start_speed = frames.linear_row(anchors[i], normal_, point.arms);
      point.mass =
          select(real, F(1.0F) / (ends_.inverse_mass() + dot(point.arms, point.arms)), 0.0F);
      point.start_separation = select(real, source.w + (lift + dot(source.xyz, tilt)), 0.0F);
      point.impulse = impulses[i];
      point.total = 0.0F;
      aim(point, point.start_separation, step);
      // Points that are still in the air have almost no say in where friction acts.
      weights[i] =
          select(real, clamp(F(1.0F) - point.start_separation * 100.0F, 0.01F, 1.0F), 0.0F);
      unrolled<i>([&](auto j) {
        coupling_[pair(i, j)] = ends_.inverse_mass() + dot(point.arms, points_[j].arms);
      });
    });
    prepare_friction(tasks, frames, axes * basis_around(n).x, anchors, weights);

    Twists change = ends_.gather(arrays.change);
    Values applied;
    unrolled<kPoints>([&](auto i) { applied[i] = points_[i].impulse; });
    push(change, applied);
    rub(change, tangents_[0].impulse, tangents_[1].impulse);
    if constexpr (kTwists) {
      change.spin(twist_.arms, twist_.impulse);
    }
    ends_.scatter(change, arrays.change);
  }

  /// The soft pass, which pushes overlapping bodies apart.
  void solve(const BodyArrays& arrays) {
    Twists change = ends_.gather(arrays.change);
    Values speeds = normal_speeds(change);
    Values applied;
    unrolled<kPoints>([&](auto i) { speeds[i] += points_[i].target; });
    unrolled<kPoints>([&](auto i) {
      const Point& point = points_[i];
      settle(i, point.softness * (point.impulse - point.mass * speeds[i]), speeds, applied);
    });
    push(change, applied);
    ends_.scatter(change, arrays.change);
  }

  /// The rigid pass, after the bodies have moved: it takes back the speed that pushing apart gave
  /// them, and applies friction.
  void relax(const BodyArrays& arrays, const StepConstants& step, float elapsed) {
    const Values moved = normal_speeds(ends_.gather(arrays.travel));
    Twists change = ends_.gather(arrays.change);
    Values speeds = normal_speeds(change);
    unrolled<kPoints>([&](auto i) {
      Point& point = points_[i];
      const F separation = point.start_separation + point.start_speed * elapsed + moved[i];
      speeds[i] += point.start_speed + max(aim(point, separation, step), 0.0F);
    });
    Values applied;
    unrolled<kPoints>([&](auto i) {
      Point& point = points_[i];
      settle(i, point.impulse - point.mass * speeds[i], speeds, applied);
      point.total += point.impulse;
    });
    push(change, applied);
    solve_friction(change);
    ends_.scatter(change, arrays.change);
  }

  /// Applies restitution and stores the impulses.
  void finish(const ContactTask* tasks, const BodyArrays& arrays, const StepConstants& step) {
    std::array<F, 4> kept{0.0F, 0.0F, 0.0F, 0.0F};
    F total = 0.0F;
    unrolled<kPoints>([&](auto i) {
      kept[i] = canonical(points_[i].impulse);
      total += points_[i].total;
    });
    if (any(F(0.0F) < restitution_)) {
      total += bounce(arrays, step);
    }
    F twist = 0.0F;
    if constexpr (kTwists) {
      twist = twist_.impulse;
    }
    T::scatter4({{kept[0], kept[1], kept[2]}, kept[3]},
                [&](std::size_t i) { return &tasks[i].impulses->normal; });
    T::scatter4({canonical(Vector3<F>{tangents_[0].impulse, tangents_[1].impulse, twist}),
                 canonical(total)},
                [&](std::size_t i) { return &tasks[i].impulses->tangent; });
  }

 private:
  using T = Transpose<F>;
  using Ends = ConstraintEnds<F, kOneSided>;
  using Frames = typename Ends::Frames;
  using Twists = typename Ends::Twists;
  using Arms = typename Ends::Arms;
  using Values = std::array<F, kPoints>;

  static constexpr bool kTwists = kPoints > 1;

  struct Point {
    Arms arms;
    F mass, impulse;
    F target, softness;  ///< For the next soft pass.
    F start_speed, start_separation;
    F total;
  };

  struct Tangent {
    Vector3<F> direction;
    Arms arms;
    F start_speed, impulse;
  };

  struct TwistRow {
    Arms arms;
    F start_speed, mass, impulse;
    Values levers;  ///< From the centre to each point.
  };
  struct NoTwist {};

  /// The place of two points' coupling, for j < i.
  static constexpr std::size_t pair(std::size_t i, std::size_t j) { return i * (i - 1) / 2 + j; }

  /// Sets up the next soft pass, and returns the speed that would close the gap in one substep.
  /// Across a gap the constraint is rigid and allows that speed; in an overlap it is a spring.
  static F aim(Point& point, const F& separation, const StepConstants& step) {
    const Softness& soft = kOneSided ? step.one_sided_contact : step.contact;
    const F closing = separation * (static_cast<float>(step.substeps) / step.time_step);
    point.target =
        point.start_speed + max(closing, max(separation * soft.bias_rate, -step.max_push_speed));
    point.softness = select(F(0.0F) < separation, 1.0F, soft.scale);
    return closing;
  }

  Values normal_speeds(const Twists& twists) const {
    const F linear = dot(normal_, twists.relative());
    Values speeds;
    unrolled<kPoints>([&](auto i) { speeds[i] = linear + twists.speed(points_[i].arms); });
    return speeds;
  }

  /// Gives point i a new impulse and passes its effect on to the later points. Going through the
  /// coupling rather than the bodies keeps the chain of dependent operations short.
  template <class Index>
  void settle(Index i, const F& wanted, Values& speeds, Values& applied) {
    const F impulse = max(wanted, 0.0F);
    applied[i] = impulse - points_[i].impulse;
    points_[i].impulse = impulse;
    unrolled<kPoints>([&](auto j) {
      if constexpr (j > Index::value) {
        speeds[j] += coupling_[pair(j, i)] * applied[i];
      }
    });
  }

  void push(Twists& twists, const Values& impulses) const {
    unrolled<kPoints>([&](auto i) { twists.spin(points_[i].arms, impulses[i]); });
    ends_.shove(twists, normal_ * sum(impulses));
  }

  void rub(Twists& twists, const F& first, const F& second) const {
    twists.spin(tangents_[0].arms, first);
    twists.spin(tangents_[1].arms, second);
    ends_.shove(twists, tangents_[0].direction * first + tangents_[1].direction * second);
  }

  template <class V>
  static V sum(const std::array<V, kPoints>& values) {
    if constexpr (kPoints == 4) {
      return (values[0] + values[1]) + (values[2] + values[3]);
    } else if constexpr (kPoints == 2) {
      return values[0] + values[1];
    } else {
      return values[0];
    }
  }

  void prepare_friction(const ContactTask* tasks, const Frames& frames, const Vector3<F>& tangent,
                        const std::array<Vector3<F>, kPoints>& anchors, const Values& weights) {
    const Vector3<F> stored =
        T::gather4([&](std::size_t i) { return &tasks[i].impulses->tangent; }).xyz;
    Vector3<F> centre = anchors[0];
    if constexpr (kTwists) {
      // A true division, so that a lone point's share is exactly 1 and its lever exactly 0.
      const F whole = max(sum(weights), 0.01F);
      std::array<Vector3<F>, kPoints> shares;
      unrolled<kPoints>([&](auto i) { shares[i] = anchors[i] * (weights[i] / whole); });
      centre = sum(shares);
      unrolled<kPoints>([&](auto i) { twist_.levers[i] = length(anchors[i] - centre); });
      twist_.start_speed = frames.angular_row(normal_, twist_.arms);
      twist_.mass = F(1.0F) / dot(twist_.arms, twist_.arms);
      twist_.impulse = stored.z;
    }
    tangents_[0].direction = tangent;
    tangents_[1].direction = cross(normal_, tangent);
    tangents_[0].impulse = stored.x;
    tangents_[1].impulse = stored.y;
    unrolled<2>([&](auto i) {
      Tangent& row = tangents_[i];
      row.start_speed = frames.linear_row(centre, row.direction, row.arms);
    });
    const F xx = ends_.inverse_mass() + dot(tangents_[0].arms, tangents_[0].arms);
    const F yy = ends_.inverse_mass() + dot(tangents_[1].arms, tangents_[1].arms);
    const F xy = dot(tangents_[0].arms, tangents_[1].arms);
    const F inverse = F(1.0F) / max(xx * yy - xy * xy, xx * yy * 1e-5F);
    tangent_mass_ = {yy * inverse, xx * inverse, -xy * inverse};
  }

  void solve_friction(Twists& change) {
    Values loads;
    if constexpr (kTwists) {
      unrolled<kPoints>([&](auto i) { loads[i] = points_[i].impulse * twist_.levers[i]; });
      const F limit = friction_ * sum(loads);
      const F speed = twist_.start_speed + change.speed(twist_.arms);
      const F impulse = clamp(twist_.impulse - twist_.mass * speed, -limit, limit);
      change.spin(twist_.arms, impulse - twist_.impulse);
      twist_.impulse = impulse;
    }
    unrolled<kPoints>([&](auto i) { loads[i] = points_[i].impulse; });
    const F limit = friction_ * sum(loads);
    const Vector3<F> relative = change.relative();
    const auto slip = [&](const Tangent& row) {
      return (row.start_speed + dot(row.direction, relative)) + change.speed(row.arms);
    };
    Tangent& x = tangents_[0];
    Tangent& y = tangents_[1];
    const F slip_x = slip(x);
    const F slip_y = slip(y);
    const F stick_x = x.impulse - (tangent_mass_.x * slip_x + tangent_mass_.z * slip_y);
    const F stick_y = y.impulse - (tangent_mass_.z * slip_x + tangent_mass_.y * slip_y);
    const F size = sqrt(stick_x * stick_x + stick_y * stick_y);
    const F share = select(limit < size, limit / size, 1.0F);
    const F impulse_x = stick_x * share;
    const F impulse_y = stick_y * share;
    rub(change, impulse_x - x.impulse, impulse_y - y.impulse);
    x.impulse = impulse_x;
    y.impulse = impulse_y;
  }

  /// Sends back the points that came in fast and were stopped, and returns the impulse that took.
  F bounce(const BodyArrays& arrays, const StepConstants& step) {
    Twists change = ends_.gather(arrays.change);
    Values speeds = normal_speeds(change);
    Values masses;
    Values applied;
    unrolled<kPoints>([&](auto i) {
      const Point& point = points_[i];
      const auto hit = (F(0.0F) < restitution_) & (F(0.0F) < point.total) &
                       (point.start_speed < F(-step.bounce_speed));
      masses[i] = select(hit, point.mass, 0.0F);
      speeds[i] += point.start_speed + restitution_ * point.start_speed;
      applied[i] = 0.0F;
    });
    // One round would leave a box that lands flat spinning. Further rounds change nothing for a
    // lone point, since a point's own impulse is left out of its speed.
    for (int round = 0; round < (kPoints == 1 ? 1 : 16); ++round) {
      unrolled<kPoints>([&](auto i) {
        F speed = speeds[i];
        unrolled<kPoints>([&](auto j) {
          if constexpr (j != decltype(i)::value) {
            speed += coupling_[j < i ? pair(i, j) : pair(j, i)] * applied[j];
          }
        });
        applied[i] = max(-masses[i] * speed, -points_[i].impulse);
      });
    }
    push(change, applied);
    ends_.scatter(change, arrays.change);
    return sum(applied);
  }

  Ends ends_;
  Vector3<F> normal_;
  std::array<Point, kPoints> points_;
  std::array<F, kPoints*(kPoints - 1) / 2> coupling_;
  std::array<Tangent, 2> tangents_;
  Vector3<F> tangent_mass_;  ///< xx, yy, xy
  F friction_, restitution_;
  std::conditional_t<kTwists, TwistRow, NoTwist> twist_;
};

}  // namespace retick::detail
