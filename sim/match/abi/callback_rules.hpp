// Rules whose hooks are one function, so that another language can supply them through the C ABI.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "sim/match/rules.hpp"

namespace retick::abi {

/// The numbers are part of the C ABI: add, never renumber.
enum class Hook : std::uint8_t { Setup = 0, Join = 1, Leave = 2, Command = 3, Tick = 4 };

struct HookCall {
  Hook hook = Hook::Tick;
  Turn* turn = nullptr;
  PlayerId player{};
  ByteView data;
};

std::unique_ptr<Rules> make_callback_rules(GameDef game,
                                           std::function<Status(const HookCall&)> hooks);

/// Turn::input for a caller that may name a player who is not in the match.
Result<ByteView> checked_input(const Turn& turn, PlayerId player);

}  // namespace retick::abi
