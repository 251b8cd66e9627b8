// Islands: picks out the flood's islands that must be solved, and groups them into batches.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/dynamics/flood.hpp"

namespace retick::detail {

class Islands {
 public:
  struct Member {
    std::uint32_t node;
    std::uint32_t island;
  };

  /// What the islands of one batch have in common.
  struct Kind {
    std::uint8_t substeps = 0;  ///< The most that any of an island's bodies asks for.
    bool jointed = false;

    bool operator==(const Kind&) const = default;
  };

  void build(const Tables& tables, Flood& flood);

  /// A batch is whole islands, with each one's bodies in id order. How islands share batches
  /// changes no result.
  [[nodiscard]] std::size_t batch_count() const { return batch_ends_.size(); }
  [[nodiscard]] std::span<const Member> batch(std::size_t index) const {
    const std::uint32_t first = index == 0 ? 0 : batch_ends_[index - 1];
    return {members_.data() + first, batch_ends_[index] - first};
  }
  [[nodiscard]] Kind kind(std::size_t batch) const { return kinds_[batch]; }
  [[nodiscard]] std::span<const Member> members() const { return members_; }
  [[nodiscard]] std::uint32_t count() const { return count_; }

  /// Call it after solving.
  void put_resting_to_sleep(Tables& tables, const Flood& flood, float sleep_delay);

 private:
  /// Indexed by the island's root node.
  struct Island {
    std::uint32_t bodies = 0;
    std::uint32_t batch = kNoIndex;
    Kind kind;
    bool active = false;
    bool restless = false;
  };
  struct Ranked {
    std::uint64_t id;
    Member member;
  };

  std::uint32_t batch_for(const Kind& kind);

  std::vector<Island> islands_;
  std::vector<Ranked> ranked_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> batch_ends_;
  std::vector<Kind> kinds_;
  std::vector<std::uint32_t> open_;  ///< The last batch of each kind.
  std::uint32_t count_ = 0;
};

}  // namespace retick::detail
