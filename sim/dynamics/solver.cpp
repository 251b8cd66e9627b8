#include "sim/dynamics/solver.hpp"

#include <algorithm>
#include <bit>

#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

constexpr Body kSpareBody;
constexpr Load kNoLoad;
constexpr ContactGeometry kSpareContact{.normal = {0, 1, 0}};

constexpr std::uint32_t vectors_for(std::uint32_t count, std::uint32_t lanes) {
  return (count + lanes - 1) / lanes;
}

/// Makes room without clearing what an earlier batch left.
template <class T>
void make_room(std::vector<T>& items, std::size_t size) {
  if (items.size() < size) {
    items = std::vector<T>();
    items.resize(size + size / 2);
  }
}

}  // namespace

std::uint32_t Solver::solve(Tables& tables, const Flood& flood,
                            std::span<const Islands::Member> members, bool jointed,
                            const StepConstants& constants, std::uint32_t usual_substeps,
                            const Kernel& kernel) {
  const auto body_count = static_cast<std::uint32_t>(members.size());
  spare_motion_ = {};
  list_bodies(tables, flood, members, kernel.lanes);
  colour(flood, members);
  make_room(fast_, members.size());
  make_room(contacts_, plan_runs(kernel.lanes));
  list_contacts(tables, flood, body_count, kernel.lanes);

  Batch batch{.constants = &constants,
              .bodies = bodies_.data(),
              .body_vectors = vectors_for(body_count + 1, kernel.lanes),
              .contacts = contacts_.data(),
              .runs = runs_.data(),
              .run_count = static_cast<std::uint32_t>(runs_.size()),
              .fast = fast_.data()};
  if (jointed) {
    batch.joints =
        joints_.pack(tables, flood, members, batch.body_vectors * kernel.lanes, kernel.lanes);
  }
  const float share = static_cast<float>(usual_substeps) / static_cast<float>(constants.substeps);
  scale_impulses(tables, flood, share);
  make_room(scratch_, kernel.scratch_bytes(batch) / sizeof(Line) + 1);
  const std::size_t fast = kernel.solve(batch, reinterpret_cast<std::byte*>(scratch_.data()));
  scale_impulses(tables, flood, 1 / share);
  if (jointed) {
    joints_.check_loads(tables, flood.graph().joints(), constants.time_step);
  }

  for (const FastBody& body : std::span(fast_).first(fast)) {
    tables.sweeps.set(body.slot, body.start);
  }
  if (tables.loads.size() != 0) {
    for (const Islands::Member& member : members) {
      tables.loads.erase(flood.nodes()[member.node].body);
    }
  }
  return static_cast<std::uint32_t>(coloured_.size());
}

/// Stored impulses are those of one of the world's substeps, so that they still fit when an island
/// with shorter ones takes a contact in or lets it go.
void Solver::scale_impulses(Tables& tables, const Flood& flood, float factor) const {
  if (factor == 1) {
    return;
  }
  const auto scale = [factor](std::span<float> impulses) {
    for (float& impulse : impulses) {
      impulse = canonical(impulse * factor);
    }
  };
  for (const Coloured& coloured : coloured_) {
    const Slot pair = flood.edges()[coloured.edge].pair;
    ContactImpulses& impulses = tables.impulses.edit(pair);
    scale(impulses.normal);
    scale(impulses.tangent);
    scale({&impulses.twist, 1});
    if (tables.extras.has(pair)) {
      scale(tables.extras.edit(pair).rolling);
    }
  }
}

void Solver::list_bodies(Tables& tables, const Flood& flood,
                         std::span<const Islands::Member> members, std::uint32_t lanes) {
  make_room(nodes_, flood.nodes().size());
  make_room(bodies_, members.size() + lanes);
  std::uint32_t place = 0;
  for (const Islands::Member& member : members) {
    const Slot body = flood.nodes()[member.node].body;
    nodes_[member.node] = {place, 0};
    bodies_[place++] = {&tables.motions.edit(body), &tables.bodies[body],
                        tables.loads.has(body) ? &tables.loads[body] : &kNoLoad, body};
  }
  std::fill_n(bodies_.data() + place, lanes,
              BodyTask{&spare_motion_, &kSpareBody, &kNoLoad, kNoSlot});
}

