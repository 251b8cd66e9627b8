// A quick look at every body and component, for a recorder that must notice any change. Not a
// public header.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/world/world.hpp"

namespace retick::detail {

struct SurveyedBody {
  BodyId id;
  std::uint64_t build;   ///< Changes when its type or any of its shapes does.
  std::uint64_t motion;  ///< Changes when its pose does.
};

struct SurveyedValue {
  std::uint64_t key;
  std::uint64_t hash;
};

// These read the hashes that the state keeps, and none of the records.

/// In id order.
void survey_bodies(const World& world, std::vector<SurveyedBody>& out);
/// Changes when any of the component's values does. 0 while it has none.
std::uint64_t component_hash(const World& world, ComponentId component);
/// In key order.
void survey_component(const World& world, ComponentId component, std::vector<SurveyedValue>& out);

}  // namespace retick::detail
