// Waking bodies from outside a step.
#pragma once

#include "sim/dynamics/graph.hpp"

namespace retick::detail {

/// Also restarts the body's sleep timer. Leaves a body that is parked or not dynamic as it is.
inline void wake(Tables& tables, Slot body) {
  const Motion& motion = tables.motions[body];
  if (tables.bodies[body].type == BodyType::Dynamic && !tables.bodies[body].has(Body::kParked) &&
      (motion.awake == 0 || motion.rest_time != 0)) {
    Motion& edited = tables.motions.edit(body);
    edited.awake = 1;
    edited.rest_time = 0;
  }
}

/// Wakes what the body touches or is joined to, and what its shapes' boxes do: bodies that were
/// made asleep have no contacts yet. `only` narrows this to one shape.
inline void wake_neighbours(Tables& tables, Graph& graph, Slot body, Slot only = kNoSlot) {
  graph.update();
  if (only == kNoSlot) {
    graph.joints().for_each(body, [&](Slot /*joint*/, Slot other) { wake(tables, other); });
  }
  graph.for_each_pair(body, [&](Slot pair, std::uint32_t side) {
    if (tables.contacts.has(pair) && (only == kNoSlot || graph.pair(pair).shapes[side] == only)) {
      wake(tables, graph.pair(pair).bodies[1 - side]);
    }
  });
  graph.for_each_shape(body, [&](Slot shape) {
    if (!graph.is_active(shape) || graph.shape(shape).sensor ||
        (only != kNoSlot && shape != only)) {
      return;
    }
    const Bounds& bounds = graph.shape(shape).tight;
    graph.moving_tree().overlapping(bounds, [&](Slot other) {
      if (graph.shape(other).body != body && !graph.shape(other).sensor &&
          overlap(bounds, graph.shape(other).tight)) {
        wake(tables, graph.shape(other).body);
      }
    });
  });
}

}  // namespace retick::detail
