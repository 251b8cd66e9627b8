// Rules: what a game supplies.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/match/frame.hpp"
#include "sim/world/world.hpp"

namespace retick {

/// An event type: its position in GameDef::events.
enum class EventId : std::uint16_t {};

struct EventDef {
  std::string name;
  Layout layout;
};

struct GameDef {
  std::string name;
  std::uint32_t version = 1;  ///< Raise it whenever the rules change a result.
  std::uint32_t tick_rate = 60;
  std::uint16_t max_players = 8;
  Settings settings;  ///< Its time_step is replaced by 1 / tick_rate.
  Layout input;
  std::vector<ComponentDef> components;  ///< ComponentId{n} is components[n].
  std::vector<EventDef> events;
  /// Hulls, meshes and height fields that every player has, so that snapshots only name them.
  std::vector<Geometry> level;
  /// Of rules that are data, as a script is. It joins the content hash, so no version need rise.
  std::uint64_t code_hash = 0;
};

/// What the rules can reach while a frame is applied.
class Turn {
 public:
  virtual ~Turn() = default;

  virtual World& world() = 0;
  /// The players in the match, in slot order.
  [[nodiscard]] virtual std::span<const PlayerId> players() const = 0;
  /// This frame's input, in GameDef::input's layout.
  [[nodiscard]] virtual ByteView input(PlayerId player) const = 0;
  /// Tells the page that something happened. `subject` is below 2^48 and names the happening with
  /// no tick in it, as a projectile's id does, so that a rollback that moves it by a tick does not
  /// make it a new event.
  virtual Status emit(EventId type, std::uint64_t subject, ByteView value) = 0;
  /// MatchDef::options during setup, and empty after it. Keep what matters in a component.
  [[nodiscard]] virtual std::string_view options() const = 0;
  /// Makes this tick the match's last. `result` is JSON, of at most 16 KiB.
  virtual Status finish(std::string_view result) = 0;
};

/// A game's rules. They keep all their state in the world's components and none in themselves,
/// because any tick may be run again or be the first after a snapshot. An error ends the match.
class Rules {
 public:
  virtual ~Rules() = default;

  [[nodiscard]] virtual const GameDef& def() const = 0;
  /// Builds the level. Runs once, when the match is made.
  virtual Status setup(Turn& turn) = 0;
  virtual Status join(Turn& /*turn*/, PlayerId /*player*/, ByteView /*data*/) { return {}; }
  virtual Status leave(Turn& /*turn*/, PlayerId /*player*/) { return {}; }
  /// `data` comes from a client and can be anything.
  virtual Status command(Turn& /*turn*/, PlayerId /*player*/, ByteView /*data*/) { return {}; }
  /// Runs before every step.
  virtual Status tick(Turn& turn) = 0;
  /// The part of the world that a player's client predicts; nothing for all of it.
  [[nodiscard]] virtual std::optional<Focus> focus(const World& /*world*/,
                                                   PlayerId /*player*/) const {
    return std::nullopt;
  }
  /// The game bundle that these rules were loaded from, which a replay carries. Empty for C++.
  [[nodiscard]] virtual ByteView bundle() const { return {}; }
};

/// Makes the rules of one match. It may be called from any thread.
using RulesMaker = std::function<Result<std::unique_ptr<Rules>>()>;

}  // namespace retick
