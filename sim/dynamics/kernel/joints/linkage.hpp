// What every joint shares: its two bodies, seen as the motion of B's anchor relative to A's.
//   gap = (xB + rB) - (xA + rA)        v = vB + wB x rB - vA - wA x rA        w = wB - wA
// A joint's parts work on these world vectors alone, and never see a body.
#pragma once

#include <array>
#include <cstdint>

#include "sim/dynamics/kernel/joints/algebra.hpp"
#include "sim/dynamics/kernel/joints/poses.hpp"
#include "sim/dynamics/kernel/joints/tasks.hpp"
#include "sim/dynamics/kernel/pass.hpp"

namespace retick::detail {

/// What a joint reads besides its own data.
struct JointContext {
  BodyArrays arrays;
  float* poses;
  float h;  ///< The substep.
  float per_h;
  Softness soft;
};

/// An impulse on B, and its moment about each centre of mass. A gets the opposite.
template <class F>
struct Wrench {
  Vector3<F> linear, about_a, about_b;

  friend Wrench operator-(const Wrench& x, const Wrench& y) {
    return {x.linear - y.linear, x.about_a - y.about_a, x.about_b - y.about_b};
  }
};

template <class F>
class Linkage {
 public:
  struct Twists {
    Twist<F> a, b;
  };
  struct Place {
    Quaternion<F> rotation_a, rotation_b;
    Vector3<F> gap;
  };
  /// The change in v and in w for each unit of linear impulse.
  struct Response {
    Symmetric<F> linear;
    Matrix3<F> coupling;
  };

  RETICK_PASS void prepare(const JointTask* tasks, const BodyArrays& arrays) {
    const Vector3<F> velocity_a = a_.prepare(tasks, &JointTask::a, &JointTask::anchor_a, arrays);
    velocity_ = b_.prepare(tasks, &JointTask::b, &JointTask::anchor_b, arrays) - velocity_a;
    offset_ = T::gather4([&](std::size_t i) { return &tasks[i].offset; }).xyz;
  }

  /// Follows the bodies to where they are now.
  Place locate(const float* poses) {
    Place place;
    const Vector3<F> a = a_.locate(poses, place.rotation_a);
    place.gap = offset_ + (b_.locate(poses, place.rotation_b) - a);
    return place;
  }

  /// Makes impulses act on A at a point beyond its anchor, as along the rail of a slider.
  void extend_a(const Vector3<F>& by) { a_.arm += by; }

  [[nodiscard]] Response response() const {
    const Matrix3<F> a = a_.spin_response();
    const Matrix3<F> b = b_.spin_response();
    Symmetric<F> k = a_.response(a) + b_.response(b);
    const Vector3<F> direct = inverse_mass();
    k.xx += direct.x;
    k.yy += direct.y;
    k.zz += direct.z;
    return {k, {a.x + b.x, a.y + b.y, a.z + b.z}};
  }

  /// The change in w for each unit of angular impulse.
  [[nodiscard]] Symmetric<F> inverse_inertia() const {
    return a_.inverse_inertia + b_.inverse_inertia;
  }
  [[nodiscard]] Vector3<F> inverse_mass() const { return a_.inverse_mass + b_.inverse_mass; }
  [[nodiscard]] F least_inverse_mass() const {
    const Vector3<F> both = inverse_mass();
    return min(min(both.x, both.y), both.z);
  }

  /// (v, w)
  [[nodiscard]] Twist<F> speeds(const Twists& change) const {
    const Vector3<F> spin_a = a_.spin + a_.root * change.a.angular;
    const Vector3<F> spin_b = b_.spin + b_.root * change.b.angular;
    return {velocity_ + (change.b.linear - change.a.linear) +
                (cross(spin_b, b_.arm) - cross(spin_a, a_.arm)),
            spin_b - spin_a};
  }

  [[nodiscard]] Wrench<F> wrench(const Vector3<F>& linear) const {
    return {linear, cross(a_.arm, linear), cross(b_.arm, linear)};
  }
  [[nodiscard]] Wrench<F> wrench(const Twist<F>& impulse) const {
    const Wrench<F> lever = wrench(impulse.linear);
    return {impulse.linear, lever.about_a + impulse.angular, lever.about_b + impulse.angular};
  }

  Twists gather(float* array) const {
    return {gather_twist<F>(a_.twists(array)), gather_twist<F>(b_.twists(array))};
  }

  /// Stores `twists` as they are after the wrench.
  void apply(const Wrench<F>& wrench, const Twists& twists, float* array) const {
    scatter_twist<F>({twists.a.linear - scale(wrench.linear, a_.inverse_mass),
                      twists.a.angular - transposed_times(a_.root, wrench.about_a)},
                     a_.twists(array));
    scatter_twist<F>({twists.b.linear + scale(wrench.linear, b_.inverse_mass),
                      twists.b.angular + transposed_times(b_.root, wrench.about_b)},
                     b_.twists(array));
  }

  RETICK_PASS void apply(const Wrench<F>& wrench, float* array) const {
    apply(wrench, gather(array), array);
  }

 private:
  using T = Transpose<F>;

  struct End {
    Matrix3<F> root;
    Symmetric<F> inverse_inertia;
    Vector3<F> inverse_mass, spin;
    Vector3<F> anchor;  ///< In the body's axes,
    Vector3<F> arm;     ///< and in the world's.
    std::array<std::uint32_t, F::kWidth> index;

    /// Returns the body's velocity.
    Vector3<F> prepare(const JointTask* tasks, std::uint32_t JointTask::* body,
                       Vec3 JointTask::* local, const BodyArrays& arrays) {
      for (std::size_t i = 0; i < F::kWidth; ++i) {
        index[i] = tasks[i].*body;
      }
      const BodyFrame<F> frame = BodyFrame<F>::gather(
          [&](std::size_t i) { return arrays.frames + index[i] * BodyFrame<F>::kFloats; });
      root = frame.root;
      inverse_inertia = Symmetric<F>::of(root * transposed(root));
      inverse_mass = frame.inverse_mass;
      spin = frame.velocity.angular;
      anchor = T::gather4([&](std::size_t i) { return &(tasks[i].*local); }).xyz;
      return frame.velocity.linear;
    }

    /// Returns the anchor, from where the centre was as the step began.
    Vector3<F> locate(const float* poses, Quaternion<F>& rotation) {
      rotation = gather_rotation<F>([&](std::size_t i) { return poses + index[i] * kPoseFloats; });
      arm = rotate(rotation, anchor);
      return arm +
             T::gather4([&](std::size_t i) { return poses + index[i] * kPoseFloats + 4; }).xyz;
    }

    [[nodiscard]] Matrix3<F> spin_response() const {
      const Matrix3<F> m = inverse_inertia.full();
      return {m.y * arm.z - m.z * arm.y, m.z * arm.x - m.x * arm.z, m.x * arm.y - m.y * arm.x};
    }

    [[nodiscard]] Symmetric<F> response(const Matrix3<F>& spins) const {
      return Symmetric<F>::of({cross(spins.x, arm), cross(spins.y, arm), cross(spins.z, arm)});
    }

    auto twists(float* array) const {
      return [array, this](std::size_t i) { return array + index[i] * kTwistFloats; };
    }
  };

  End a_, b_;
  Vector3<F> offset_, velocity_;
};

}  // namespace retick::detail
