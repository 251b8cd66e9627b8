// `retick serve`: hosts games' rooms and their pages.
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <system_error>

#include "cli/commands.hpp"
#include "cli/executable.hpp"
#include "cli/serve_settings.hpp"

namespace retick::cli {
namespace {

namespace fs = std::filesystem;

struct ServeOptions {
  ServeSettings settings;
  std::vector<Setting> table = settings_of(settings);
  std::map<std::string, std::string> flags;  ///< By key.
  fs::path config;
  std::vector<std::string> games;
  fs::path page;
};

/// Rooms are of use without their page, so a missing one is only a warning.
fs::path default_page(const Game& game) {
  const fs::path folder = (executable_folder() / game.page).lexically_normal();
  std::error_code error;
  if (game.page.empty()) {
    return {};
  }
  if (!fs::is_directory(folder, error)) {
    host::log(host::LogLevel::Warning, "serving no page; see --static",
              {{"missing", folder.string()}});
    return {};
  }
  return folder;
}

/// A flag wins over a variable, and a variable over the file.
void gather_settings(ServeOptions& options) {
  std::vector<GameSetting>& games = options.settings.games;
  if (!options.config.empty()) {
    or_throw(read_config(options.config, options.table, games));
  }
  for (const Setting& setting : options.table) {
    const auto flag = options.flags.find(setting.key);
    const char* variable = std::getenv(setting.variable().c_str());
    const bool flagged = flag != options.flags.end();
    if (!flagged && (variable == nullptr || *variable == '\0')) {
      continue;
    }
    if (const Status set = setting.set(flagged ? flag->second : variable); !set) {
      throw std::runtime_error((flagged ? setting.flag() : setting.variable()) + " " +
                               set.error().message);
    }
  }
  if (!options.games.empty()) {
    games.clear();
  }
  for (const std::string& game : options.games) {
    games.push_back({.game = game});
  }
  if (!options.page.empty() && !games.empty()) {
    games.front().page = options.page;
  }
}

void serve(ServeOptions& options) {
  // A log whose reader has gone, or a replay past the limit on file sizes, must not end the
  // matches.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  raise_file_limit();
  gather_settings(options);
  ServeSettings& settings = options.settings;
  host::configure_log(settings.log_format, settings.log_level);
  if (settings.no_replays) {
    settings.host.replays.clear();
  }
  std::string names;
  for (const GameSetting& setting : settings.games) {
    const Game game = or_throw(find_game(setting.game, settings.script, setting.folder));
    settings.host.games.push_back({.name = setting.name.empty() ? game.name : setting.name,
                                   .make_rules = game.make_rules,
                                   .bundle = game.bundle,
                                   .page = setting.page.empty() ? default_page(game) : setting.page,
                                   .options = setting.options});
    names += (names.empty() ? "" : ", ") + settings.host.games.back().name;
  }
  Host host = or_throw(Host::listen(std::move(settings.host)));
  std::printf("serving %s at %s\n", names.c_str(), host.url().c_str());
  std::fflush(stdout);
  host.run();
}

}  // namespace

void add_serve_command(CLI::App& app) {
  auto options = std::make_shared<ServeOptions>();
  CLI::App* command = app.add_subcommand("serve", "Host games' rooms and their pages");
  command->footer(
      "--max-rooms is also max_rooms in the config file and RETICK_MAX_ROOMS, and so on.\n"
      "Those that start with --limits- and --script- go in the tables [limits] and [script].");
  command->add_option("--config", options->config, "A TOML file of settings")
      ->envname("RETICK_CONFIG");
  command
      ->add_option("--game", options->games,
                   "A bundle's path or a built-in game's name; repeat for several")
      ->envname("RETICK_GAME");
  command->add_option("--static", options->page, "The folder to serve as the first game's page")
      ->envname("RETICK_STATIC");
  for (const Setting& setting : options->table) {
    const CLI::callback_t keep = [flags = &options->flags,
                                  key = setting.key](const CLI::results_t& given) {
      (*flags)[key] = given.back();
      return true;
    };
    CLI::Option* option = command->add_option(setting.flag(), keep, setting.help);
    if (setting.kind == Setting::Kind::Flag) {
      option->expected(0)->default_str("true");
    } else {
      option->type_name(setting.kind == Setting::Kind::Number ? "NUMBER" : "TEXT");
    }
  }
  command->callback([options] { serve(*options); });
}

}  // namespace retick::cli
