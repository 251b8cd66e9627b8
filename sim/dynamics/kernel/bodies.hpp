// The bodies' side of the solver.
//
// Within a step a body's velocity is what it started with plus a change, and the solver works on
// the change alone:
//   v = v0 + dv        w = w0 + L dw        where L L^T is the inverse inertia in world axes.
// In those units a constraint's angular Jacobian is also its response, which halves its data. A
// kinematic body has no change, so it enters a contact as a constant and is never written to.
#pragma once

#include <array>
#include <cstdint>

#include "sim/dynamics/integrate.hpp"
#include "sim/dynamics/kernel/batch.hpp"
#include "sim/math/lanes.hpp"
#include "sim/state/canonical.hpp"

namespace retick::detail {

template <class F>
struct Twist {
  Vector3<F> linear, angular;
};

inline constexpr std::size_t kTwistFloats = 6;

template <class F, class At>
Twist<F> gather_twist(At at) {
  const Quad<F> head = Transpose<F>::gather4(at);
  const auto tail = Transpose<F>::gather2([&](std::size_t lane) { return at(lane) + 4; });
  return {head.xyz, {head.w, tail[0], tail[1]}};
}

template <class F, class At>
void scatter_twist(const Twist<F>& twist, At at) {
  Transpose<F>::scatter4({twist.linear, twist.angular.x}, at);
  Transpose<F>::scatter2(twist.angular.y, twist.angular.z,
                         [&](std::size_t lane) { return at(lane) + 4; });
}

template <class F, class At>
Quaternion<F> gather_rotation(At at) {
  const Quad<F> quad = Transpose<F>::gather4(at);
  return {quad.xyz.x, quad.xyz.y, quad.xyz.z, quad.w};
}

template <class F>
Vector3<F> broadcast(const Vec3& v) {
  return {v.x, v.y, v.z};
}

/// What a constraint needs to know of a body. It holds for the whole step.
template <class F>
struct BodyFrame {
  static constexpr std::size_t kFloats = 20;

  Matrix3<F> root;          ///< L
  Vector3<F> inverse_mass;  ///< Along each world axis: zero along a locked one.
  F free_inverse_mass;      ///< As if none were.
  Twist<F> velocity;

  template <class At>
  static BodyFrame gather(At at) {
    const auto quad = [&](std::size_t k) {
      return Transpose<F>::gather4([&](std::size_t lane) { return at(lane) + 4 * k; });
    };
    const std::array<Quad<F>, 5> q{quad(0), quad(1), quad(2), quad(3), quad(4)};
    return {{q[0].xyz, q[1].xyz, q[2].xyz}, q[4].xyz, q[3].w, {{q[0].w, q[1].w, q[2].w}, q[3].xyz}};
  }

