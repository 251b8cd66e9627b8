#include "sim/dynamics/contacts.hpp"

#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

/// A manifold serves until a point of the smaller shape has moved this far against the larger, an
/// idea from Box3D. Being under kContactMargin, no new point can reach the surface meanwhile.
constexpr float kRecycleDistance = 0.01F;
constexpr float kRecycleShare = 0.04F;  // of the shape's size, for small ones

Transform relative_pose(const Motion& a, const Motion& b) {
  return {unrotate(a.rotation, to_vec3(b.position - a.position)),
          conjugate(a.rotation) * b.rotation};
}

bool fits(const ContactGeometry& contact, const Transform& b_in_a) {
  const Quat& now = b_in_a.rotation;
  const Quat& then = contact.rotation;
  const Quat turn{now.x - then.x, now.y - then.y, now.z - then.z, now.w - then.w};
  // For small angles, twice the distance between two quaternions is the angle.
  const float lever = contact.round != 0 ? 0 : 2 * contact.reach;
  const float limit = min(kRecycleDistance, kRecycleShare * contact.reach);
  return length_squared(b_in_a.position - contact.offset) + dot(turn, turn) * (lever * lever) <
         limit * limit;
}

std::uint8_t side_of_a(const ShapeNode& lower, const ShapeNode& higher) {
  if (lower.type != BodyType::Dynamic || higher.type != BodyType::Dynamic) {
    return lower.type == BodyType::Dynamic ? 1 : 0;
  }
  return lower.radius < higher.radius ? 1 : 0;
}

/// Hands an old manifold's impulses on to the one that replaces it.
ContactImpulses carry_over(const ContactGeometry& old, const ContactImpulses& impulses,
                           const ContactGeometry& fresh) {
  ContactImpulses carried;
  if (old.side_a != fresh.side_a || dot(old.normal, fresh.normal) < 0.7F) {
    return carried;
  }
  std::array<float, kMaxManifoldPoints> left = impulses.normal;
  std::array<bool, kMaxManifoldPoints> heirs{};
  float heir_count = 0;
  for (std::uint32_t i = 0; i < fresh.count; ++i) {
    std::uint32_t j = 0;
    while (j < old.count && old.features[j] != fresh.features[i]) {
      ++j;
    }
    if (j < old.count) {
      carried.normal[i] = std::exchange(left[j], 0.0F);
    } else if (fresh.points[i].separation < kContactMargin / 8) {
      heirs[i] = true;
      heir_count += 1;
    }
  }
  // Features change names as a box slides past an edge, but its weight is still there.
  const float unclaimed = (left[0] + left[1]) + (left[2] + left[3]);
  for (std::uint32_t i = 0; i < fresh.count; ++i) {
    if (heirs[i]) {
      carried.normal[i] = canonical(unclaimed / heir_count);
    }
  }
  carried.tangent = impulses.tangent;
  if (old.normal != fresh.normal) {
    const Mat3 before = basis_around(old.normal);
    const Mat3 after = basis_around(fresh.normal);
    const Vec3 friction = before.x * impulses.tangent[0] + before.y * impulses.tangent[1];
    carried.tangent = {canonical(dot(friction, after.x)), canonical(dot(friction, after.y))};
  }
  carried.twist = fresh.count > 1 ? impulses.twist : 0;
  return carried;
}

class Finder {
 public:
  Finder(const Tables& tables, Graph& graph, ContactChanges& changes)
      : tables_(tables), graph_(graph), changes_(changes) {}

  void visit(Slot slot) {
    const Pair& pair = graph_.pair(slot);
    if (tables_.contacts.has(slot)) {
      const ContactGeometry& contact = tables_.contacts[slot];
      const Motion& a = tables_.motions[pair.bodies[contact.side_a]];
      const Motion& b = tables_.motions[pair.bodies[1 - contact.side_a]];
      // Two sleepers keep their contact as it is.
      if ((a.awake | b.awake) == 0 || fits(contact, relative_pose(a, b))) {
        changes_.touches.push_back({slot, contact.count, contact.side_a});
      } else if (!boxes_overlap(slot, pair) || !remake(slot, pair)) {
        changes_.touches.push_back({slot, 0, contact.side_a});
      }
    } else if (pair.proposed && boxes_overlap(slot, pair) &&
               (tables_.motions[pair.bodies[0]].awake | tables_.motions[pair.bodies[1]].awake) !=
                   0) {
      remake(slot, pair);
    }
  }

