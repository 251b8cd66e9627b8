// The commands of the `retick` program, one to a file, and what they share.
#pragma once

#include <CLI/CLI.hpp>
#include <stdexcept>
#include <string>
#include <utility>

#include "cli/game.hpp"
#include "server/script/limits.hpp"

namespace retick::cli {

// Each adds a subcommand whose callback does the work. A callback fails by throwing: main prints
// "retick: " and the message, and exits with 1.
void add_serve_command(CLI::App& app);
void add_load_command(CLI::App& app);
void add_replay_command(CLI::App& app);
void add_sim_command(CLI::App& app);

/// The value, or the error as an exception.
template <class T>
T or_throw(Result<T> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  return std::move(*result);
}

/// `name` is a built-in game's, or the path of a bundle. The error lists the games that there are.
Result<Game> find_game(const std::string& name, const ScriptLimits& limits = {});

}  // namespace retick::cli
