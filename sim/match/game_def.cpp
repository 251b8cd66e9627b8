// Checks a game's definition, hashes it, and turns it into a world's.
#include "sim/match/game_def.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <string_view>

#include "sim/base/xxh3.hpp"
#include "sim/geometry/collider.hpp"

namespace retick {
namespace {

constexpr std::string_view kReservedPrefix = "match.";
constexpr std::uint32_t kMaxTickRate = 1000;
constexpr std::uint16_t kMaxPlayers = 1024;
constexpr std::size_t kMaxEventTypes = 1024;

Error invalid(const GameDef& game, const std::string& cause) {
  return {ErrorCode::InvalidArgument, "game \"" + game.name + "\": " + cause};
}

Status validate_events(const GameDef& game) {
  if (game.events.size() > kMaxEventTypes) {
    return invalid(game, "more than " + std::to_string(kMaxEventTypes) + " event types");
  }
  for (const EventDef& event : game.events) {
    if (event.name.empty()) {
      return invalid(game, "an event has no name");
    }
    if (std::ranges::count(game.events, event.name, &EventDef::name) > 1) {
      return invalid(game, "two events are named \"" + event.name + "\"");
    }
    if (const Status layout = event.layout.validate(); !layout) {
      return invalid(game, "event \"" + event.name + "\": " + layout.error().message);
    }
  }
  return {};
}

/// Everything is prefixed by its length, so no two definitions give the same bytes.
class Description {
 public:
  void number(std::uint64_t value) {
    for (unsigned shift = 0; shift < 64; shift += 8) {
      bytes_.push_back(static_cast<std::uint8_t>(value >> shift));
    }
  }

  void text(const std::string& value) {
    number(value.size());
    bytes_.insert(bytes_.end(), value.begin(), value.end());
  }

  void layout(const Layout& value) {
    number(value.fields().size());
    for (const Field& field : value.fields()) {
      text(field.name);
      number(static_cast<std::uint8_t>(field.type));
      number(field.count);
    }
  }

  void settings(const Settings& s) {
    number(s.substeps);
    number(s.sleep ? 1 : 0);
    for (const float value : {s.gravity.x, s.gravity.y, s.gravity.z, s.sleep_speed, s.sleep_delay,
                              s.contact_hertz, s.contact_damping_ratio, s.max_push_speed,
                              s.bounce_speed, s.max_speed, s.max_angular_speed, s.hit_speed}) {
      number(std::bit_cast<std::uint32_t>(value));
    }
  }

  [[nodiscard]] std::uint64_t hash() const { return xxh3(bytes_.data(), bytes_.size()); }

 private:
  Bytes bytes_;
};

}  // namespace

Status detail::validate(const GameDef& game) {
  if (game.name.empty()) {
    return Error{ErrorCode::InvalidArgument, "the game has no name"};
  }
  if (game.tick_rate < 1 || game.tick_rate > kMaxTickRate) {
    return invalid(game, "tick_rate must be from 1 to " + std::to_string(kMaxTickRate));
  }
  if (game.max_players < 1 || game.max_players > kMaxPlayers) {
    return invalid(game, "max_players must be from 1 to " + std::to_string(kMaxPlayers));
  }
  if (const Status layout = game.input.validate(); !layout) {
    return invalid(game, "input: " + layout.error().message);
  }
  for (const ComponentDef& component : game.components) {
    if (component.name.starts_with(kReservedPrefix)) {
      return invalid(game, "component \"" + component.name + "\": names that start with \"" +
                               std::string(kReservedPrefix) + "\" are reserved");
    }
  }
  return validate_events(game);
}

WorldDef detail::world_def(const GameDef& game, const MatchDef& def) {
  WorldDef world{.settings = game.settings,
                 .seed = def.seed,
                 .components = game.components,
                 .level = game.level,
                 .history = def.history,
                 .lanes = def.lanes,
                 .executor = def.executor};
  world.settings.time_step = 1.0F / static_cast<float>(game.tick_rate);
  const std::string prefix(kReservedPrefix);
  world.components.push_back({.name = prefix + "player", .layout = {{"present", FieldType::Bool}}});
  for (const EventDef& event : game.events) {
    world.components.push_back({.name = prefix + "event." + event.name, .layout = event.layout});
  }
  world.components.push_back(
      {.name = prefix + "result",
       .layout = {{"size", FieldType::U8}, {"text", FieldType::U8, sizeof(ResultPart::text)}}});
  return world;
}

std::uint64_t content_hash(const GameDef& game) {
  Description description;
  description.text(game.name);
  description.number(game.version);
  description.number(game.code_hash);
  description.number(game.tick_rate);
  description.number(game.max_players);
  description.settings(game.settings);
  description.layout(game.input);
  description.number(game.components.size());
  for (const ComponentDef& component : game.components) {
    description.text(component.name);
    description.layout(component.layout);
    description.number(static_cast<std::uint8_t>(component.scope));
  }
  description.number(game.events.size());
  for (const EventDef& event : game.events) {
    description.text(event.name);
    description.layout(event.layout);
  }
  description.number(game.level.size());
  for (const Geometry& geometry : game.level) {
    const GeometryBlock* block = detail::block_of(geometry);
    description.number(block == nullptr ? 0 : block->hash());
  }
  return description.hash();
}

}  // namespace retick
