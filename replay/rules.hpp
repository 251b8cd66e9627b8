// Runs a replay's frames through the rules that recorded them.
#pragma once

#include <memory>

#include "replay/span.hpp"

namespace retick::replay {

Status check_simulation_version(const ReplayHeader& header);
/// Says why this release and this game cannot reproduce a replay, if they cannot.
Status check_game(const ReplayHeader& header, const GameDef& game);
Status check_game_name(const ReplayHeader& header, const GameDef& game);

/// With the recorded seed and options, if the replay has them.
Result<Match> create_match(const ReplayHeader& header, std::unique_ptr<Rules> rules,
                           std::uint32_t lanes = 0);
/// Also checks the snapshot against the keyframe's tick and hash.
Status load_keyframe(Match& match, const Span& span);
/// Advances by the span's next frame, and compares no hash.
Status advance(Match& match, const Span& span);
/// Compares the match's hash with the one recorded for its tick.
Status check_hash(const Match& match, const Span& span);

}  // namespace retick::replay
