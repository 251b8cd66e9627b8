#include "sim/dynamics/joint_packer.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "sim/dynamics/integrate.hpp"
#include "sim/dynamics/kernel/joints/algebra.hpp"
#include "sim/state/canonical.hpp"

namespace retick::detail {
namespace {

/// How many of one colour are worth handing to another thread.
constexpr std::size_t kJointsToSolve = 64;

constexpr Motion kSpareSupport;
constexpr Joint kSpareJoint;
constexpr JointAxes kSpareAxes;

bool is_dynamic(const Tables& tables, Slot body) {
  return tables.bodies[body].type == BodyType::Dynamic;
}

bool exceeds(const Vec3& load, float limit) {
  return length(to_position(load)) > static_cast<double>(limit);
}

/// Kinematic bodies are moved only once every island is solved.
Quat rotation_after_step(const Tables& tables, Slot body, float time_step) {
  const Motion& motion = tables.motions[body];
  Vec3 angle = is_dynamic(tables, body) ? Vec3{} : motion.angular_velocity * time_step;
  cap_length(angle, kMaxTurn);
  return turn_by(angle) * motion.rotation;
}

}  // namespace

JointBatch JointPacker::pack(Tables& tables, const Flood& flood,
                             std::span<const Islands::Member> members, std::uint32_t first_support,
                             std::uint32_t lanes, const Team& team) {
  const JointGraph& graph = flood.graph().joints();
  nodes_.resize(flood.nodes().size());
  std::uint32_t place = 0;
  for (const Islands::Member& member : members) {
    nodes_[member.node] = {place++, 0};
  }
  buckets_.fill(0);
  colour_count_ = 0;
  coloured_.clear();
  supports_.clear();
  // Greedy, by the id of body B, or of A if B is not dynamic, and then by the joint's.
  for (const Islands::Member& member : members) {
    const Slot body = flood.nodes()[member.node].body;
    graph.for_each(body, [&](Slot joint, Slot other) {
      if ((graph.bodies(joint)[1] == body || !is_dynamic(tables, other)) && graph.acts(joint)) {
        colour(tables, flood, joint, first_support);
      }
    });
  }
  supports_.resize((supports_.size() + lanes - 1) / lanes * lanes, &kSpareSupport);
  plan_runs(place, lanes, team);
  list_tasks(tables, graph, lanes);
  return {.tasks = tasks_.data(),
          .runs = runs_.data(),
          .run_count = static_cast<std::uint32_t>(runs_.size()),
          .waves = waves_.data(),
          .wave_count = waves_.size(),
          .supports = supports_.data(),
          .support_vectors = static_cast<std::uint32_t>(supports_.size() / lanes)};
}

void JointPacker::colour(const Tables& tables, const Flood& flood, Slot joint,
                         std::uint32_t first_support) {
  Coloured& coloured = coloured_.emplace_back();
  std::array<NodeState, 2> supports{};
  std::array<NodeState*, 2> ends{};
  for (std::size_t side = 0; side < 2; ++side) {
    const Slot body = flood.graph().joints().bodies(joint)[side];
    if (is_dynamic(tables, body)) {
      ends[side] = &nodes_[flood.node_of(body)];
    } else {
      supports[side].body = first_support + static_cast<std::uint32_t>(supports_.size());
      supports_.push_back(&tables.motions[body]);
      ends[side] = &supports[side];
    }
    coloured.bodies[side] = ends[side]->body;
  }
  const auto colour =
      static_cast<std::uint32_t>(std::countr_one(ends[0]->colours | ends[1]->colours));
  const std::uint32_t bit = (1U << colour) & ((1U << kColours) - 1);
  ends[0]->colours |= bit;
  ends[1]->colours |= bit;
  colour_count_ = std::max(colour_count_, colour + 1);

  const JointTables& joints = tables.joints;
  const std::uint32_t sort =
      joints.axes.has(joint) ? 1 + static_cast<std::uint32_t>(joints.records[joint].kind) : 0;
  coloured.joint = joint;
  coloured.bucket = colour * kSorts + sort;
  ++buckets_[coloured.bucket];
}

void JointPacker::plan_runs(std::uint32_t spare_body, std::uint32_t lanes, const Team& team) {
  runs_.clear();
  waves_.clear();
  tasks_.clear();
  spare_forces_ = {};
  spare_axis_forces_ = {};
  for (std::uint32_t colour = 0; colour < colour_count_; ++colour) {
    const std::uint32_t stride = colour == kColours ? lanes : 1;
    const auto* sizes = &buckets_[std::size_t{colour} * kSorts];
    const std::uint32_t joints =
        colour == kColours ? 0 : std::accumulate(sizes, sizes + kSorts, 0U);
    waves_.start_colour(team.parts(joints, kJointsToSolve, 1));
    std::uint32_t count = 0;
    for (std::uint32_t sort = 0; sort < kSorts; ++sort) {
      const auto first = static_cast<std::uint32_t>(tasks_.size()) + count;
      count += stride * std::exchange(buckets_[colour * kSorts + sort], first);
      if (sort == 0 || sort == kSorts - 1) {
        add_run(std::exchange(count, 0), sort != 0, spare_body, lanes);
      }
    }
    waves_.end_colour(runs_.size());
  }
}

/// Fills the run with spare tasks, which list_tasks then replaces.
void JointPacker::add_run(std::uint32_t count, bool has_axes, std::uint32_t spare_body,
                          std::uint32_t lanes) {
  const std::uint32_t vectors = (count + lanes - 1) / lanes;
  if (runs_.size() > waves_.first_run() && runs_.back().has_axes == has_axes) {
    runs_.back().vectors += vectors;
  } else if (vectors != 0) {
    runs_.push_back({vectors, has_axes});
  }
  tasks_.resize(tasks_.size() + std::size_t{vectors} * lanes, {.a = spare_body,
                                                               .b = spare_body,
                                                               .joint = &kSpareJoint,
                                                               .forces = &spare_forces_,
                                                               .axes = &kSpareAxes,
                                                               .axis_forces = &spare_axis_forces_});
}

void JointPacker::list_tasks(Tables& tables, const JointGraph& graph, std::uint32_t lanes) {
  JointTables& joints = tables.joints;
  fragile_.clear();
  for (const auto& [slot, bucket, bodies] : coloured_) {
    const Joint& joint = joints.records[slot];
    const auto [a, b] = graph.bodies(slot);
    const bool has_axes = bucket % kSorts != 0;
    tasks_[buckets_[bucket]] = {
        .anchor_a = joint.anchor_a - tables.bodies[a].centre,
        .a = bodies[0],
        .anchor_b = joint.anchor_b - tables.bodies[b].centre,
        .b = bodies[1],
        .offset = to_vec3(tables.motions[b].position - tables.motions[a].position),
        .joint = &joint,
        .forces = &joints.forces.edit(slot, thread_),
        .axes = has_axes ? &joints.axes[slot] : nullptr,
        .axis_forces = has_axes ? &joints.axis_forces.edit(slot, thread_) : nullptr};
    buckets_[bucket] += bucket >= kColours * kSorts ? lanes : 1;
    if (joint.kind == JointKind::Weld || min(joint.break_force, joint.break_torque) < kNoLimit) {
      fragile_.push_back(slot);
    }
  }
}

void JointPacker::check_loads(Tables& tables, const JointGraph& graph, float time_step) {
  JointTables& joints = tables.joints;
  for (const Slot slot : fragile_) {
    const Joint& joint = joints.records[slot];
    bool broke = exceeds(joints.forces[slot].mean, joint.break_force);
    if (joints.axes.has(slot)) {
      const AxisForces& forces = joints.axis_forces[slot];
      broke = broke || exceeds(forces.mean_torque, joint.break_torque);
      if (joint.kind == JointKind::Weld && forces.yielding != 0) {
        const auto [a, b] = graph.bodies(slot);
        JointAxes& axes = joints.axes.edit(slot, thread_);
        axes.bend = canonical(
            normalized(conjugate(rotation_after_step(tables, a, time_step) * joint.rotation_a) *
                       (rotation_after_step(tables, b, time_step) * joint.rotation_b)));
        broke = broke || length(rotation_vector(axes.bend)) > axes.tear_angle;
      }
    }
    if (broke) {
      broken_.push_back(slot);
    }
  }
}

void JointPacker::commit(Tables& tables) {
  for (const Slot slot : broken_) {
    tables.joints.breaks.set(slot, {});
  }
  broken_.clear();
}

}  // namespace retick::detail
