// Bringing contacts up to date. A pair's contact is a function of its two bodies and of the
// contact's own last value, and of nothing else.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/dynamics/graph.hpp"

namespace retick::detail {

/// What one worker found in its range of pairs. Finding reads the records and writes none.
struct ContactChanges {
  /// A pair that touches now, or did when the step began.
  struct Touch {
    Slot pair;
    std::uint8_t points;  ///< 0 if it no longer does.
    std::uint8_t side_a;
  };
  struct Remade {
    ContactGeometry geometry;
    ContactImpulses impulses;
    Slot pair;
  };

  std::vector<Touch> touches;
  std::vector<Remade> remade;
  std::vector<Slot> parted;  ///< Their loose boxes no longer overlap.
  std::uint32_t manifolds = 0;
};

/// Replaces the contents of `changes`.
void find_contacts(const Tables& tables, Graph& graph, std::span<const Slot> pairs,
                   ContactChanges& changes);
void commit_contacts(Tables& tables, Graph& graph, const ContactChanges& changes);

/// Whether the two bodies are still near the pose at which the manifold was made.
bool still_fits(const Tables& tables, const Pair& pair, const ContactGeometry& contact);
void erase_contact(Tables& tables, Slot pair);

}  // namespace retick::detail