  template <class At>
  void scatter(At at) const {
    const auto quad = [&](std::size_t k, const Vector3<F>& xyz, const F& w) {
      Transpose<F>::scatter4({xyz, w}, [&](std::size_t lane) { return at(lane) + 4 * k; });
    };
    quad(0, root.x, velocity.linear.x);
    quad(1, root.y, velocity.linear.y);
    quad(2, root.z, velocity.linear.z);
    quad(3, velocity.angular, free_inverse_mass);
    quad(4, inverse_mass, free_inverse_mass);
  }
};

/// One struct a body, for constraints to gather from.
struct BodyArrays {
  float* frames;    ///< BodyFrame
  float* change;    ///< (dv, dw)
  float* travel;    ///< The integral of `change` over the substeps so far.
  float* previous;  ///< `change` at the end of the substep before.
};

/// The change in angular velocity, in principal axes, that Euler's equations give over `dt`:
///   dw/dt = f(w) = (k1 w2 w3, k2 w3 w1, k3 w1 w2)        (1 - dt/2 f'(w)) change = dt f(w)
/// This implicit rule is Kahan's. For a free rigid body it neither gains nor loses energy over time
/// (Hirota and Kimura, "Discretization of the Euler Top", 2000).
template <class F>
Vector3<F> gyroscopic_change(const Vector3<F>& inertia, const Vector3<F>& w, const F& dt) {
  // The matrix turns singular at two radians a step, so faster spin precesses more slowly.
  const F half = F(0.75F) * dt / max(length(w) * dt, 1.5F);
  const Vector3<F> k =
      Vector3<F>{(inertia.y - inertia.z) / inertia.x, (inertia.z - inertia.x) / inertia.y,
                 (inertia.x - inertia.y) / inertia.z} *
      half;
  const Vector3<F> f{k.x * w.y * w.z, k.y * w.z * w.x, k.z * w.x * w.y};
  const Vector3<F> row_x{1.0F, -k.x * w.z, -k.x * w.y};
  const Vector3<F> row_y{-k.y * w.z, 1.0F, -k.y * w.x};
  const Vector3<F> row_z{-k.z * w.y, -k.z * w.x, 1.0F};
  const Matrix3<F> adjugate{cross(row_y, row_z), cross(row_z, row_x), cross(row_x, row_y)};
  return (adjugate * f) * (F(2.0F) / max(dot(row_x, adjugate.x), 0.125F));
}

/// 1 for each axis that three bits leave free.
inline constexpr std::array<std::array<float, 4>, 8> kFreeAxes{
    {{1, 1, 1}, {0, 1, 1}, {1, 0, 1}, {0, 0, 1}, {1, 1, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 0}}};

/// Takes out of L whatever would turn the body about a locked axis. What is left is the response of
/// a body on a perfect bearing, also where its principal axes are askew.
template <class F>
void lock_rotation(Matrix3<F>& root, const Vector3<F>& free) {
  for (F Vector3<F>::* axis : {&Vector3<F>::x, &Vector3<F>::y, &Vector3<F>::z}) {
    const Vector3<F> row{root.x.*axis, root.y.*axis, root.z.*axis};
    const Vector3<F> part = root * (row * ((F(1.0F) - free.*axis) / max(dot(row, row), 1e-35F)));
    root = {root.x - part * row.x, root.y - part * row.y, root.z - part * row.z};
  }
  root = {scale(root.x, free), scale(root.y, free), scale(root.z, free)};
}

/// One vector of bodies through a step.
template <class F>
class BodyLanes {
 public:
  /// `first` is the index of tasks[0] in the arrays.
  void prepare(const BodyTask* tasks, std::size_t first, const BodyArrays& arrays,
               const StepConstants& step) {
    using T = Transpose<F>;
    rotation_ = gather_rotation<F>([&](std::size_t i) { return &tasks[i].motion->rotation; });
    const Quad<F> linear = T::gather4([&](std::size_t i) { return &tasks[i].motion->velocity; });
    const Vector3<F> spin =
        T::gather4([&](std::size_t i) { return &tasks[i].motion->angular_velocity; }).xyz;
    const Quad<F> masses = T::gather4([&](std::size_t i) { return &tasks[i].body->mass; });
    const Quad<F> extras =
        T::gather4([&](std::size_t i) { return &tasks[i].body->linear_damping; });
    const Matrix3<F> axes = to_matrix(
        rotation_ * gather_rotation<F>([&](std::size_t i) { return &tasks[i].body->principal; }));
    rest_time_ = linear.w;
    extent_ = extras.xyz.z;

    const F dt = step.time_step;
    const F one = 1.0F;
    const Vector3<F> inertia{masses.xyz.y, masses.xyz.z, masses.w};
    const Vector3<F> root{sqrt(inertia.x), sqrt(inertia.y), sqrt(inertia.z)};
    const Vector3<F> damped = spin * decay(dt * extras.xyz.y);
    Vector3<F> kick = axes * gyroscopic_change(inertia, transposed_times(axes, damped), dt);
    frame_.root = {axes.x * (one / root.x), axes.y * (one / root.y), axes.z * (one / root.z)};
    Vector3<F> free{one, one, one};
    if (any_locks(tasks)) {
      const auto axes_of = [&](unsigned shift) {
        return T::gather4([&](auto i) { return &kFreeAxes[tasks[i].body->locks >> shift & 7U]; })
            .xyz;
      };
      free = axes_of(0);
      const Vector3<F> turns = axes_of(3);
      lock_rotation(frame_.root, turns);
      kick = kick * (turns.x * turns.y * turns.z);
    }
    half_kick_ = kick * F(0.5F);
    frame_.free_inverse_mass = one / masses.xyz.x;
    frame_.inverse_mass = free * frame_.free_inverse_mass;
    frame_.velocity = {linear.xyz, damped + kick};
    frame_.scatter(
        [&](std::size_t i) { return arrays.frames + (first + i) * BodyFrame<F>::kFloats; });

    // Damping as an acceleration gives both the right terminal speed and the right decay.
    const Twist<F> load = gather_twist<F>(
        [&](std::size_t i) { return reinterpret_cast<const float*>(tasks[i].load); });
    const F drag = extras.xyz.x;
    const Vector3<F> pull = scale(broadcast<F>(step.gravity) * extras.w, free) +
                            scale(load.linear, frame_.inverse_mass) - linear.xyz * drag;
    const F h = step.time_step / static_cast<float>(step.substeps);
    const F most = 2 * step.max_speed;
    const Vector3<F> most_spin = root * F(2 * step.max_angular_speed);
    scatter_twist<F>(
        {limited(pull * (h * (one + dt * drag * 0.5F) * decay(dt * drag)), {most, most, most}),
         limited(transposed_times(frame_.root, load.angular) * h, most_spin)},
        [&](std::size_t i) { return arrays.change + (first + i) * kTwistFloats; });
  }

