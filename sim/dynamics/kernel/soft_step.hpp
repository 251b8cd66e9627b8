// One step of a batch, written once for any number of lanes: substeps of a soft solve, a move and a
// rigid solve. Catto, "Solver2D" (2024), after Macklin et al., "Small Steps in Physics Simulation"
// (2019).
#pragma once

#include <array>
#include <cstddef>
#include <cstring>

#include "sim/base/prefetch.hpp"
#include "sim/dynamics/kernel/contact.hpp"
#include "sim/dynamics/kernel/joints/joint_step.hpp"
#include "sim/dynamics/kernel/pass.hpp"

namespace retick::detail {

template <class F>
class SoftStep {
 public:
  static constexpr Kernel kernel() { return {kWidth, scratch_bytes, solve}; }

 private:
  static constexpr std::uint32_t kWidth = F::kWidth;
  static constexpr std::size_t kArrayFloats = BodyFrame<F>::kFloats + 3 * kTwistFloats;

  enum class Pass : std::uint8_t { Prepare, Solve, Relax, Finish };

  SoftStep(const Batch& batch, std::byte* scratch)
      : batch_(batch),
        step_(*batch.constants),
        twist_floats_(array_vectors(batch) * kWidth * kTwistFloats),
        bodies_(reinterpret_cast<BodyLanes<F>*>(scratch)) {
    auto* floats = reinterpret_cast<float*>(bodies_ + batch.body_vectors);
    arrays_ = {.frames = floats + 3 * twist_floats_,
               .change = floats,
               .travel = floats + twist_floats_,
               .previous = floats + 2 * twist_floats_};
    joints_ = scratch + array_vectors(batch) * kBodyVectorBytes;
    contacts_ = joints_ + JointStep<F>::scratch_bytes(batch);
  }

  static std::size_t array_vectors(const Batch& batch) {
    return std::size_t{batch.body_vectors} + batch.joints.support_vectors;
  }

  static constexpr std::size_t kBodyVectorBytes = sizeof(BodyLanes<F>) + kArrayFloats * sizeof(F);

  /// Calls `visit` with a null pointer to the run's type of contact.
  template <class Visit>
  static auto with_type(const Run& run, Visit visit) {
    const auto sided = [&](auto points, auto extras) {
      return run.one_sided ? visit(static_cast<ContactLanes<F, points, true, extras>*>(nullptr))
                           : visit(static_cast<ContactLanes<F, points, false, extras>*>(nullptr));
    };
    constexpr std::integral_constant<std::size_t, 4> kFour;
    if (run.points == 4) {
      return run.extras ? sided(kFour, std::true_type{}) : sided(kFour, std::false_type{});
    }
    return run.points == 2 ? sided(std::integral_constant<std::size_t, 2>{}, std::false_type{})
                           : sided(std::integral_constant<std::size_t, 1>{}, std::false_type{});
  }

  static std::size_t vector_bytes(const Run& run) {
    return with_type(run, [](auto* type) { return sizeof(*type); });
  }

  static std::size_t scratch_bytes(const Batch& batch) {
    std::size_t bytes =
        array_vectors(batch) * kBodyVectorBytes + JointStep<F>::scratch_bytes(batch);
    for (std::uint32_t i = 0; i < batch.run_count; ++i) {
      bytes += batch.runs[i].vectors * vector_bytes(batch.runs[i]);
    }
    return bytes;
  }

  static std::size_t solve(const Batch& batch, std::byte* scratch) {
    return SoftStep(batch, scratch).run();
  }

  [[nodiscard]] std::size_t run() const {
    const float h = step_.time_step / static_cast<float>(step_.substeps);
    // Joints go first in each pass, so that contacts have the last word.
    const JointStep<F> joints(batch_, arrays_, joints_);
    on_bodies([&](Share part) { prepare_bodies(part); });
    joints.prepare(bodies_);
    all_contacts<Pass::Prepare>(0);
    for (std::uint32_t substep = 1; substep <= step_.substeps; ++substep) {
      if (substep > 1) {
        on_bodies([&](Share part) { warm_start(part); });
      }
      joints.solve();
      all_contacts<Pass::Solve>(0);
      on_bodies([&](Share part) { move(part, h); });
      joints.relax(substep == step_.substeps);
      all_contacts<Pass::Relax>(h * static_cast<float>(substep));
    }
    joints.finish();
    all_contacts<Pass::Finish>(0);

    std::array<std::size_t, Executor::kMaxThreads> counts;
    on_bodies([&](Share part) { counts[part.index] = finish_bodies(part, joints); });
    std::size_t fast = counts[0];
    for (Share part{1, batch_.body_parts, 0}; part.index < part.parts; ++part.index) {
      std::memmove(batch_.fast + fast, fast_of(part), counts[part.index] * sizeof(FastBody));
      fast += counts[part.index];
    }
    return fast;
  }

