// Making a pair's contact records afresh: the narrow phase, the two materials, and whatever the old
// records hand on.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/collision/surface_contact.hpp"
#include "sim/dynamics/graph.hpp"

namespace retick::detail {

struct MadeContact {
  ContactGeometry geometry;
  ContactImpulses impulses;
  ContactExtras extras;
  Slot pair = kNoSlot;  ///< The row of the pair's first manifold.
  std::uint8_t part = 0;
};

/// Appends the pair's manifolds to `out`, and returns how many. Only triangles give more than one.
std::uint32_t make_contacts(const Tables& tables, Graph& graph, Slot pair, SurfaceScratch& scratch,
                            std::vector<MadeContact>& out);

inline Transform relative_pose(const Motion& a, const Motion& b) {
  return {unrotate(a.rotation, to_vec3(b.position - a.position)),
          conjugate(a.rotation) * b.rotation};
}

/// Visits the rows of a pair's manifolds, given that of the first, which must have a contact.
template <class Visit>
void for_each_manifold(const Tables& tables, Slot row, Visit visit) {
  visit(row);
  while (tables.contacts[row].has(ContactGeometry::kContinued)) {
    Key key = tables.contact_rows.key(row);
    ++key[2];
    row = tables.contact_rows.find(key);
    visit(row);
  }
}

}  // namespace retick::detail