 private:
  bool boxes_overlap(Slot slot, const Pair& pair) {
    const ShapeNode& lower = graph_.shape(pair.shapes[0]);
    const ShapeNode& higher = graph_.shape(pair.shapes[1]);
    if (overlap(lower.tight, higher.tight)) {
      return true;
    }
    if (!overlap(lower.loose, higher.loose)) {
      changes_.parted.push_back(slot);
    }
    return false;
  }

  /// Runs the narrow phase, and returns whether the shapes touch.
  bool remake(Slot slot, const Pair& pair) {
    const std::uint8_t side = side_of_a(graph_.shape(pair.shapes[0]), graph_.shape(pair.shapes[1]));
    const Slot slot_a = pair.shapes[side];
    const Slot slot_b = pair.shapes[1 - side];
    const ShapeNode& node_b = graph_.shape(slot_b);
    const Shape& a = tables_.shapes[slot_a];
    const Shape& b = tables_.shapes[slot_b];
    const Transform bodies =
        relative_pose(tables_.motions[pair.bodies[side]], tables_.motions[node_b.body]);

    const bool centred_a = graph_.shape(slot_a).centred;
    const Transform frame_a = centred_a ? Transform{} : graph_.local_frame(slot_a);
    const Transform frame_b = node_b.centred ? Transform{} : graph_.local_frame(slot_b);
    Transform shapes = node_b.centred ? bodies : bodies * frame_b;
    if (!centred_a) {
      shapes = inverse(frame_a) * shapes;
    }
    Manifold manifold;
    ++changes_.manifolds;
    collide(a.collider(), b.collider(), shapes, kContactMargin, graph_.hint(slot), manifold);
    if (manifold.count == 0) {
      return false;
    }

    ContactChanges::Remade& remade = changes_.remade.emplace_back();
    remade.pair = slot;
    ContactGeometry& contact = remade.geometry;
    contact.offset = canonical(bodies.position);
    contact.rotation = canonical(bodies.rotation);
    contact.reach = node_b.centred ? node_b.radius : node_b.radius + length(frame_b.position);
    contact.normal =
        canonical(centred_a ? manifold.normal : rotate(frame_a.rotation, manifold.normal));
    contact.friction = canonical(sqrt(a.friction * b.friction));
    contact.restitution = max(a.restitution, b.restitution);
    contact.count = static_cast<std::uint8_t>(manifold.count);
    contact.side_a = side;
    contact.round = node_b.centred && b.kind == ShapeKind::Sphere ? 1 : 0;
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
      const ManifoldPoint& point = manifold.points[i];
      const Vec3 position = centred_a ? point.position : frame_a * point.position;
      contact.points[i] = {canonical(position - bodies.position), canonical(point.separation)};
      contact.features[i] = point.feature;
    }
    if (tables_.contacts.has(slot)) {
      remade.impulses = carry_over(tables_.contacts[slot], tables_.impulses[slot], contact);
    }
    changes_.touches.push_back({slot, contact.count, side});
    return true;
  }

  const Tables& tables_;
  Graph& graph_;
  ContactChanges& changes_;
};

}  // namespace

void find_contacts(const Tables& tables, Graph& graph, std::span<const Slot> pairs,
                   ContactChanges& changes) {
  changes.touches.clear();
  changes.remade.clear();
  changes.parted.clear();
  changes.touches.reserve(pairs.size());
  changes.remade.reserve(pairs.size());
  changes.parted.reserve(pairs.size());
  changes.manifolds = 0;
  Finder finder(tables, graph, changes);
  for (const Slot pair : pairs) {
    finder.visit(pair);
  }
}

void commit_contacts(Tables& tables, Graph& graph, const ContactChanges& changes) {
  for (const ContactChanges::Remade& remade : changes.remade) {
    tables.contacts.set(remade.pair, remade.geometry);
    tables.impulses.set(remade.pair, remade.impulses);
  }
  for (const ContactChanges::Touch& touch : changes.touches) {
    if (touch.points == 0) {
      erase_contact(tables, touch.pair);
    }
  }
  for (const Slot pair : changes.parted) {
    graph.withdraw(pair);
  }
}

bool still_fits(const Tables& tables, const Pair& pair, const ContactGeometry& contact) {
  return fits(contact, relative_pose(tables.motions[pair.bodies[contact.side_a]],
                                     tables.motions[pair.bodies[1 - contact.side_a]]));
}

void erase_contact(Tables& tables, Slot pair) {
  tables.contacts.erase(pair);
  tables.impulses.erase(pair);
}

}  // namespace retick::detail
