// Solver: colours a batch's contacts, packs them into lanes and hands them to a kernel.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/dynamics/islands.hpp"
#include "sim/dynamics/joint_packer.hpp"
#include "sim/dynamics/kernel/batch.hpp"

namespace retick::detail {

/// Holds only scratch memory, so each thread has its own.
class alignas(kCacheLine) Solver {
 public:
  struct Job {
    std::span<const Islands::Member> members;
    bool jointed;
    StepConstants constants;
    std::uint32_t usual_substeps;  ///< The world's number.
    const Kernel* kernel;
    const Team* team;  ///< Only thread 0 may be given more than itself.
  };

  Solver(Tables& tables, const Flood& flood, std::uint32_t thread)
      : tables_(tables), flood_(flood), thread_(thread), joints_(thread) {}

  void solve(const Job& job);
  /// Writes the records that solving added, and returns the number of contacts solved since the
  /// last call. Only while no thread is solving.
  std::uint32_t commit();

 private:
  // Contacts are solved one colour after another: those between dynamic bodies, their overflow,
  // then the one-sided ones, so that the ground has the last word, and their overflow.
  static constexpr std::uint32_t kTwoSidedColours = 20;
  static constexpr std::uint32_t kOneSidedColours = 8;
  static constexpr std::uint32_t kFirstOneSided = kTwoSidedColours + 1;
  static constexpr std::uint32_t kGroups = kFirstOneSided + kOneSidedColours + 1;
  /// Within a colour, manifolds with extras, then those with room for 4, 2 and 1 points.
  static constexpr std::uint32_t kSizes = 4;

  struct NodeState {
    std::uint32_t body;     ///< Its place in the batch.
    std::uint32_t colours;  ///< A bit for each two-sided colour that it has.
  };
  struct Coloured {
    std::uint32_t edge;
    std::uint32_t bucket;
    std::uint32_t rank;  ///< In the bucket.
  };
  struct alignas(kScratchAlignment) Line {
    std::array<std::byte, kScratchAlignment> bytes;
  };

  static constexpr bool overflows(std::uint32_t group) {
    return group == kTwoSidedColours || group == kGroups - 1;
  }

  void list_bodies(const Job& job);
  void colour(std::span<const Islands::Member> members);
  std::uint32_t plan_runs(std::uint32_t lanes, const Team& team);
  void add_vectors(std::uint32_t vectors, std::uint32_t size, std::uint32_t group);
  void list_contacts(const Job& job);
  void scale_impulses(float factor) const;

  Tables& tables_;
  const Flood& flood_;
  std::uint32_t thread_;
  std::uint32_t solved_ = 0;
  JointPacker joints_;
  std::vector<NodeState> nodes_;
  std::vector<Coloured> coloured_;
  /// Each bucket's size, and then its first place in contacts_.
  std::array<std::uint32_t, std::size_t{kGroups} * kSizes> buckets_{};
  /// Where each colour's padding begins and ends.
  std::array<std::array<std::uint32_t, 2>, kGroups> padding_{};
  std::vector<BodyTask> bodies_;
  std::vector<ContactTask> contacts_;
  std::vector<Run> runs_;
  WavePlan waves_;
  std::vector<FastBody> fast_;
  std::vector<FastBody> all_fast_;
  std::vector<Line> scratch_;
  // What lanes with nothing to do work on.
  Motion spare_motion_;
  ContactImpulses spare_impulses_;
  ContactExtras spare_extras_;
};

}  // namespace retick::detail
