#include "sim/dynamics/contacts.hpp"

#include "sim/base/prefetch.hpp"
#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

/// A manifold serves until a point of the smaller shape has moved this far against the larger, an
/// idea from Box3D. Being under kContactMargin, no new point can reach the surface meanwhile.
constexpr float kRecycleDistance = 0.01F;
constexpr float kRecycleShare = 0.04F;  // of the shape's size, for small ones

/// Or until the larger has turned this far, in radians, which is how far the normal can lag.
constexpr float kRecycleAngle = 0.01F;

/// For small angles, the square of the angle between two rotations.
float squared_turn(const Quat& from, const Quat& to) {
  const Quat step{to.x - from.x, to.y - from.y, to.z - from.z, to.w - from.w};
  return 4 * dot(step, step);
}

bool fits(const ContactGeometry& contact, const Motion& a, const Motion& b) {
  if (squared_turn(contact.frame, a.rotation) >= kRecycleAngle * kRecycleAngle) {
    return false;
  }
  const Transform b_in_a = relative_pose(a, b);
  const float lever = contact.has(ContactGeometry::kRound) ? 0 : contact.reach;
  const float limit = min(kRecycleDistance, kRecycleShare * contact.reach);
  return length_squared(b_in_a.position - contact.offset) +
             squared_turn(contact.rotation, b_in_a.rotation) * (lever * lever) <
         limit * limit;
}

/// Keeps some of the slots that it is offered.
class Sieve {
 public:
  void offer(Slot slot, int keep) {
    slots_[count_] = slot;
    count_ += static_cast<std::size_t>(keep);
  }
  [[nodiscard]] std::span<const Slot> kept() const { return {slots_.data(), count_}; }

 private:
  std::array<Slot, kPairsAtOnce> slots_;
  std::size_t count_ = 0;
};

class Finder {
 public:
  Finder(const Tables& tables, Graph& graph, ContactChanges& changes)
      : tables_(tables), graph_(graph), changes_(changes) {}

  /// Sorting comes first and has no branches, so that its cache misses overlap.
  void visit(std::span<const Slot> pairs) {
    Sieve touching;
    Sieve apart;
    for (const Slot slot : pairs) {
      const bool has_contact = tables_.contacts.has(slot);
      const Pair& pair = graph_.pair(slot);
      touching.offer(slot, int{has_contact} & int{pair.part == 0});
      apart.offer(slot, int{!has_contact} & int{pair.proposed} & int{!pair.sensing});
    }
    for (const Slot slot : touching.kept()) {
      prefetch(&tables_.contacts[slot]);
      prefetch(&tables_.contact_rows.key(slot));
    }
    Sieve near;
    for (const Slot slot : apart.kept()) {
      const Pair& pair = graph_.pair(slot);
      near.offer(slot, int{boxes_overlap(slot, pair)});
    }
    for (const Slot slot : touching.kept()) {
      update(slot, graph_.pair(slot));
    }
    for (const Slot slot : near.kept()) {
      const Pair& pair = graph_.pair(slot);
      if ((tables_.motions[pair.bodies[0]].awake | tables_.motions[pair.bodies[1]].awake) != 0) {
        remake(slot, pair);
      }
    }
  }

 private:
  void update(Slot slot, const Pair& pair) {
    const ContactGeometry& contact = tables_.contacts[slot];
    const Motion& a = tables_.motions[pair.bodies[contact.side_a]];
    const Motion& b = tables_.motions[pair.bodies[1 - contact.side_a]];
    // Two sleepers keep their contact as it is. A dent is measured afresh each tick.
    const bool keep = (a.awake | b.awake) == 0 ||
                      (fits(contact, a, b) && !contact.has(ContactGeometry::kPlastic));
    if (!keep) {
      prefetch(&tables_.impulses[slot]);
    }
    const std::uint32_t remade = keep || !boxes_overlap(slot, pair) ? 0 : remake(slot, pair);
    std::uint32_t part = 0;
    for_each_manifold(tables_, slot, [&](Slot row) {
      if (part++ >= remade) {
        const ContactGeometry& old = tables_.contacts[row];
        changes_.touches.push_back(
            {row, keep ? old.count : std::uint8_t{0}, old.side_a, old.flags});
      }
    });
  }