/// Greedy, in key order, and afresh each tick, so that the order of solving has no history.
void Solver::colour(const Flood& flood, std::span<const Islands::Member> members) {
  const std::span<const Flood::Edge> edges = flood.edges();
  buckets_.fill(0);
  coloured_.clear();
  for (const Islands::Member& member : members) {
    std::uint32_t one_sided = 0;
    for (std::uint32_t i = flood.nodes()[member.node].first_edge; i != kNoIndex;
         i = edges[i].next) {
      const Flood::Edge& edge = edges[i];
      std::uint32_t group = 0;
      if (edge.a == kNoIndex) {
        group = kFirstOneSided + std::min(one_sided++, kOneSidedColours);
      } else {
        std::uint32_t& a = nodes_[edge.a].colours;
        std::uint32_t& b = nodes_[edge.b].colours;
        group = static_cast<std::uint32_t>(std::countr_one(a | b));
        const std::uint32_t bit = (1U << group) & ((1U << kTwoSidedColours) - 1);
        a |= bit;
        b |= bit;
      }
      // Overflow stays in one bucket, and so in key order.
      const bool extras = (edge.flags & ContactGeometry::kHasExtras) != 0 || overflows(group);
      const std::uint32_t size = extras ? 0 : 4U - std::min<std::uint32_t>(edge.points, 3);
      ++buckets_[group * kSizes + size];
      coloured_.push_back({i, group * kSizes + size});
    }
  }
}

/// Returns the number of lanes that the runs take.
std::uint32_t Solver::plan_runs(std::uint32_t lanes) {
  runs_.clear();
  runs_.reserve(buckets_.size());
  std::uint32_t first = 0;
  for (std::uint32_t group = 0; group < kGroups; ++group) {
    std::uint32_t used = 0;
    std::uint32_t vectors = 0;
    for (std::uint32_t size = 0; size < kSizes; ++size) {
      // Smaller manifolds fill up the last vector of the larger ones. Overflow is solved one
      // contact at a time, so there each has a vector to itself.
      const std::uint32_t count = std::exchange(buckets_[group * kSizes + size], first + used);
      if (count != 0) {
        used += overflows(group) ? count * lanes : count;
        add_vectors(vectors_for(used, lanes) - vectors, size, group);
        vectors = vectors_for(used, lanes);
      }
    }
    first += vectors * lanes;
    group_ends_[group] = first;
  }
  return first;
}

void Solver::add_vectors(std::uint32_t vectors, std::uint32_t size, std::uint32_t group) {
  constexpr std::array<std::uint8_t, kSizes> kPoints{4, 4, 2, 1};
  const Run run{vectors, kPoints[size], size == 0, group >= kFirstOneSided};
  if (!runs_.empty() && runs_.back().points == run.points && runs_.back().extras == run.extras &&
      runs_.back().one_sided == run.one_sided) {
    runs_.back().vectors += vectors;
  } else if (vectors != 0) {
    runs_.push_back(run);
  }
}

void Solver::list_contacts(Tables& tables, const Flood& flood, std::uint32_t spare_body,
                           std::uint32_t lanes) {
  const ContactTask spare{&kSpareContact, &spare_impulses_, &spare_extras_, &spare_motion_,
                          &spare_motion_, spare_body,       spare_body};
  for (const Coloured& coloured : coloured_) {
    const Flood::Edge& edge = flood.edges()[coloured.edge];
    const std::uint32_t b = nodes_[edge.b].body;
    std::uint32_t& place = buckets_[coloured.bucket];
    contacts_[place++] = {.geometry = &tables.contacts[edge.pair],
                          .impulses = &tables.impulses.edit(edge.pair),
                          .extras = (edge.flags & ContactGeometry::kHasExtras) != 0
                                        ? &tables.extras.edit(edge.pair)
                                        : &spare_extras_,
                          .motion_a = &tables.motions[edge.body_a],
                          .motion_b = bodies_[b].motion,
                          .a = edge.a == kNoIndex ? spare_body : nodes_[edge.a].body,
                          .b = b};
    if (overflows(coloured.bucket / kSizes)) {
      std::fill_n(contacts_.data() + place, lanes - 1, spare);
      place += lanes - 1;
    }
  }
  for (std::uint32_t group = 0; group < kGroups; ++group) {
    std::fill(contacts_.data() + buckets_[group * kSizes + kSizes - 1],
              contacts_.data() + group_ends_[group], spare);
  }
}

}  // namespace retick::detail
