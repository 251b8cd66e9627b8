// Graph: which shapes each body has, where they are, and which pairs of them may touch. All of it
// is a cache that follows the records, so it does not care whether a step, the rules or the journal
// changed them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/collision/bounds_tree.hpp"
#include "sim/dynamics/joint_graph.hpp"
#include "sim/dynamics/pair_lists.hpp"
#include "sim/dynamics/tables.hpp"

namespace retick::detail {

/// Shapes that are closer than this touch.
inline constexpr float kContactMargin = 0.02F;

/// There is one for each row of the contact tables, whether or not the row has records now. Side 0
/// has the lower shape.
struct Pair {
  std::array<Slot, 2> bodies;
  std::array<Slot, 2> shapes;
  SeparationHint hint;
  std::uint8_t part = 0;  ///< Which of the pair's manifolds the row is for. Only 0 is proposed.
  bool proposed = false;  ///< True at least while the two loose boxes overlap.
  bool sensing = false;   ///< Proposed for a sensor, so it never has a contact.
  bool queued = false;    ///< For take_watched.
};

struct ShapeNode {
  /// A function of the records. Shapes whose boxes are apart do not start to touch.
  Bounds tight;
  /// Holds `tight`, with room to move. This is the box in the tree.
  Bounds loose;
  Slot body = kNoSlot;
  Slot next = kNoSlot;  ///< In the body's list.
  BoundsTree::Index leaf = BoundsTree::kNone;
  const Block* block = nullptr;
  float radius = 0;
  BodyType type = BodyType::Static;
  bool centred = false;  ///< The shape's frame is the body's, at its centre of mass.
  bool sensor = false;
  bool reports = false;  ///< Contacts' beginnings and ends.
};

/// How loose boxes are made. Any choice gives the same results.
struct Slack {
  float ahead = 0;    ///< Seconds of travel to leave room for,
  float behind = 0;   ///< and to keep for a rewind.
  bool grow = false;  ///< Keep the old box too, because the shape will be back there soon.
};

struct Pose {
  Position position;
  Quat rotation;
};

class Graph {
 public:
  explicit Graph(Tables& tables);

  // Rows of these three kinds are made here, so that each has its node.
  Slot body_row(BodyId id);
  Slot shape_row(ShapeId id);
  Slot pair_row(Slot shape_a, Slot shape_b, std::uint8_t part = 0);

  /// Catches up with the records. The searches and the lists of pairs need it first.
  void update();
  void set_slack(const Slack& slack) { slack_ = slack; }
  /// For a world that is never stepped, in which no proposal would ever be withdrawn.
  void stop_proposing() { proposing_ = false; }
  /// Frees the rows that neither the records, the caches nor the history from `oldest` on need.
  void collect(Tick oldest);
  /// Whether collect() sees to these rows.
  [[nodiscard]] bool owns(const Rows& rows) const {
    return &rows == &tables_.body_rows || &rows == &tables_.shape_rows ||
           &rows == &tables_.contact_rows || &rows == &tables_.joints.rows;
  }
  /// Takes a shape out of the broad phase; the next update() puts it back afresh.
  void forget(Slot shape);
  /// Drops a proposal whose loose boxes have parted.
  void withdraw(Slot pair);

  [[nodiscard]] const ShapeNode& shape(Slot slot) const { return shapes_[slot]; }
  [[nodiscard]] const Pair& pair(Slot slot) const { return pairs_[slot]; }
  SeparationHint& hint(Slot pair) { return pairs_[pair].hint; }

  JointGraph& joints() { return joints_; }
  [[nodiscard]] const JointGraph& joints() const { return joints_; }

  /// In id order.
  std::span<const Slot> awake_bodies();

  /// Calls `visit` with each pair for which what a sensor sees, or what is reported, may have
  /// changed since the last call.
  template <class Visit>
  void take_watched(Visit visit) {
    for (const Slot pair : watched_) {
      pairs_[pair].queued = false;
      visit(pair);
      tables_.contact_rows.let_go(pair);
    }
    watched_.clear();
  }
  void watch(Slot pair);
  [[nodiscard]] bool has_sensors() const { return sensor_count_ != 0; }
  [[nodiscard]] bool has_kinematic_shapes() const { return kinematic_count_ != 0; }
  [[nodiscard]] bool has_reporters() const { return reporter_count_ != 0; }

