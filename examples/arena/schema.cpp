// The field lists that describe schema.hpp's structs to the engine and to the page.
#include "examples/arena/schema.hpp"

namespace retick::arena {
namespace {

using enum FieldType;

std::vector<ComponentDef> components() {
  constexpr ComponentScope kOnBody = ComponentScope::Body;
  return {
      {"round", {{"number", U32}, {"endsAt", U32}, {"winner", U32}}},
      {"player",
       {{"ball", Body},
        {"facing", F32, 2},
        {"joinedAt", U32},
        {"respawnAt", U32},
        {"dashReadyAt", U32},
        {"fireReadyAt", U32},
        {"dashes", U32},
        {"score", U32},
        {"knockouts", U32},
        {"wins", U32}}},
      {"name", {{"text", U8, sizeof(Name)}}},
      {"crate", {{"home", U32}, {"points", U32}, {"falls", U32}}, kOnBody},
      {"ball", {{"player", U32}}, kOnBody},
      {"shot", {{"player", U32}, {"expiresAt", U32}}, kOnBody},
      {"touch", {{"player", U32}, {"at", U32}}, kOnBody},
      {"lost", {{"at", U32}}, kOnBody},
  };
}

std::vector<EventDef> events() {
  return {
      {"fired", {{"player", U32}}},
      {"dashed", {{"player", U32}}},
      {"scored", {{"player", U32}, {"points", U32}, {"position", F32, 3}}},
      {"knockedOut", {{"player", U32}, {"by", U32}, {"points", U32}, {"position", F32, 3}}},
      {"roundOver", {{"winner", U32}}},
  };
}

}  // namespace

const GameDef& game_def() {
  static const GameDef kDef{
      .name = "arena",
      .version = 1,
      .tick_rate = kTickRate,
      .max_players = kMaxPlayers,
      // Metre-wide things seen from afar look weightless under real gravity.
      .settings = {.gravity = {0, -18, 0}, .sleep_speed = 0.1F},
      .input = {{"move", Axis, 2}, {"aim", Axis, 2}, {"dash", Button}, {"fire", Button}},
      .components = components(),
      .events = events(),
  };
  return kDef;
}

}  // namespace retick::arena
