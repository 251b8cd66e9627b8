#include "sim/dynamics/solver.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

// How many are worth handing to another thread.
constexpr std::size_t kBodiesToMove = 256;
constexpr std::size_t kContactsToList = 512;
constexpr std::size_t kContactsToSolve = 48;  // of one colour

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

void Solver::solve(const Job& job) {
  const Kernel& kernel = *job.kernel;
  const Team& team = *job.team;
  const auto body_count = static_cast<std::uint32_t>(job.members.size());
  spare_motion_ = {};
  list_bodies(job);
  colour(job.members);
  make_room(fast_, body_count + kernel.lanes);
  make_room(contacts_, plan_runs(kernel.lanes, team));
  list_contacts(job);

  Batch batch{.constants = &job.constants,
              .bodies = bodies_.data(),
              .body_vectors = vectors_for(body_count + 1, kernel.lanes),
              .contacts = contacts_.data(),
              .runs = runs_.data(),
              .run_count = static_cast<std::uint32_t>(runs_.size()),
              .waves = waves_.data(),
              .wave_count = waves_.size(),
              .fast = fast_.data(),
              .team = &team,
              .body_parts = team.parts(body_count, kBodiesToMove, 1)};
  if (job.jointed) {
    batch.joints = joints_.pack(tables_, flood_, job.members, batch.body_vectors * kernel.lanes,
                                kernel.lanes, team);
  }
  const float share =
      static_cast<float>(job.usual_substeps) / static_cast<float>(job.constants.substeps);
  scale_impulses(share);
  make_room(scratch_, kernel.scratch_bytes(batch) / sizeof(Line) + 1);
  const std::size_t fast = kernel.solve(batch, reinterpret_cast<std::byte*>(scratch_.data()));
  scale_impulses(1 / share);
  if (job.jointed) {
    joints_.check_loads(tables_, flood_.graph().joints(), job.constants.time_step);
  }
  for (const FastBody& body : std::span(fast_).first(fast)) {
    all_fast_.push_back(body);
  }
  solved_ += static_cast<std::uint32_t>(coloured_.size());
}

std::uint32_t Solver::commit() {
  joints_.commit(tables_);
  for (const FastBody& body : all_fast_) {
    tables_.sweeps.set(body.slot, body.start);
  }
  all_fast_.clear();
  all_fast_.reserve(fast_.size());
  return std::exchange(solved_, 0);
}

/// Stored impulses are those of one of the world's substeps, so that they still fit when an island
/// with shorter ones takes a contact in or lets it go.
void Solver::scale_impulses(float factor) const {
  if (factor == 1) {
    return;
  }
  const auto scale = [factor](std::span<float> impulses) {
    for (float& impulse : impulses) {
      impulse = canonical(impulse * factor);
    }
  };
  for (const Coloured& coloured : coloured_) {
    const Slot pair = flood_.edges()[coloured.edge].pair;
    ContactImpulses& impulses = tables_.impulses.edit(pair, thread_);
    scale(impulses.normal);
    scale(impulses.tangent);
    scale({&impulses.twist, 1});
    if (tables_.extras.has(pair)) {
      scale(tables_.extras.edit(pair, thread_).rolling);
    }
  }
}

void Solver::list_bodies(const Job& job) {
  const std::span<const Islands::Member> members = job.members;
  make_room(nodes_, flood_.nodes().size());
  make_room(bodies_, members.size() + job.kernel->lanes);
  job.team->run(job.team->parts(members.size(), kBodiesToMove, 1), [&](Share part) {
    Tables& tables = tables_;
    const std::uint32_t thread = thread_ + part.thread;
    std::uint32_t place = part.first(members.size());
    for (const Islands::Member& member : part.of(members)) {
      const Slot body = flood_.nodes()[member.node].body;
      nodes_[member.node] = {place, 0};
      bodies_[place++] = {&tables.motions.edit(body, thread), &tables.bodies[body],
                          tables.loads.has(body) ? &tables.loads[body] : &kNoLoad, body};
    }
  });
  std::fill_n(bodies_.data() + members.size(), job.kernel->lanes,
              BodyTask{&spare_motion_, &kSpareBody, &kNoLoad, kNoSlot});
}

