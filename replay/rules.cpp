#include "replay/rules.hpp"

#include <string>
#include <utility>

#include "protocol/text.hpp"

namespace retick::replay {

Status check_simulation_version(const ReplayHeader& header) {
  if (header.simulation_version != kSimulationVersion) {
    return Error{ErrorCode::Unsupported,
                 "recorded with simulation version " + std::to_string(header.simulation_version) +
                     ", and this is version " + std::to_string(kSimulationVersion)};
  }
  return {};
}

Status check_game(const ReplayHeader& header, const GameDef& game) {
  RETICK_TRY(check_simulation_version(header));
  if (content_hash(game) != header.content_hash) {
    return Error{ErrorCode::Unsupported, "recorded with " + printable(header.game, 100) +
                                             " version " + std::to_string(header.game_version) +
                                             ", whose rules are not those of this " + game.name +
                                             " version " + std::to_string(game.version)};
  }
  return {};
}

Status check_game_name(const ReplayHeader& header, const GameDef& game) {
  if (header.game != game.name) {
    return Error{ErrorCode::Unsupported, "the replay is of the game \"" +
                                             printable(header.game, 100) + "\", not of \"" +
                                             game.name + "\""};
  }
  return {};
}

Result<Match> create_match(const ReplayHeader& header, std::unique_ptr<Rules> rules,
                           std::uint32_t lanes) {
  const ReplaySetup setup = header.setup.value_or(ReplaySetup{});
  return Match::create(std::move(rules),
                       {.seed = setup.seed, .lanes = lanes, .options = setup.options});
}

Status load_keyframe(Match& match, const Span& span) {
  const std::string keyframe = "the keyframe of tick " + grouped(span.first);
  if (const Status loaded = match.load(span.snapshot); !loaded) {
    return Error{ErrorCode::Damaged, keyframe + " does not load: " + loaded.error().message};
  }
  if (match.tick() != span.first || match.hash() != span.first_hash) {
    return Error{ErrorCode::Damaged, keyframe + " holds another snapshot than it says"};
  }
  return {};
}

Status advance(Match& match, const Span& span) {
  const Tick tick = match.tick() + 1;
  if (const Status advanced = match.advance(span.frame_to(tick).frame); !advanced) {
    return Error{ErrorCode::Damaged,
                 "tick " + grouped(tick) + " cannot be simulated: " + advanced.error().message};
  }
  return {};
}

Status check_hash(const Match& match, const Span& span) {
  if (match.hash() != span.hash_at(match.tick())) {
    return Error{ErrorCode::Damaged,
                 "tick " + grouped(match.tick()) + " does not give its recorded hash"};
  }
  return {};
}

}  // namespace retick::replay
