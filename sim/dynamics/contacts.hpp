// Bringing contacts up to date. A pair's contact is a function of its two bodies and of the
// contact's own last value, and of nothing else.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/dynamics/contact_maker.hpp"

namespace retick::detail {

/// Few enough that what was found is still in cache when it is committed.
inline constexpr std::size_t kPairsAtOnce = 128;

/// What one thread found in some pairs. Finding reads the records and writes none.
struct ContactChanges {
  /// A manifold that there is now, or was when the step began.
  struct Touch {
    Slot pair;
    std::uint8_t points;  ///< 0 if it is gone.
    std::uint8_t side_a;
    std::uint8_t flags;
  };

  std::vector<Touch> touches;  ///< Those of `remade` are added by commit_contacts.
  std::vector<MadeContact> remade;
  std::vector<Slot> parted;  ///< Their loose boxes no longer overlap.
  std::uint32_t manifolds = 0;
  SurfaceScratch scratch;

  void clear() {
    touches.clear();
    remade.clear();
    parted.clear();
    manifolds = 0;
  }
};

/// Takes at most kPairsAtOnce, and replaces the contents of `changes`.
void find_contacts(const Tables& tables, Graph& graph, std::span<const Slot> pairs,
                   ContactChanges& changes);
/// Commits the manifolds that only replace others, which several threads can do at once.
void commit_replacements(Tables& tables, ContactChanges& changes, std::uint32_t thread);
void commit_contacts(Tables& tables, Graph& graph, ContactChanges& changes);

/// Whether two solid shapes of different bodies may push each other.
bool may_collide(const Tables& tables, const Graph& graph, Slot shape_a, Slot shape_b);
/// Whether the two bodies are still near the pose at which the manifold was made.
bool still_fits(const Tables& tables, const Pair& pair, const ContactGeometry& contact);

/// Where a manifold is now, in the world.
struct ManifoldPlace {
  Position centre;
  Vec3 normal;  ///< From A to B.
};
ManifoldPlace place_of(const Tables& tables, const Pair& pair, const ContactGeometry& contact);

void erase_contact(Tables& tables, Slot pair);

}  // namespace retick::detail
