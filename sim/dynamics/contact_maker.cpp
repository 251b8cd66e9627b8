#include "sim/dynamics/contact_maker.hpp"

#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

/// Manifolds whose normals differ by more than about 45 degrees have nothing to do with each other.
constexpr float kRelated = 0.7F;

std::uint8_t side_of_a(const ShapeNode& lower, const ShapeNode& higher) {
  if (lower.type != BodyType::Dynamic || higher.type != BodyType::Dynamic) {
    return lower.type == BodyType::Dynamic ? 1 : 0;
  }
  return lower.radius < higher.radius ? 1 : 0;
}

/// A vector along the tangents of one normal, along those of another.
std::array<float, 2> retangent(const std::array<float, 2>& along, const Vec3& from,
                               const Vec3& to) {
  if (from == to) {
    return along;
  }
  const Mat3 before = basis_around(from);
  const Mat3 after = basis_around(to);
  const Vec3 v = before.x * along[0] + before.y * along[1];
  return {canonical(dot(v, after.x)), canonical(dot(v, after.y))};
}

/// Hands an old manifold's impulses on to the one that replaces it.
ContactImpulses carry_over(const ContactGeometry& old, const ContactImpulses& impulses,
                           const ContactGeometry& fresh) {
  ContactImpulses carried;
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
  carried.tangent = retangent(impulses.tangent, old.normal, fresh.normal);
  carried.twist = fresh.count > 1 ? impulses.twist : 0;
  return carried;
}

float rolling_radius(const Shape& shape) {
  const bool rolls = shape.kind == ShapeKind::Sphere || shape.kind == ShapeKind::Capsule ||
                     shape.kind == ShapeKind::Cylinder;
  return rolls ? shape.size.x : 0;
}

/// The shape that gives way first, or null if both are rigid.
const Shape* weaker(const Shape& a, const Shape& b) {
  if (a.crush_force > 0 && (b.crush_force == 0 || a.crush_force < b.crush_force)) {
    return &a;
  }
  return b.crush_force > 0 ? &b : nullptr;
}

class Maker {
 public:
  Maker(const Tables& tables, const Graph& graph, Slot slot)
      : tables_(tables),
        slot_(slot),
        side_(side_of_a(graph.shape(graph.pair(slot).shapes[0]),
                        graph.shape(graph.pair(slot).shapes[1]))),
        slot_a_(graph.pair(slot).shapes[side_]),
        slot_b_(graph.pair(slot).shapes[1 - side_]),
        node_a_(graph.shape(slot_a_)),
        node_b_(graph.shape(slot_b_)),
        bodies_(relative_pose(tables.motions[node_a_.body], tables.motions[node_b_.body])),
        shapes_(bodies_),
        reach_(node_b_.radius) {
    if (!node_b_.centred) {
      const Transform frame_b = graph.local_frame(slot_b_);
      shapes_ = bodies_ * frame_b;
      // A hull's radius is about its own origin, which may be far from the body's centre.
      reach_ = min(reach_ + length(frame_b.position), tables.bodies[node_b_.body].extent);
    }
    if (!node_a_.centred) {
      frame_a_ = graph.local_frame(slot_a_);
      shapes_ = inverse(frame_a_) * shapes_;
    }
  }

  std::uint32_t run(Graph& graph, SurfaceScratch& scratch, std::vector<MadeContact>& out) {
    const Collider a = graph.collider(slot_a_);
    const Collider b = graph.collider(slot_b_);
    if (!is_surface(a.kind)) {
      Manifold manifold;
      collide(a, b, shapes_, kContactMargin, graph.hint(slot_), manifold);
      if (manifold.count == 0) {
        return 0;
      }
      list_old();
      make(manifold, 0, out.emplace_back());
      return 1;
    }
    SurfaceContact contact;
    collide_surface(a, b, shapes_, kContactMargin, scratch, contact);
    list_old();
    for (std::uint32_t part = 0; part < contact.count; ++part) {
      MadeContact& made = out.emplace_back();
      make(contact.parts[part].manifold, contact.parts[part].material, made);
      made.part = static_cast<std::uint8_t>(part);
      made.geometry.flags |= part + 1 < contact.count ? ContactGeometry::kContinued : 0;
    }
    return contact.count;
  }

 private:
  void list_old() {
    if (tables_.contacts.has(slot_) && tables_.contacts[slot_].side_a == side_) {
      for_each_manifold(tables_, slot_, [&](Slot row) { old_[old_count_++] = row; });
    }
  }