  /// Writes the bodies' motion, and adds the fast ones at `fast`. `turned_by` is null unless
  /// the bodies have been turned substep by substep.
  void finish(const BodyTask* tasks, std::size_t first, const BodyArrays& arrays,
              const StepConstants& step, const Quaternion<F>* turned_by, FastBody*& fast) const {
    using T = Transpose<F>;
    const auto twist_in = [&](const float* array) {
      return gather_twist<F>([&](std::size_t i) { return array + (first + i) * kTwistFloats; });
    };
    const Twist<F> change = twist_in(arrays.change);
    const Twist<F> travel = twist_in(arrays.travel);
    const Twist<F>& start = frame_.velocity;
    const F dt = step.time_step;

    // Turning at the midpoint's rate, and carrying the rest of the kick round with the body, keeps
    // angular momentum to second order.
    Vector3<F> shift = start.linear * dt + travel.linear;
    Vector3<F> angle = (start.angular - half_kick_) * dt + frame_.root * travel.angular;
    const F distance = cap_length(shift, dt * step.max_speed);
    const F turned = cap_length(angle, dt * step.max_angular_speed);
    const Quaternion<F> turn = turned_by != nullptr ? *turned_by : turn_by(canonical(angle));
    Vector3<F> velocity = start.linear + change.linear;
    Vector3<F> spin =
        start.angular + frame_.root * change.angular + (rotate(turn, half_kick_) - half_kick_);
    const F speed = cap_length(velocity, F(step.max_speed));
    const F spin_rate = cap_length(spin, F(step.max_angular_speed));

    // Being pushed out of an overlap moves a body without giving it speed, so both count.
    const F farthest = distance + turned * extent_;
    const F restless = max((speed + spin_rate * extent_) * dt, farthest * 0.5F);
    const F rest_time = select(restless < dt * step.sleep_speed,
                               min(rest_time_ + dt, step.sleep ? step.sleep_delay : 0.0F), 0.0F);

    std::array<std::array<float, 4>, F::kWidth> shifts;
    T::scatter4({canonical(shift), farthest}, [&](std::size_t i) { return shifts[i].data(); });
    for (std::size_t i = 0; i < F::kWidth; ++i) {
      Motion& motion = *tasks[i].motion;
      if (shifts[i][3] > tasks[i].body->sweep_distance &&
          needs_sweep(*tasks[i].body, {shifts[i][0], shifts[i][1], shifts[i][2]})) {
        *fast++ = {{motion.position, motion.rotation}, tasks[i].slot};
      }
      motion.position = moved(motion.position, {shifts[i][0], shifts[i][1], shifts[i][2]});
    }
    const Quaternion<F> q = canonical(normalized(turn * rotation_));
    T::scatter4({{q.x, q.y, q.z}, q.w}, [&](std::size_t i) { return &tasks[i].motion->rotation; });
    T::scatter4({canonical(velocity), rest_time},
                [&](std::size_t i) { return &tasks[i].motion->velocity; });
    T::scatter4({canonical(spin), 0.0F},
                [&](std::size_t i) { return &tasks[i].motion->angular_velocity; });
    for (std::size_t i = 0; i < F::kWidth; ++i) {
      tasks[i].motion->awake = 1;
    }
  }

  [[nodiscard]] const BodyFrame<F>& frame() const { return frame_; }
  [[nodiscard]] const Quaternion<F>& rotation() const { return rotation_; }
  /// Over the step, if nothing acted on the body.
  [[nodiscard]] Twist<F> mean_velocity() const {
    return {frame_.velocity.linear, frame_.velocity.angular - half_kick_};
  }

 private:
  /// For a body with a fast point. However it turns, its outline moves no farther than from its
  /// inner ball to its extent, so a rolling ball is only as fast as its centre.
  static bool needs_sweep(const Body& body, const Vec3& shift) {
    return length(shift) + (body.extent - 2 * body.sweep_distance) > body.sweep_distance;
  }

  static bool any_locks(const BodyTask* tasks) {
    unsigned locks = 0;
    for (std::size_t i = 0; i < F::kWidth; ++i) {
      locks |= tasks[i].body->locks;
    }
    return locks != 0;
  }

  /// exp(-x) to second order, and falling towards 0 however large x is.
  static F decay(const F& x) { return F(1.0F) / (F(1.0F) + x + x * x * 0.5F); }

  static Vector3<F> limited(const Vector3<F>& v, const Vector3<F>& limit) {
    return min(max(v, -limit), limit);
  }

  BodyFrame<F> frame_;
  Quaternion<F> rotation_;
  Vector3<F> half_kick_;
  F extent_;
  F rest_time_;
};

}  // namespace retick::detail