  RETICK_INLINE bool boxes_overlap(Slot slot, const Pair& pair) {
    const ShapeNode& lower = graph_.shape(pair.shapes[0]);
    const ShapeNode& higher = graph_.shape(pair.shapes[1]);
    if (!overlap(lower.loose, higher.loose)) {
      changes_.parted.push_back(slot);
    }
    return overlap(lower.tight, higher.tight);
  }

  std::uint32_t remake(Slot slot, const Pair& pair) {
    if (!may_collide(tables_, graph_, pair.shapes[0], pair.shapes[1])) {
      return 0;
    }
    ++changes_.manifolds;
    return make_contacts(tables_, graph_, slot, changes_.scratch, changes_.remade);
  }

  const Tables& tables_;
  Graph& graph_;
  ContactChanges& changes_;
};

}  // namespace

void find_contacts(const Tables& tables, Graph& graph, std::span<const Slot> pairs,
                   ContactChanges& changes) {
  changes.clear();
  changes.touches.reserve(pairs.size());
  changes.remade.reserve(pairs.size());
  changes.parted.reserve(pairs.size());
  Finder(tables, graph, changes).visit(pairs);
}

void commit_replacements(Tables& tables, ContactChanges& changes, std::uint32_t thread) {
  std::erase_if(changes.remade, [&](const MadeContact& made) {
    const ContactGeometry& contact = made.geometry;
    if (made.part != 0 || !tables.contacts.has(made.pair) ||
        tables.extras.has(made.pair) != contact.has(ContactGeometry::kHasExtras)) {
      return false;
    }
    tables.contacts.edit(made.pair, thread) = contact;
    tables.impulses.edit(made.pair, thread) = made.impulses;
    if (contact.has(ContactGeometry::kHasExtras)) {
      tables.extras.edit(made.pair, thread) = made.extras;
    }
    changes.touches.push_back({made.pair, contact.count, contact.side_a, contact.flags});
    return true;
  });
}

void commit_contacts(Tables& tables, Graph& graph, ContactChanges& changes) {
  for (const ContactChanges::Touch& touch : changes.touches) {
    if (touch.points == 0) {
      erase_contact(tables, touch.pair);
    }
  }
  for (const MadeContact& made : changes.remade) {
    const std::array<Slot, 2> shapes = graph.pair(made.pair).shapes;
    const Slot row = made.part == 0 ? made.pair : graph.pair_row(shapes[0], shapes[1], made.part);
    const ContactGeometry& contact = made.geometry;
    tables.contacts.set(row, contact);
    tables.impulses.set(row, made.impulses);
    if (contact.has(ContactGeometry::kHasExtras)) {
      tables.extras.set(row, made.extras);
    } else if (tables.extras.size() != 0) {
      tables.extras.erase(row);
    }
    changes.touches.push_back({row, contact.count, contact.side_a, contact.flags});
  }
  for (const Slot pair : changes.parted) {
    graph.withdraw(pair);
  }
}

bool may_collide(const Tables& tables, const Graph& graph, Slot shape_a, Slot shape_b) {
  return !graph.joints().separates(graph.shape(shape_a).body, graph.shape(shape_b).body) &&
         meet(tables.shapes[shape_a].filter(), tables.shapes[shape_b].filter());
}

bool still_fits(const Tables& tables, const Pair& pair, const ContactGeometry& contact) {
  return fits(contact, tables.motions[pair.bodies[contact.side_a]],
              tables.motions[pair.bodies[1 - contact.side_a]]);
}

ManifoldPlace place_of(const Tables& tables, const Pair& pair, const ContactGeometry& contact) {
  const Quat& axes = tables.motions[pair.bodies[contact.side_a]].rotation;
  Vec3 sum;
  for (std::uint32_t i = 0; i < contact.count; ++i) {
    sum += contact.points[i].anchor;
  }
  return {canonical(tables.motions[pair.bodies[1 - contact.side_a]].position +
                    to_position(rotate(axes, sum * (1 / static_cast<float>(contact.count))))),
          rotate(axes, contact.normal)};
}

void erase_contact(Tables& tables, Slot pair) {
  tables.contacts.erase(pair);
  tables.impulses.erase(pair);
  tables.extras.erase(pair);
}

}  // namespace retick::detail
