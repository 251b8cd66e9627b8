#include "sim/dynamics/islands.hpp"

#include <algorithm>

#include "sim/base/sort.hpp"

namespace retick::detail {
namespace {

/// Enough bodies to fill the lanes of each colour, and few enough that their contacts stay in the
/// second-level cache through all the substeps.
constexpr std::uint32_t kBatchBodies = 256;

}  // namespace

void Islands::build(const Tables& tables, Flood& flood) {
  const std::span<const Flood::Node> nodes = flood.nodes();
  islands_.clear();
  islands_.resize(nodes.size());
  ranked_.clear();
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    const Flood::Node& node = nodes[i];
    if (node.dynamic) {
      const std::uint32_t root = flood.root_of(i);
      Island& island = islands_[root];
      ++island.bodies;
      island.kind = {std::max(island.kind.substeps, node.substeps),
                     island.kind.jointed || node.jointed};
      // Rule 3: an island that the flood reached but that is asleep is not solved.
      island.active = island.active || node.awake || node.carried;
      island.restless = island.restless || node.carried;
      ranked_.push_back({tables.body_id(node.body).value, {i, root}});
    }
  }
  std::erase_if(ranked_, [&](const Ranked& r) { return !islands_[r.member.island].active; });
  sort_nearly_sorted(ranked_, [](const Ranked& r) { return r.id; });

  // batch_ends_ holds each batch's size, then its next free place, and so at last its end.
  batch_ends_.clear();
  kinds_.clear();
  open_.clear();
  count_ = 0;
  for (Island& island : islands_) {
    if (island.active) {
      island.batch = batch_for(island.kind);
      batch_ends_[island.batch] += island.bodies;
      ++count_;
    }
  }
  std::uint32_t first = 0;
  for (std::uint32_t& end : batch_ends_) {
    first += std::exchange(end, first);
  }
  members_.resize(first);
  for (const Ranked& r : ranked_) {
    members_[batch_ends_[islands_[r.member.island].batch]++] = r.member;
  }
}

std::uint32_t Islands::batch_for(const Kind& kind) {
  const auto open =
      std::ranges::find(open_, kind, [&](std::uint32_t batch) { return kinds_[batch]; });
  if (open != open_.end() && batch_ends_[*open] < kBatchBodies) {
    return *open;
  }
  const auto batch = static_cast<std::uint32_t>(kinds_.size());
  (open == open_.end() ? open_.emplace_back() : *open) = batch;
  kinds_.push_back(kind);
  batch_ends_.push_back(0);
  return batch;
}

void Islands::put_resting_to_sleep(Tables& tables, const Flood& flood, float sleep_delay) {
  const std::span<const Flood::Node> nodes = flood.nodes();
  for (const Member& member : members_) {
    const Slot body = nodes[member.node].body;
    if (tables.motions[body].rest_time < sleep_delay ||
        tables.bodies[body].has(Body::kAlwaysAwake)) {
      islands_[member.island].restless = true;
    }
  }
  for (const Member& member : members_) {
    if (!islands_[member.island].restless) {
      Motion& motion = tables.motions.edit(nodes[member.node].body);
      motion = {.position = motion.position, .rotation = motion.rotation};
    }
  }
}

}  // namespace retick::detail
