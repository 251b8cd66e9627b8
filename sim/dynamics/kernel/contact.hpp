// The contact constraint, for one vector of manifolds.
//
// Each point keeps the bodies apart along the manifold's normal n:
//   C >= 0        dC/dt = n . (vB + wB x rB - vA - wA x rA)
// The Jacobians hold for the whole step, so a point's separation is linear in how far the bodies
// have travelled.
//
// A point that a lane does not have has no mass and only ever adds zeros, so a manifold gives the
// same bits in a vector with room for 1, 2 or 4 points, with extras or without.
#pragma once

#include <array>
#include <cstdint>

#include "sim/dynamics/kernel/bodies.hpp"
#include "sim/dynamics/kernel/friction.hpp"

namespace retick::detail {

template <class F, std::size_t kPoints, bool kOneSided, bool kExtras>
class ContactLanes {
 public:
  /// Also applies the impulses that the last step ended with.
  void prepare(const ContactTask* tasks, const BodyArrays& arrays, const StepConstants& step) {
    Frames frames = ends_.prepare(tasks, arrays);
    const auto geometry = [&](auto member) {
      return T::gather4([&](std::size_t i) { return &(tasks[i].geometry->*member); });
    };
    const Quad<F> normal = geometry(&ContactGeometry::normal);
    const Vector3<F>& n = normal.xyz;
    restitution_ = geometry(&ContactGeometry::restitution).xyz.x;

    // How far B has drifted, in A's axes, since the manifold was made.
    const Quaternion<F> made =
        gather_rotation<F>([&](std::size_t i) { return &tasks[i].geometry->rotation; });
    const Quaternion<F> turn = (conjugate(frames.rotation_a) * frames.rotation_b) * conjugate(made);
    const Vector3<F> tilt = cross(n, Vector3<F>{turn.x, turn.y, turn.z}) * (turn.w + turn.w);
    const Vector3<F> offset = geometry(&ContactGeometry::offset).xyz;
    const F lift = dot(n, unrotate(frames.rotation_a, frames.offset) - offset);

    // The rows keep the directions and levers that they had when the manifold was made. If they
    // followed every slight lean, a tall stack would buckle on its soft contacts as a rigid one
    // would not.
    const Matrix3<F> axes =
        to_matrix(gather_rotation<F>([&](std::size_t i) { return &tasks[i].geometry->frame; }));
    frames.offset = axes * offset;
    const Quad<F> stored = T::gather4([&](std::size_t i) { return &tasks[i].impulses->normal; });
    const std::array<F, 4> impulses{stored.xyz.x, stored.xyz.y, stored.xyz.z, stored.w};
    normal_ = axes * n;
    const F linear = dot(normal_, scale(normal_, ends_.inverse_mass()));
    std::array<Vector3<F>, kPoints> anchors;
    Values weights;
    unrolled<kPoints>([&](auto i) {
      const Quad<F> source =
          T::gather4([&](std::size_t lane) { return &tasks[lane].geometry->points[i]; });
      const auto real = source.w < F(kNoPoint);
      Point& point = points_[i];
      anchors[i] = axes * source.xyz;
      point.start_speed = frames.linear_row(anchors[i], normal_, point.arms);
      const F response = linear + dot(point.arms, point.arms);
      point.mass = select(real & (frames.least_response < response), F(1.0F) / response, 0.0F);
      point.start_separation = select(real, source.w + (lift + dot(source.xyz, tilt)), 0.0F);
      point.impulse = impulses[i];
      point.total = 0.0F;
      aim(point, point.start_separation, step);
      // Points that are still in the air have almost no say in where friction acts.
      weights[i] =
          select(real, clamp(F(1.0F) - point.start_separation * 100.0F, 0.01F, 1.0F), 0.0F);
      unrolled<i>(
          [&](auto j) { coupling_[pair(i, j)] = linear + dot(point.arms, points_[j].arms); });
    });
    Values shares{1.0F};
    if constexpr (kPoints > 1) {
      // A true division, so that a lone point's share is exactly 1.
      const F whole = max(sum(weights), 0.01F);
      unrolled<kPoints>([&](auto i) { shares[i] = weights[i] / whole; });
    }
    friction_.prepare(tasks, ends_, frames, {normal_, axes * basis_around(n).x, normal.w}, anchors,
                      shares);
    if constexpr (kExtras) {
      const F force = T::gather4([&](std::size_t i) { return tasks[i].extras; }).w;
      const F most = force * (step.time_step / static_cast<float>(step.substeps));
      unrolled<kPoints>(
          [&](auto i) { limits_[i] = select(F(0.0F) < force, most * shares[i], 1e30F); });
    }

    Twists change = ends_.gather(arrays.change);
    Values applied;
    unrolled<kPoints>([&](auto i) { applied[i] = points_[i].impulse; });
    push(change, applied);
    friction_.warm_start(ends_, change);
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
    unrolled<kPoints>([&](auto i) { applied[i] = points_[i].impulse; });
    friction_.solve(ends_, change, applied);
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
    T::scatter4({{kept[0], kept[1], kept[2]}, kept[3]},
                [&](std::size_t i) { return &tasks[i].impulses->normal; });
    F yielded = 0.0F;
    if constexpr (kExtras) {
      unrolled<kPoints>([&](auto i) {
        yielded = select((F(0.0F) < limits_[i]) & (limits_[i] <= kept[i]), 1.0F, yielded);
      });
    }
    friction_.store(tasks, canonical(total), yielded);
  }

 private:
  using T = Transpose<F>;
  using Ends = ConstraintEnds<F, kOneSided>;
  using Frames = typename Ends::Frames;
  using Twists = typename Ends::Twists;
  using Arms = typename Ends::Arms;
  using Values = std::array<F, kPoints>;

  struct Point {
    Arms arms;
    F mass, impulse;
    F target, softness;  ///< For the next soft pass.
    F start_speed, start_separation;
    F total;
  };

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
    F impulse = max(wanted, 0.0F);
    if constexpr (kExtras) {
      impulse = min(impulse, limits_[i]);
    }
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
          if constexpr (j != std::remove_cvref_t<decltype(i)>::value) {
            speed += coupling_[j < i ? pair(i, j) : pair(j, i)] * applied[j];
          }
        });
        applied[i] = max(-masses[i] * speed, -points_[i].impulse);
        if constexpr (kExtras) {
          applied[i] = min(applied[i], limits_[i]);
        }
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
  Friction<F, kPoints, kOneSided, kExtras> friction_;
  F restitution_;
  [[no_unique_address]] std::conditional_t<kExtras, Values, Unused> limits_;  ///< Of a crush.
};

}  // namespace retick::detail