  /// Parked bodies' shapes are not in the broad phase, and have no bounds.
  [[nodiscard]] bool is_active(Slot shape) const {
    return shapes_[shape].leaf != BoundsTree::kNone;
  }
  [[nodiscard]] Collider collider(Slot shape) const {
    const Shape& record = tables_.shapes[shape];
    return {record.kind, record.size, shapes_[shape].block};
  }

  /// The shape's frame in that of its body's centre of mass.
  [[nodiscard]] Transform local_frame(Slot shape) const;
  [[nodiscard]] Pose pose(Slot shape) const;

  /// Visits the shapes that the body has now.
  template <class Visit>
  void for_each_shape(Slot body, Visit visit) const {
    for (Slot slot = bodies_[body].first_shape; slot != kNoSlot; slot = shapes_[slot].next) {
      if (tables_.shapes.has(slot)) {
        visit(slot);
      }
    }
  }

  [[nodiscard]] std::uint32_t pair_count(Slot body) const { return bodies_[body].pairs.size; }
  /// A pair that is made later comes after those that there are.
  [[nodiscard]] PairEnd pair_end(Slot body, std::uint32_t index) const {
    return lists_.at(bodies_[body].pairs, index);
  }

  /// Calls `visit(pair slot, the body's side)`.
  template <class Visit>
  void for_each_pair(Slot body, Visit visit) const {
    for (std::uint32_t i = 0, count = pair_count(body); i < count; ++i) {
      const PairEnd end = pair_end(body, i);
      visit(end.pair(), end.side());
    }
  }

  [[nodiscard]] const BoundsTree& static_tree() const { return trees_[0]; }
  [[nodiscard]] const BoundsTree& moving_tree() const { return trees_[1]; }

 private:
  struct BodyNode {
    Slot first_shape = kNoSlot;
    PairLists::List pairs;
    std::uint32_t sensing = 0;  ///< How many of its pairs are.
    bool listed = false;        ///< In awake_.
  };

  /// What one thread found for update() to do.
  struct alignas(kCacheLine) Findings {
    std::vector<Slot> noticed;             ///< Bodies that have woken, or that have sensing pairs.
    std::vector<Slot> strayed;             ///< Shapes whose loose boxes no longer fit.
    std::vector<std::array<Slot, 2>> met;  ///< Shapes to propose as pairs.
  };

  BoundsTree& tree_of(const ShapeNode& node) {
    return trees_[node.type == BodyType::Static ? 0 : 1];
  }
  [[nodiscard]] Bounds tight_bounds(Slot shape, const Motion& motion) const;
  [[nodiscard]] Bounds loose_bounds(const ShapeNode& node, const Vec3& velocity) const;
  void remove_leaf(Slot shape);
  void reshape(Slot shape);
  [[nodiscard]] bool follow(Slot shape, const Motion& motion);
  void follow_body(Slot body, Findings& findings);
  void notice(Slot body);
  void move_leaf(Slot shape);
  void find_pairs(Slot shape, std::uint32_t thread);
  [[nodiscard]] Key pair_key(std::array<Slot, 2>& shapes, std::uint8_t part) const;
  void propose(Slot slot, bool sensing);
  void unlink(Slot pair);

  Tables& tables_;
  JointGraph joints_;
  std::vector<BodyNode> bodies_;
  std::vector<ShapeNode> shapes_;
  std::vector<Pair> pairs_;
  std::vector<std::array<std::uint32_t, 2>> places_;  ///< Of each pair, in its bodies' lists.
  PairLists lists_;
  std::array<BoundsTree, 2> trees_;
  std::vector<Slot> awake_;
  std::vector<Slot> forgotten_;
  std::vector<Slot> moved_;
  std::vector<Slot> watched_;
  std::vector<Findings> findings_;
  std::uint32_t kinematic_count_ = 0;
  std::uint32_t sensor_count_ = 0;
  std::uint32_t reporter_count_ = 0;
  Slack slack_;
  bool proposing_ = true;
};

}  // namespace retick::detail
