// What every constraint between two bodies shares: fetching the bodies, and building and applying
// the rows of its Jacobian. A one-sided constraint leaves out all the work on body A.
#pragma once

#include <array>
#include <cstdint>

#include "sim/dynamics/kernel/bodies.hpp"

namespace retick::detail {

/// Calls `body(i)` for i from 0 to N - 1, with i known at compile time.
template <std::size_t N, class Body>
void unrolled(Body body) {
  [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    (body(std::integral_constant<std::size_t, kIndex>{}), ...);
  }(std::make_index_sequence<N>{});
}

/// In pairs, so that trailing zeros change no bit.
template <class V, std::size_t N>
V sum(const std::array<V, N>& values) {
  if constexpr (N == 4) {
    return (values[0] + values[1]) + (values[2] + values[3]);
  } else if constexpr (N == 2) {
    return values[0] + values[1];
  } else {
    return values[0];
  }
}

/// Takes the place of a member that this kind of constraint does not need.
struct Unused {};

template <class F, bool kOneSided>
class ConstraintEnds {
  template <class V>
  using IfDynamic = std::conditional_t<kOneSided, Unused, V>;

 public:
  /// The angular part of a row, in the units of sim/dynamics/kernel/bodies.hpp.
  struct Arms {
    Vector3<F> b;
    [[no_unique_address]] IfDynamic<Vector3<F>> a;

    friend F dot(const Arms& left, const Arms& right) {
      if constexpr (kOneSided) {
        return dot(left.b, right.b);
      } else {
        return dot(left.b, right.b) + dot(left.a, right.a);
      }
    }
  };

  /// Both bodies' changes of velocity, or their travel.
  struct Twists {
    Twist<F> b;
    [[no_unique_address]] IfDynamic<Twist<F>> a;

    [[nodiscard]] Vector3<F> relative() const {
      if constexpr (kOneSided) {
        return b.linear;
      } else {
        return b.linear - a.linear;
      }
    }

    [[nodiscard]] F speed(const Arms& arms) const {
      if constexpr (kOneSided) {
        return dot(arms.b, b.angular);
      } else {
        return dot(arms.b, b.angular) + dot(arms.a, a.angular);
      }
    }

    void spin(const Arms& arms, const F& impulse) {
      b.angular += arms.b * impulse;
      if constexpr (!kOneSided) {
        a.angular += arms.a * impulse;
      }
    }
  };

  /// Both bodies at the start of the step. Each row function returns the row's speed then.
  struct Frames {
    Quaternion<F> rotation_a, rotation_b;
    Vector3<F> offset;    ///< From A's centre to B's.
    Vector3<F> velocity;  ///< B's, less A's.
    Vector3<F> spin_a, spin_b;
    /// A row with less response than this is taken to lie along locked axes.
    F least_response;
    Matrix3<F> root_b;
    [[no_unique_address]] IfDynamic<Matrix3<F>> root_a;

    /// The row along `direction` at `anchor` from B's centre.
    F linear_row(const Vector3<F>& anchor, const Vector3<F>& direction, Arms& arms) const {
      return dot(direction, velocity) +
             row(cross(direction, anchor + offset), cross(anchor, direction), arms);
    }

    F angular_row(const Vector3<F>& axis, Arms& arms) const { return row(-axis, axis, arms); }

    F row(const Vector3<F>& about_a, const Vector3<F>& about_b, Arms& arms) const {
      arms.b = transposed_times(root_b, about_b);
      if constexpr (!kOneSided) {
        arms.a = transposed_times(root_a, about_a);
      }
      return dot(about_b, spin_b) + dot(about_a, spin_a);
    }
  };

  template <class Task>
  Frames prepare(const Task* tasks, const BodyArrays& arrays) {
    using T = Transpose<F>;
    std::array<std::array<float, 4>, F::kWidth> offsets;
    for (std::size_t i = 0; i < F::kWidth; ++i) {
      const Vec3 offset = to_vec3(tasks[i].motion_b->position - tasks[i].motion_a->position);
      offsets[i] = {offset.x, offset.y, offset.z, 0};
      b_[i] = tasks[i].b * kTwistBytes;
      if constexpr (!kOneSided) {
        a_[i] = tasks[i].a * kTwistBytes;
      }
    }
    const auto frame_of = [&](auto end) {
      return BodyFrame<F>::gather(
          [&](std::size_t i) { return arrays.frames + tasks[i].*end * BodyFrame<F>::kFloats; });
    };
    Frames frames;
    frames.rotation_a = gather_rotation<F>([&](auto i) { return &tasks[i].motion_a->rotation; });
    frames.rotation_b = gather_rotation<F>([&](auto i) { return &tasks[i].motion_b->rotation; });
    const BodyFrame<F> b = frame_of(&Task::b);
    inverse_mass_b_ = b.inverse_mass;
    frames.least_response = b.free_inverse_mass;
    frames.root_b = b.root;
    frames.spin_b = b.velocity.angular;
    if constexpr (kOneSided) {
      frames.velocity =
          b.velocity.linear - T::gather4([&](auto i) { return &tasks[i].motion_a->velocity; }).xyz;
      frames.spin_a = T::gather4([&](auto i) { return &tasks[i].motion_a->angular_velocity; }).xyz;
    } else {
      const BodyFrame<F> a = frame_of(&Task::a);
      inverse_mass_a_ = a.inverse_mass;
      frames.least_response = min(a.free_inverse_mass, b.free_inverse_mass);
      frames.root_a = a.root;
      frames.velocity = b.velocity.linear - a.velocity.linear;
      frames.spin_a = a.velocity.angular;
    }
    frames.offset = T::gather4([&](auto i) { return offsets[i].data(); }).xyz;
    frames.least_response = frames.least_response * 1e-4F;
    return frames;
  }

  /// Of both bodies together, along each world axis.
  [[nodiscard]] Vector3<F> inverse_mass() const {
    if constexpr (kOneSided) {
      return inverse_mass_b_;
    } else {
      return inverse_mass_b_ + inverse_mass_a_;
    }
  }

  /// Applies a linear impulse to B, and its opposite to A.
  void shove(Twists& twists, const Vector3<F>& impulse) const {
    twists.b.linear += scale(impulse, inverse_mass_b_);
    if constexpr (!kOneSided) {
      twists.a.linear -= scale(impulse, inverse_mass_a_);
    }
  }

  Twists gather(float* array) const {
    if constexpr (kOneSided) {
      return {gather_twist<F>(places(array, b_))};
    } else {
      return {gather_twist<F>(places(array, b_)), gather_twist<F>(places(array, a_))};
    }
  }

  void scatter(const Twists& twists, float* array) const {
    scatter_twist(twists.b, places(array, b_));
    if constexpr (!kOneSided) {
      scatter_twist(twists.a, places(array, a_));
    }
  }

 private:
  static constexpr std::uint32_t kTwistBytes = kTwistFloats * sizeof(float);
  using Offsets = std::array<std::uint32_t, F::kWidth>;

  static auto places(float* array, const Offsets& offsets) {
    return [array, &offsets](std::size_t lane) {
      return reinterpret_cast<float*>(reinterpret_cast<std::byte*>(array) + offsets[lane]);
    };
  }

  Vector3<F> inverse_mass_b_;
  Offsets b_;
  [[no_unique_address]] IfDynamic<Vector3<F>> inverse_mass_a_;
  [[no_unique_address]] IfDynamic<Offsets> a_;
};

}  // namespace retick::detail
