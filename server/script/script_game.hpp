// A game whose rules are TypeScript: its bundle, run in QuickJS.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "server/script/limits.hpp"
#include "sim/match/match.hpp"

namespace retick {

/// Hears each line that the rules give to `console`, on the thread that runs them.
using ScriptConsole = std::function<void(std::string_view line)>;

/// Checks the bundle and loads its geometry, which all its matches share. Each Rules that the maker
/// gives has a runtime of its own, so a throw, a loop or a leak ends one match alone.
Result<RulesMaker> load_script_game(std::shared_ptr<const Bytes> bundle,
                                    const ScriptLimits& limits = {}, ScriptConsole console = {});

/// What the game's bot would press now. The match's rules must be from load_script_game.
Result<Bytes> script_bot_input(const Match& match, PlayerId player, std::uint64_t seed);

}  // namespace retick
