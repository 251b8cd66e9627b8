// Friction for one vector of manifolds. It acts at each manifold's centre, as two tangent rows
// within a circle and a twist about the normal:
//   |tangent impulse| <= mu sum(N)        |twist impulse| <= mu sum(N lever)
// With extras, the tangent rows aim for a conveyor's speed, and two more rows resist rolling.
#pragma once

#include <array>
#include <cstdint>

#include "sim/dynamics/kernel/rows.hpp"

namespace retick::detail {

template <class F, std::size_t kPoints, bool kOneSided, bool kExtras>
class Friction {
  using Ends = ConstraintEnds<F, kOneSided>;
  using Twists = typename Ends::Twists;
  using Arms = typename Ends::Arms;
  using Values = std::array<F, kPoints>;
  using T = Transpose<F>;

 public:
  struct Plane {
    Vector3<F> normal, tangent;
    F friction;
  };

  /// `shares` add up to 1, and place the centre among the anchors.
  void prepare(const ContactTask* tasks, const Ends& ends, const typename Ends::Frames& frames,
               const Plane& plane, const std::array<Vector3<F>, kPoints>& anchors,
               const Values& shares) {
    const Vector3<F> stored =
        T::gather4([&](std::size_t i) { return &tasks[i].impulses->tangent; }).xyz;
    friction_ = plane.friction;
    std::array<Vector3<F>, kPoints> parts;
    unrolled<kPoints>([&](auto i) { parts[i] = anchors[i] * shares[i]; });
    const Vector3<F> centre = sum(parts);
    if constexpr (kTwists) {
      unrolled<kPoints>([&](auto i) { twist_.levers[i] = length(anchors[i] - centre); });
      twist_.start_speed = frames.angular_row(plane.normal, twist_.arms);
      twist_.mass = F(1.0F) / max(dot(twist_.arms, twist_.arms), kNoResponse);
      twist_.impulse = stored.z;
    }
    directions_ = {plane.tangent, cross(plane.normal, plane.tangent)};
    slide_[0].impulse = stored.x;
    slide_[1].impulse = stored.y;
    unrolled<2>([&](auto i) {
      slide_[i].start_speed = frames.linear_row(centre, directions_[i], slide_[i].arms);
    });
    const auto response = [&](std::size_t i, std::size_t j) {
      return dot(directions_[i], scale(directions_[j], ends.inverse_mass())) +
             dot(slide_[i].arms, slide_[j].arms);
    };
    // A little on the diagonal keeps the matrix regular where a tangent lies along a locked axis.
    const F xx = response(0, 0) + frames.least_response;
    const F yy = response(1, 1) + frames.least_response;
    const F xy = response(0, 1);
    const F inverse = F(1.0F) / max(xx * yy - xy * xy, xx * yy * 1e-5F);
    slide_mass_ = {yy * inverse, xx * inverse, -xy * inverse};
    if constexpr (kExtras) {
      prepare_extras(tasks, frames);
    }
  }

  void warm_start(const Ends& ends, Twists& change) const {
    rub(ends, change, slide_[0].impulse, slide_[1].impulse);
    if constexpr (kTwists) {
      change.spin(twist_.arms, twist_.impulse);
    }
    if constexpr (kExtras) {
      unrolled<2>([&](auto i) { change.spin(rolling_.rows[i].arms, rolling_.rows[i].impulse); });
    }
  }

  /// `loads` are the points' normal impulses.
  void solve(const Ends& ends, Twists& change, const Values& loads) {
    if constexpr (kTwists) {
      Values moments;
      unrolled<kPoints>([&](auto i) { moments[i] = loads[i] * twist_.levers[i]; });
      F limit = friction_ * sum(moments);
      if constexpr (kExtras) {
        // Or a ball that has stopped rolling would spin on the spot, and keep its island awake.
        limit = limit + rolling_.lever * sum(loads);
      }
      const F impulse = clamp(twist_.impulse - twist_.mass * twist_.speed(change), -limit, limit);
      change.spin(twist_.arms, impulse - twist_.impulse);
      twist_.impulse = impulse;
    }
    if constexpr (kExtras) {
      std::array<Row, 2>& rows = rolling_.rows;
      const auto applied =
          settle(rows, -rolling_.mass * rows[0].speed(change),
                 -rolling_.mass * rows[1].speed(change), rolling_.lever * sum(loads));
      unrolled<2>([&](auto i) { change.spin(rows[i].arms, applied[i]); });
    }
    const Vector3<F> relative = change.relative();
    const F slip_x = dot(directions_[0], relative) + slide_[0].speed(change);
    const F slip_y = dot(directions_[1], relative) + slide_[1].speed(change);
    const auto applied =
        settle(slide_, -(slide_mass_.x * slip_x + slide_mass_.z * slip_y),
               -(slide_mass_.z * slip_x + slide_mass_.y * slip_y), friction_ * sum(loads));
    rub(ends, change, applied[0], applied[1]);
  }

