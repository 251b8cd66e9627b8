// The `retick` program: parses the command line and reports errors.
#include <cstdio>
#include <exception>
#include <string>

#include "cli/commands.hpp"

namespace retick::cli {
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
  add_match_command(app);
  add_netsim_command(app);
  add_ticket_command(app);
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
