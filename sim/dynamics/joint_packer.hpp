// JointPacker: colours a batch's joints and packs them into lanes, and afterwards finds those that
// bent or broke.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/dynamics/islands.hpp"
#include "sim/dynamics/kernel/joints/tasks.hpp"

namespace retick::detail {

class JointPacker {
 public:
  explicit JointPacker(std::uint32_t thread) : thread_(thread) {}

  /// The kernel's bodies are `members` in order, then the spare one. Supports start at
  /// `first_support`. The result lasts until the next call.
  JointBatch pack(Tables& tables, const Flood& flood, std::span<const Islands::Member> members,
                  std::uint32_t first_support, std::uint32_t lanes, const Team& team);
  /// Call it after solving.
  void check_loads(Tables& tables, const JointGraph& graph, float time_step);
  /// Notes the joints that broke since the last call. Only while no thread is solving.
  void commit(Tables& tables);

 private:
  /// One more takes the overflow, which is solved a joint at a time.
  static constexpr std::uint32_t kColours = 24;
  /// Within a colour, joints are sorted by type, so that a vector can skip the parts that it does
  /// not use. Plain balls and sockets have a kernel of their own, and come first.
  static constexpr std::uint32_t kSorts = 1 + static_cast<std::uint32_t>(JointKind::Filter);

  struct NodeState {
    std::uint32_t body;     ///< Its place in the batch.
    std::uint32_t colours;  ///< A bit for each that it has.
  };
  struct Coloured {
    Slot joint;
    std::uint32_t bucket;
    std::array<std::uint32_t, 2> bodies;
  };

  void colour(const Tables& tables, const Flood& flood, Slot joint, std::uint32_t first_support);
  void plan_runs(std::uint32_t spare_body, std::uint32_t lanes, const Team& team);
  void add_run(std::uint32_t count, bool has_axes, std::uint32_t spare_body, std::uint32_t lanes);
  void list_tasks(Tables& tables, const JointGraph& graph, std::uint32_t lanes);

  std::uint32_t thread_;
  std::vector<NodeState> nodes_;
  std::vector<Coloured> coloured_;
  /// Each bucket's size, and then its next place in tasks_.
  std::array<std::uint32_t, std::size_t{kColours + 1} * kSorts> buckets_{};
  std::uint32_t colour_count_ = 0;
  std::vector<JointTask> tasks_;
  std::vector<JointRun> runs_;
  WavePlan waves_;
  std::vector<const Motion*> supports_;
  std::vector<Slot> fragile_;
  std::vector<Slot> broken_;
  // What lanes with nothing to do work on.
  JointForces spare_forces_;
  AxisForces spare_axis_forces_;
};

}  // namespace retick::detail
