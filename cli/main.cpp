// The `retick` program: parses the command line and reports errors.
#include <cstdio>
#include <exception>
#include <string>

#include "cli/commands.hpp"

namespace retick::cli {

Result<Game> find_game(const std::string& name, const ScriptLimits& /*limits*/) {
  std::string known;
  for (Game& game : built_in_games()) {
    if (game.name == name) {
      return std::move(game);
    }
    known += (known.empty() ? "" : ", ") + game.name;
  }
  return Error{ErrorCode::NotFound,
               "no game is named \"" + name + "\"; this program has: " + known};
}

namespace {

int run(int argc, char** argv) {
  CLI::App app("Deterministic lockstep for multiplayer browser games with real physics", "retick");
  app.set_version_flag("--version", "retick " RETICK_VERSION " (simulation version " +
                                        std::to_string(kSimulationVersion) + ")");
  app.require_subcommand(1);
  app.failure_message([](const CLI::App* /*app*/, const CLI::Error& error) {
    return "retick: " + std::string(error.what()) + "\nRun with --help for more information.\n";
  });
  add_serve_command(app);
  add_load_command(app);
  add_replay_command(app);
  add_sim_command(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  }
  return 0;
}

}  // namespace
}  // namespace retick::cli

int main(int argc, char** argv) {
  try {
    return retick::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "retick: %s\n", error.what());
    return 1;
  }
}
