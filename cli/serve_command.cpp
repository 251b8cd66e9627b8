// `retick serve`: hosts a game's rooms and its page.
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>

#include "cli/commands.hpp"
#include "server/host/host.hpp"
#include "server/host/log.hpp"

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace retick::cli {
namespace {

namespace fs = std::filesystem;

struct ServeOptions {
  std::string game;
  HostDef host{.port = 8080, .replays = "replays"};
  bool no_replays = false;
};

/// Empty if the system does not say.
fs::path executable_folder() {
#ifdef __APPLE__
  std::string path(4096, '\0');
  auto size = static_cast<std::uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
#else
  const std::string path = "/proc/self/exe";
#endif
  std::error_code error;
  return fs::canonical(path.c_str(), error).parent_path();
}

/// Rooms are of use without their page, so a missing one is only a warning.
fs::path default_page(const Game& game) {
  const fs::path folder = (executable_folder() / game.page).lexically_normal();
  std::error_code error;
  if (game.page.empty()) {
    return {};
  }
  if (!fs::is_directory(folder, error)) {
    host::log_warning("serving no page: " + folder.string() + " is not there; see --static");
    return {};
  }
  return folder;
}

void serve(ServeOptions options) {
  // A log whose reader has gone, or a replay past the limit on file sizes, must not end the
  // matches.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  const Game game = or_throw(find_game(options.game));
  options.host.make_rules = game.make_rules;
  if (options.host.page.empty()) {
    options.host.page = default_page(game);
  }
  if (options.no_replays) {
    options.host.replays.clear();
  }
  Host host = or_throw(Host::listen(std::move(options.host)));
  std::printf("serving %s at http://%s/\n", game.name.c_str(), host.authority().c_str());
  std::fflush(stdout);
  host.run();
}

}  // namespace

void add_serve_command(CLI::App& app) {
  auto options = std::make_shared<ServeOptions>();
  HostDef& host = options->host;
  CLI::App* command = app.add_subcommand("serve", "Host a game's rooms and its page");
  command->option_defaults()->always_capture_default();
  command->add_option("--game", options->game, "The game to host")->required();
  command->add_option("--host", host.address, "The address to listen on");
  command->add_option("--port", host.port, "The port; 0 takes a free one")
      ->check(CLI::Range(0, 65535));
  CLI::Option* replays =
      command->add_option("--replays", host.replays, "The folder that matches are recorded in");
  command->add_flag("--no-replays", options->no_replays, "Record nothing")->excludes(replays);
  command->add_option("--static", host.page, "The folder to serve in place of the game's page");
  command->add_option("--threads", host.threads, "Threads for rooms; 0 for one on each core")
      ->check(CLI::Range(0, 1024));
  command->add_option("--max-rooms", host.max_rooms, "Rooms at a time")
      ->check(CLI::Range(1, 1'000'000));
  command->add_option("--max-connections", host.max_connections, "Connections at a time")
      ->check(CLI::Range(1, 1'000'000));
  command->callback([options] { serve(*options); });
}

}  // namespace retick::cli