/// Greedy, in key order, and afresh each tick, so that the order of solving has no history.
void Solver::colour(std::span<const Islands::Member> members) {
  const std::span<const Flood::Edge> edges = flood_.edges();
  buckets_.fill(0);
  coloured_.clear();
  for (const Islands::Member& member : members) {
    std::uint32_t one_sided = 0;
    for (std::uint32_t i = flood_.nodes()[member.node].first_edge; i != kNoIndex;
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
      const std::uint32_t bucket = group * kSizes + size;
      coloured_.push_back({i, bucket, buckets_[bucket]++});
    }
  }
}

/// Returns the number of lanes that the runs take.
std::uint32_t Solver::plan_runs(std::uint32_t lanes, const Team& team) {
  runs_.clear();
  waves_.clear();
  runs_.reserve(buckets_.size());
  std::uint32_t first = 0;
  for (std::uint32_t group = 0; group < kGroups; ++group) {
    const auto* sizes = &buckets_[std::size_t{group} * kSizes];
    const std::uint32_t contacts = std::accumulate(sizes, sizes + kSizes, 0U);
    padding_[group] = {};
    if (contacts == 0) {
      continue;
    }
    waves_.start_colour(overflows(group) ? 1 : team.parts(contacts, kContactsToSolve, 1));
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
    waves_.end_colour(runs_.size());
    padding_[group] = {first + used, first + vectors * lanes};
    first += vectors * lanes;
  }
  return first;
}

void Solver::add_vectors(std::uint32_t vectors, std::uint32_t size, std::uint32_t group) {
  constexpr std::array<std::uint8_t, kSizes> kPoints{4, 4, 2, 1};
  const Run run{vectors, kPoints[size], size == 0, group >= kFirstOneSided};
  if (runs_.size() > waves_.first_run() && runs_.back().points == run.points &&
      runs_.back().extras == run.extras && runs_.back().one_sided == run.one_sided) {
    runs_.back().vectors += vectors;
  } else if (vectors != 0) {
    runs_.push_back(run);
  }
}

void Solver::list_contacts(const Job& job) {
  const auto spare_body = static_cast<std::uint32_t>(job.members.size());
  const std::uint32_t lanes = job.kernel->lanes;
  const ContactTask spare{&kSpareContact, &spare_impulses_, &spare_extras_, &spare_motion_,
                          &spare_motion_, spare_body,       spare_body};
  job.team->run(job.team->parts(coloured_.size(), kContactsToList, 1), [&](Share part) {
    Tables& tables = tables_;
    const std::uint32_t thread = thread_ + part.thread;
    const Flood::Edge* edges = flood_.edges().data();
    for (const Coloured& coloured : part.of(coloured_)) {
      const Flood::Edge& edge = edges[coloured.edge];
      const std::uint32_t b = nodes_[edge.b].body;
      const std::uint32_t stride = overflows(coloured.bucket / kSizes) ? lanes : 1;
      ContactTask* task = &contacts_[buckets_[coloured.bucket] + coloured.rank * stride];
      *task = {.geometry = &tables.contacts[edge.pair],
               .impulses = &tables.impulses.edit(edge.pair, thread),
               .extras = (edge.flags & ContactGeometry::kHasExtras) != 0
                             ? &tables.extras.edit(edge.pair, thread)
                             : &spare_extras_,
               .motion_a = &tables.motions[edge.body_a],
               .motion_b = bodies_[b].motion,
               .a = edge.a == kNoIndex ? spare_body : nodes_[edge.a].body,
               .b = b};
      std::fill_n(task + 1, stride - 1, spare);
    }
  });
  for (const auto& [first, end] : padding_) {
    std::fill(contacts_.data() + first, contacts_.data() + end, spare);
  }
}

}  // namespace retick::detail
