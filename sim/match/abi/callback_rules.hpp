// Rules whose hooks are one function, so that another language can supply them through the C ABI.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "sim/match/match.hpp"

namespace retick::abi {

/// The numbers are part of the C ABI: add, never renumber.
enum class Hook : std::uint8_t { Setup = 0, Join = 1, Leave = 2, Command = 3, Tick = 4 };

struct HookCall {
  Hook hook = Hook::Tick;
  Turn* turn = nullptr;
  PlayerId player{};
  ByteView data;
};

/// Where the rules of matches, clients and rooms come from.
class Game {
 public:
  using Maker = std::function<std::unique_ptr<Rules>()>;

  explicit Game(Maker make) : make_(std::move(make)), def_(make_()->def()) {}
  static Game create(GameDef def, Bytes bundle, std::function<Status(const HookCall&)> hooks);
  static void fail(std::string message);

  [[nodiscard]] const GameDef& def() const { return def_; }
  [[nodiscard]] std::unique_ptr<Rules> make_rules() const { return make_(); }

 private:
  Maker make_;
  GameDef def_;
};

/// For a handle that came through the ABI, and so may be null.
Result<std::unique_ptr<Rules>> rules_of(const Game* game);
Result<Match> create_match(const Game* game, const MatchDef& def);

/// Rules that cannot return a focus keep it in a component named "game.focus", keyed by slot, with
/// the fields `body` and `radius` (f32).
std::optional<Focus> stored_focus(const GameDef& game, const World& world, PlayerId player);

/// Turn::input for a caller that may name a player who is not in the match.
Result<ByteView> checked_input(const Turn& turn, PlayerId player);

}  // namespace retick::abi