  template <class Work>
  void on_bodies(const Work& work) const {
    batch_.team->run(batch_.body_parts, work);
  }

  [[nodiscard]] FastBody* fast_of(Share part) const {
    return batch_.fast + std::size_t{part.first(batch_.body_vectors)} * kWidth;
  }

  /// Where the part's floats begin and end in an array of twists.
  [[nodiscard]] std::array<std::size_t, 2> twists_of(Share part) const {
    const std::size_t vectors = array_vectors(batch_);
    return {part.first(vectors) * kWidth * kTwistFloats,
            part.last(vectors) * kWidth * kTwistFloats};
  }

  RETICK_PASS void prepare_bodies(Share part) const {
    const std::size_t count = batch_.body_vectors;
    for (std::size_t i = part.first(count), last = part.last(count); i < last; ++i) {
      bodies_[i].prepare(batch_.bodies + i * kWidth, i * kWidth, arrays_, step_);
    }
    const auto [first, end] = twists_of(part);
    std::memset(arrays_.travel + first, 0, (end - first) * sizeof(float));
    std::memset(arrays_.previous + first, 0, (end - first) * sizeof(float));
  }

  /// Returns the number of fast bodies.
  RETICK_PASS std::size_t finish_bodies(Share part, const JointStep<F>& joints) const {
    FastBody* fast = fast_of(part);
    const std::size_t count = batch_.body_vectors;
    for (std::size_t i = part.first(count), last = part.last(count); i < last; ++i) {
      bodies_[i].finish(batch_.bodies + i * kWidth, i * kWidth, arrays_, step_, joints.turn(i),
                        fast);
    }
    return static_cast<std::size_t>(fast - fast_of(part));
  }

  /// Gravity and every contact's accumulated impulse are, together, exactly what the last substep
  /// did to a body. Doing that again warm-starts the next substep without visiting a contact.
  RETICK_PASS void warm_start(Share part) const {
    const BodyArrays arrays = arrays_;
    for (auto [i, end] = twists_of(part); i < end; i += kWidth) {
      const F change = F::load(arrays.change + i);
      (change + (change - F::load(arrays.previous + i))).store(arrays.change + i);
      change.store(arrays.previous + i);
    }
  }

  RETICK_PASS void move(Share part, float h) const {
    const BodyArrays arrays = arrays_;
    for (auto [i, end] = twists_of(part); i < end; i += kWidth) {
      (F::load(arrays.travel + i) + F::load(arrays.change + i) * h).store(arrays.travel + i);
    }
  }

  template <Pass kPass>
  void all_contacts(float elapsed) const {
    each_share(
        *batch_.team, batch_, contacts_, batch_.contacts, kWidth, vector_bytes,
        [=, this](const Run& run, std::byte* at, std::uint32_t count, const ContactTask* tasks) {
          with_type(run, [&](auto* type) {
            pass<kPass>(reinterpret_cast<decltype(type)>(at), count, tasks, elapsed);
          });
        });
  }

  template <Pass kPass, class Contacts>
  RETICK_PASS void pass(Contacts* contacts, std::uint32_t count, const ContactTask* tasks,
                        float elapsed) const {
    // Copies, which the compiler can see that no store changes.
    const BodyArrays arrays = arrays_;
    const StepConstants step = step_;
    for (Contacts* end = contacts + count; contacts != end; ++contacts, tasks += kWidth) {
      if constexpr (kPass == Pass::Prepare) {
        for (std::size_t lane = kWidth; contacts + 1 != end && lane < 2 * kWidth; ++lane) {
          prefetch(tasks[lane].geometry);
          prefetch(tasks[lane].impulses);
        }
        contacts->prepare(tasks, arrays, step);
      } else if constexpr (kPass == Pass::Solve) {
        contacts->solve(arrays);
      } else if constexpr (kPass == Pass::Relax) {
        contacts->relax(arrays, step, elapsed);
      } else {
        contacts->finish(tasks, arrays, step);
      }
    }
  }

  const Batch& batch_;
  const StepConstants& step_;
  std::size_t twist_floats_;
  BodyLanes<F>* bodies_;
  BodyArrays arrays_{};
  std::byte* joints_;
  std::byte* contacts_;
};

}  // namespace retick::detail