  /// Also stores the two values that share a group of four with friction's own.
  void store(const ContactTask* tasks, const F& total, const F& yielded) const {
    F twist = 0.0F;
    if constexpr (kTwists) {
      twist = twist_.impulse;
    }
    T::scatter4({canonical(Vector3<F>{slide_[0].impulse, slide_[1].impulse, twist}), total},
                [&](std::size_t i) { return &tasks[i].impulses->tangent; });
    if constexpr (kExtras) {
      const auto at = [&](std::size_t i) { return &tasks[i].extras->rolling; };
      T::scatter4(
          {canonical(Vector3<F>{rolling_.rows[0].impulse, rolling_.rows[1].impulse, yielded}),
           T::gather4(at).w},
          at);
    }
  }

 private:
  static constexpr bool kTwists = kPoints > 1 || kExtras;
  /// Stands in for the response of bodies that cannot turn.
  static constexpr float kNoResponse = 1e-30F;

  struct Row {
    Arms arms;
    F start_speed, impulse;

    [[nodiscard]] F speed(const Twists& change) const { return start_speed + change.speed(arms); }
  };

  struct TwistRow : Row {
    F mass;
    Values levers;  ///< From the centre to each point.
  };

  struct Rolling {
    std::array<Row, 2> rows;
    F mass, lever;
  };
  struct NoRolling {};

  void prepare_extras(const ContactTask* tasks, const typename Ends::Frames& frames) {
    const Vector3<F> given = T::gather4([&](std::size_t i) { return tasks[i].extras; }).xyz;
    const auto stored = T::gather2([&](std::size_t i) { return &tasks[i].extras->rolling; });
    slide_[0].start_speed += given.x;
    slide_[1].start_speed += given.y;
    rolling_.lever = given.z;
    F response = kNoResponse;
    unrolled<2>([&](auto i) {
      Row& row = rolling_.rows[i];
      row.start_speed = frames.angular_row(directions_[i], row.arms);
      row.impulse = stored[i];
      response += dot(row.arms, row.arms);
    });
    // One mass for both rows, so that the torque opposes the roll whatever the body's shape.
    rolling_.mass = F(1.0F) / response;
  }

  /// Adds to two rows' impulses, keeps them within a circle, and returns what was really added.
  static std::array<F, 2> settle(std::array<Row, 2>& rows, const F& more_x, const F& more_y,
                                 const F& limit) {
    const F x = rows[0].impulse + more_x;
    const F y = rows[1].impulse + more_y;
    const F size = sqrt(x * x + y * y);
    const F share = select(limit < size, limit / size, 1.0F);
    const std::array<F, 2> applied{x * share - rows[0].impulse, y * share - rows[1].impulse};
    rows[0].impulse = x * share;
    rows[1].impulse = y * share;
    return applied;
  }

  void rub(const Ends& ends, Twists& change, const F& x, const F& y) const {
    change.spin(slide_[0].arms, x);
    change.spin(slide_[1].arms, y);
    ends.shove(change, directions_[0] * x + directions_[1] * y);
  }

  std::array<Vector3<F>, 2> directions_;
  std::array<Row, 2> slide_;
  Vector3<F> slide_mass_;  ///< xx, yy, xy
  F friction_;
  [[no_unique_address]] std::conditional_t<kTwists, TwistRow, Unused> twist_;
  [[no_unique_address]] std::conditional_t<kExtras, Rolling, NoRolling> rolling_;
};

}  // namespace retick::detail
