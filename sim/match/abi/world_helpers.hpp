// What the C ABI of World offers beyond the class itself.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sim/world/world.hpp"

namespace retick::abi {

template <class Member>
Result<Member> member_of(const Result<BodyState>& state, Member BodyState::* member) {
  RETICK_TRY(state);
  return (*state).*member;
}

/// Filtered here, because making an object costs a script more than anything else that it does.
std::vector<WorldEvent> events_of(const World& world, std::uint32_t types);

/// Seven numbers for each body, so that a page crosses the ABI once a frame, not once a body.
Result<std::vector<double>> gather_poses(const World& world, std::span<const BodyId> bodies);

/// World::cast_rays on plain numbers, which JavaScript can move in one copy. query-types.mjs gives
/// their order.
Result<std::vector<double>> cast_flat_rays(const World& world, std::span<const double> rays,
                                           const QueryFilter& filter);

std::unique_ptr<StageObserver> make_stage_observer(std::function<Status(const Stage&)> finished);

}  // namespace retick::abi
