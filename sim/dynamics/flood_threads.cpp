// Flood: colliding the seeds on several threads. Each does what needs nothing but its own nodes and
// pairs, which is nearly everything in a scene that stays awake, and leaves the rest for
// afterwards.
#include "sim/dynamics/flood.hpp"

namespace retick::detail {
namespace {

/// How many are worth waking another thread for, and then worth handing to it at a time.
constexpr std::size_t kSeedsToShare = 192;
constexpr std::size_t kSeedsToCollide = 96;

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
  for (const T& item : more) {
    to.push_back(item);
  }
}

}  // namespace

/// Returns the number of nodes that it has dealt with.
std::uint32_t Flood::share_seeds() {
  const auto seeds = static_cast<std::uint32_t>(nodes_.size());
  if (tables_.team.parts(seeds, kSeedsToShare) == 1) {
    return 0;
  }
  const std::uint32_t parts = tables_.team.parts(seeds, kSeedsToCollide, 16);
  stretches_.resize(parts);
  std::uint32_t edges = 0;
  for (Share part{0, parts, 0}; part.index < parts; ++part.index) {
    Stretch& stretch = stretches_[part.index] = {part.first(seeds), part.last(seeds), edges, edges};
    for (std::uint32_t node = stretch.first_node; node < stretch.end_node; ++node) {
      edges += graph_.pair_count(nodes_[node].body);
    }
  }
  reserve_edges(edges);
  edge_count_ = edges;
  tables_.team.run(parts,
                   [&](Share part) { collide_stretch(stretches_[part.index], part.thread); });
  tables_.merge_edits();

  for (const Stretch& stretch : stretches_) {
    for (std::uint32_t i = stretch.first_edge; i < stretch.end_edge; ++i) {
      if (edges_[i].a != kNoIndex) {
        unite(edges_[i].a, edges_[i].b);
      }
    }
  }
  for (Worker& worker : workers_) {
    commit(worker.left);
    worker.left.clear();
    pair_count_ += std::exchange(worker.pairs, 0);
  }
  for (std::uint32_t node = 0; node < seeds && tables_.joints.forces.size() != 0; ++node) {
    follow_joints(node);
  }
  return seeds;
}

void Flood::collide_stretch(Stretch& stretch, std::uint32_t thread) {
  Worker& own = workers_[thread];
  // A copy, since neighbours have one cache line between them.
  Stretch local = stretch;
  const auto flush = [&] {
    own.pairs += own.count;
    find_contacts(tables_, graph_, own.take(), own.found);
    commit_replacements(tables_, own.found, thread);
    for (const ContactChanges::Touch& touch : own.found.touches) {
      if (!connect_within(local, touch)) {
        own.left.touches.push_back(touch);
      }
    }
    append(own.left.remade, own.found.remade);
    append(own.left.parted, own.found.parted);
    own.left.manifolds += own.found.manifolds;
  };
  for (std::uint32_t node = local.first_node; node < local.end_node; ++node) {
    gather(node, own, flush);
  }
  flush();
  stretch = local;
}

/// As connect(), but for uniting the nodes. False if there is more to do than to add to a list of
/// the stretch's own.
bool Flood::connect_within(Stretch& stretch, const ContactChanges::Touch& touch) {
  const Pair& pair = graph_.pair(touch.pair);
  const Slot body_a = pair.bodies[touch.side_a];
  const bool dynamic = graph_.shape(pair.shapes[touch.side_a]).type == BodyType::Dynamic;
  const std::uint32_t a = dynamic ? places_[body_a] : kNoIndex;
  const std::uint32_t b = places_[pair.bodies[1 - touch.side_a]];
  const std::uint32_t owner = dynamic && touch.side_a == 0 ? a : b;
  if (touch.points == 0 || (touch.flags & ContactGeometry::kReportsHits) != 0 || b == kNoIndex ||
      (dynamic ? a == kNoIndex : tables_.motions[body_a].awake != 0) ||
      owner < stretch.first_node || owner >= stretch.end_node) {
    return false;
  }
  add_edge(stretch.end_edge++, {touch.pair, body_a, a, b, kNoIndex, touch.points, touch.flags},
           owner);
  return true;
}

}  // namespace retick::detail
