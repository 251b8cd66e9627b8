// From what --game says to a game.
#pragma once

#include <filesystem>
#include <string>

#include "cli/game.hpp"
#include "server/script/limits.hpp"

namespace retick::cli {

/// `name` is a built-in game's, or the path of a bundle from `folder`. The error lists the games
/// that there are.
Result<Game> find_game(const std::string& name, const ScriptLimits& limits = {},
                       const std::filesystem::path& folder = {});
Result<Game> built_in_game(const std::string& name);
Result<Game> bundled_game(Bytes bundle, const ScriptLimits& limits = {});

/// An error does not name the file.
Result<Bytes> read_file(const std::filesystem::path& path, std::size_t most_bytes);

}  // namespace retick::cli