  /// The old manifold most like the new one. Each is taken once at most.
  Slot take_old(const Vec3& normal) {
    Slot* best = nullptr;
    float likeness = kRelated;
    for (Slot& row : std::span(old_).first(old_count_)) {
      if (row != kNoSlot && dot(tables_.contacts[row].normal, normal) > likeness) {
        likeness = dot(tables_.contacts[row].normal, normal);
        best = &row;
      }
    }
    return best != nullptr ? std::exchange(*best, kNoSlot) : kNoSlot;
  }

  void make(const Manifold& manifold, std::uint8_t material, MadeContact& made) {
    const Shape& a = tables_.shapes[slot_a_];
    const Shape& b = tables_.shapes[slot_b_];
    const Surface surface = tables_.surface(slot_a_, material);
    made.pair = slot_;
    ContactGeometry& contact = made.geometry;
    contact.offset = canonical(bodies_.position);
    contact.rotation = canonical(bodies_.rotation);
    contact.frame = tables_.motions[node_a_.body].rotation;
    contact.reach = reach_;
    contact.normal =
        canonical(node_a_.centred ? manifold.normal : rotate(frame_a_.rotation, manifold.normal));
    contact.friction = canonical(sqrt(surface.friction * b.friction));
    contact.restitution = max(surface.restitution, b.restitution);
    contact.count = static_cast<std::uint8_t>(manifold.count);
    contact.side_a = side_;
    contact.material = material;
    contact.flags =
        (node_b_.centred && b.kind == ShapeKind::Sphere ? ContactGeometry::kRound : 0) |
        (((a.flags | b.flags) & Shape::kReportsHits) != 0 ? ContactGeometry::kReportsHits : 0);
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
      const ManifoldPoint& point = manifold.points[i];
      const Vec3 position = node_a_.centred ? point.position : frame_a_ * point.position;
      contact.points[i] = {canonical(position - bodies_.position), canonical(point.separation)};
      contact.features[i] = point.feature;
    }
    const Slot old = take_old(contact.normal);
    if (old != kNoSlot) {
      made.impulses = carry_over(tables_.contacts[old], tables_.impulses[old], contact);
    }
    if (surface.rolling_resistance + b.rolling_resistance + a.crush_force + b.crush_force != 0 ||
        surface.surface_velocity != Vec3{} || b.surface_velocity != Vec3{}) {
      add_extras(surface, old, made);
    }
  }

  void add_extras(const Surface& surface, Slot old, MadeContact& made) const {
    const Shape& a = tables_.shapes[slot_a_];
    const Shape& b = tables_.shapes[slot_b_];
    ContactGeometry& contact = made.geometry;
    ContactExtras& extras = made.extras;
    contact.flags |= ContactGeometry::kHasExtras;
    const Mat3 axes = basis_around(contact.normal);
    const Vec3 speed = rotate(bodies_.rotation * b.rotation, b.surface_velocity) -
                       rotate(a.rotation, surface.surface_velocity);
    extras.surface_speed = {canonical(dot(speed, axes.x)), canonical(dot(speed, axes.y))};
    const float radius = rolling_radius(b) > 0 ? rolling_radius(b) : rolling_radius(a);
    extras.rolling_lever =
        canonical(max(surface.rolling_resistance, b.rolling_resistance) * radius);

    const ContactExtras before =
        old != kNoSlot && tables_.extras.has(old) ? tables_.extras[old] : ContactExtras{};
    if (old != kNoSlot) {
      extras.rolling = retangent(before.rolling, tables_.contacts[old].normal, contact.normal);
    }
    const Shape* weak = weaker(a, b);
    extras.max_force = weak != nullptr ? weak->crush_force : 0;
    if (weak != nullptr && weak->has(Shape::kPlastic)) {
      contact.flags |= ContactGeometry::kPlastic;
      extras.dent = before.dent;
      const std::span points = std::span(contact.points).first(contact.count);
      for (const ContactPoint& point : points) {
        extras.dent = before.yielded != 0 ? max(extras.dent, -point.separation) : extras.dent;
      }
      for (ContactPoint& point : points) {
        point.separation = canonical(point.separation + extras.dent);
      }
    }
  }

  const Tables& tables_;
  Slot slot_;
  std::uint8_t side_;
  Slot slot_a_, slot_b_;
  const ShapeNode& node_a_;
  const ShapeNode& node_b_;
  Transform bodies_;   ///< B's centre of mass in A's frame,
  Transform shapes_;   ///< and B's shape in that of A's.
  Transform frame_a_;  ///< A's shape in A's frame.
  float reach_;
  std::array<Slot, kMaxSurfaceManifolds> old_{};
  std::uint32_t old_count_ = 0;
};

}  // namespace

std::uint32_t make_contacts(const Tables& tables, Graph& graph, Slot pair, SurfaceScratch& scratch,
                            std::vector<MadeContact>& out) {
  return Maker(tables, graph, pair).run(graph, scratch, out);
}

}  // namespace retick::detail
