// A quick look at every body, for a recorder that must notice any change. Not a public header.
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

/// In id order. It reads the hashes that the state keeps, and none of the records.
void survey_bodies(const World& world, std::vector<SurveyedBody>& out);

}  // namespace retick::detail
