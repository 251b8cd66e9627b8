// The joints' share of a step, which SoftStep calls between its own passes.
#pragma once

#include <cstddef>

#include "sim/dynamics/kernel/joints/axes_joint.hpp"
#include "sim/dynamics/kernel/joints/point_joint.hpp"

namespace retick::detail {

template <class F>
class JointStep {
 public:
  static std::size_t scratch_bytes(const Batch& batch) {
    std::size_t bytes = pose_vectors(batch) * kPoseVectorBytes;
    for (std::uint32_t i = 0; i < batch.joints.run_count; ++i) {
      bytes += batch.joints.runs[i].vectors * vector_bytes(batch.joints.runs[i]);
    }
    return bytes;
  }

  JointStep(const Batch& batch, const BodyArrays& arrays, std::byte* scratch)
      : batch_(batch), bodies_(reinterpret_cast<PoseLanes<F>*>(scratch)) {
    const StepConstants& step = *batch.constants;
    const float h = step.time_step / static_cast<float>(step.substeps);
    context_ = {arrays, reinterpret_cast<float*>(bodies_ + pose_vectors(batch)), h, 1 / h,
                step.joint};
    joints_ = scratch + pose_vectors(batch) * kPoseVectorBytes;
  }

  /// Also applies the impulses that the last step ended with.
  void prepare(const BodyLanes<F>* bodies) const {
    each_pose([&](std::size_t i) {
      if (i < batch_.body_vectors) {
        bodies_[i].prepare(bodies[i], i * kWidth, context_.poses);
      } else {
        bodies_[i].prepare(batch_.joints.supports + (i - batch_.body_vectors) * kWidth, i * kWidth,
                           context_.arrays, context_.poses);
      }
    });
    each_vector([&](auto& joints, const JointTask* tasks) {
      joints.prepare(tasks, context_);
      joints.locate(context_);
      joints.linkage().apply(joints.wrench(), context_.arrays.change);
    });
  }

  void solve() const {
    each_vector([&](auto& joints, const JointTask* /*tasks*/) { joints.solve(context_, true); });
  }

  /// Moves the bodies, and runs the rigid pass where they are then.
  void relax(bool last) const {
    const float max_turn = context_.h * batch_.constants->max_angular_speed;
    each_pose([&](std::size_t i) {
      bodies_[i].move(i * kWidth, context_.arrays, context_.poses, context_.h, max_turn);
    });
    each_vector([&](auto& joints, const JointTask* /*tasks*/) {
      // The next substep starts by repeating this one's change, `change` less `previous`, in which
      // the joint's impulse acted where the bodies were. This makes it act where they are.
      const Wrench<F> before = joints.wrench();
      joints.locate(context_);
      if (!last) {
        joints.linkage().apply(before - joints.wrench(), context_.arrays.previous);
      }
      joints.solve(context_, false);
    });
  }

  void finish() const {
    each_vector([&](auto& joints, const JointTask* tasks) {
      joints.finish(tasks, context_, batch_.constants->time_step);
    });
  }

  /// How far a vector of bodies has turned in this step, or null in a batch with no joints.
  [[nodiscard]] const Quaternion<F>* turn(std::size_t vector) const {
    return batch_.joints.run_count == 0 ? nullptr : &bodies_[vector].turn();
  }

 private:
  static constexpr std::size_t kWidth = F::kWidth;
  static constexpr std::size_t kPoseVectorBytes = sizeof(PoseLanes<F>) + kPoseFloats * sizeof(F);

  static std::size_t pose_vectors(const Batch& batch) {
    return batch.joints.run_count == 0
               ? 0
               : std::size_t{batch.body_vectors} + batch.joints.support_vectors;
  }

  static std::size_t vector_bytes(const JointRun& run) {
    return run.has_axes ? sizeof(AxesJoint<F>) : sizeof(PointJoint<F>);
  }

  template <class Visit>
  void each_pose(Visit visit) const {
    if (const std::size_t count = pose_vectors(batch_); count != 0) {
      batch_.team->run(batch_.body_parts,
                       [&](Share part) { pose_pass(part.first(count), part.last(count), visit); });
    }
  }

  template <class Visit>
  RETICK_PASS static void pose_pass(std::size_t first, std::size_t last, Visit visit) {
    for (std::size_t i = first; i < last; ++i) {
      visit(i);
    }
  }

  template <class Visit>
  void each_vector(Visit visit) const {
    each_share(*batch_.team, batch_.joints, joints_, batch_.joints.tasks, kWidth, vector_bytes,
               [visit](const JointRun& run, std::byte* at, std::uint32_t count,
                       const JointTask* tasks) { pass(run.has_axes, at, count, tasks, visit); });
  }

  template <class Visit>
  RETICK_PASS static void pass(bool has_axes, std::byte* at, std::uint32_t count,
                               const JointTask* tasks, Visit visit) {
    const auto run_of = [&]<class Joints>(Joints* joints) {
      for (Joints* end = joints + count; joints != end; ++joints, tasks += kWidth) {
        visit(*joints, tasks);
      }
    };
    if (has_axes) {
      run_of(reinterpret_cast<AxesJoint<F>*>(at));
    } else {
      run_of(reinterpret_cast<PointJoint<F>*>(at));
    }
  }

  const Batch& batch_;
  PoseLanes<F>* bodies_;
  JointContext context_{};
  std::byte* joints_;
};

}  // namespace retick::detail
