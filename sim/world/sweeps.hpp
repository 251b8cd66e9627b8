// Sweeps: the cross-island stage that stops fast bodies where they would have passed into
// something.
#pragma once

#include <optional>
#include <vector>

#include "sim/collision/time_of_impact.hpp"
#include "sim/dynamics/graph.hpp"

namespace retick::detail {

/// Every sweep reads the poses that the solver left and moves only its own body, so their order
/// cannot matter. A stopped body keeps its velocity, and the next step's contact takes it from
/// there.
class Sweeps {
 public:
  Sweeps(Tables& tables, Graph& graph)
      : tables_(tables), graph_(graph), paths_(tables.team.threads()) {}

  /// Erases the step's Sweep records.
  void run();
  /// The bodies that the last run moved.
  [[nodiscard]] std::span<const Slot> moved() const { return moved_; }

 private:
  /// A body's centre of mass over the step.
  struct Path {
    Pose from, to;
  };
  struct Stop {
    float fraction;
    Slot target;  ///< A shape.
  };

  [[nodiscard]] Path path_of(Slot body) const;
  [[nodiscard]] Bounds bounds_of(Slot body, const Path& path) const;
  void list_bodies();
  /// Where the body must stop, if anywhere.
  [[nodiscard]] std::optional<Pose> sweep(Slot body, std::uint32_t thread) const;
  [[nodiscard]] std::optional<Stop> first_stop(Slot body, const Path& path, bool only_static,
                                               std::uint32_t thread) const;
  void try_target(Slot body, const Path& path, Slot target, std::optional<Stop>& first) const;

  Tables& tables_;
  Graph& graph_;
  std::vector<Slot> fast_;
  std::vector<Slot> swept_;  ///< Fast dynamic bodies, and those in a fast kinematic body's way.
  /// The paths of the fast bodies that others can hit: the graph only knows where they end.
  BoundsTree paths_;
  std::vector<BoundsTree::Index> leaves_;
  std::vector<std::optional<Pose>> stops_;  ///< Of swept_.
  std::vector<Slot> moved_;
};

}  // namespace retick::detail
