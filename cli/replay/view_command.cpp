// `retick replay view`: serves the viewer's page, and one replay, to this machine alone.
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

#include "cli/executable.hpp"
#include "cli/replay/replays.hpp"
#include "server/host/net/network.hpp"
#include "server/host/paths.hpp"

#ifdef __APPLE__
extern char** environ;
#endif

namespace retick::cli {
namespace {

namespace fs = std::filesystem;

struct ViewSettings {
  std::string file;
  std::string game;
  std::uint16_t port = 0;
  bool open = isatty(STDOUT_FILENO) != 0;
};

struct Site {
  fs::path page;
  fs::path replay;
  fs::path game;

  [[nodiscard]] host::Response answer(const host::Request& request) const {
    // Another site could point a name of its own at this machine, and read the replay through it.
    const std::string_view host = request.header("host");
    const std::string_view name = host.substr(0, host.rfind(':'));
    if (name != "127.0.0.1" && name != "localhost") {
      return {.status = 403, .text = "the viewer answers only to localhost\n"};
    }
    const std::string_view path =
        std::string_view(request.target).substr(0, request.target.find('?'));
    if (path == "/replay" || path == "/game") {
      const fs::path& file = path == "/replay" ? replay : game;
      const host::Headers headers{{"X-File-Name", host::encode_name(file.filename().string())}};
      return file.empty()
                 ? host::Response{.status = 204}
                 : host::Response{
                       .type = "application/octet-stream", .file = file, .headers = headers};
    }
    if (const std::optional<fs::path> file = host::page_file(page, path)) {
      return {.type = std::string(host::mime_type(*file)), .file = *file};
    }
    return {.status = 404, .text = "not found\n"};
  }
};

fs::path viewer_page() {
  // In the npm package, in a checkout, and under an installed prefix.
  for (const char* place :
       {"../../viewer", "../../client-wasm/dist/viewer", "../share/retick/viewer"}) {
    std::error_code missing;
    const fs::path index = fs::canonical(executable_folder() / place / "index.html", missing);
    if (!missing) {
      return index.parent_path();
    }
  }
  throw std::runtime_error(
      "the viewer's page is not beside this program: use npx retick replay view");
}

/// A built-in game's wasm module lies beside its page.
fs::path module_of(const ReplayHeader& header) {
  const Result<Game> game = built_in_game(header.game);
  if (!header.bundle.empty() || !game || game->page.empty()) {
    return {};
  }
  const fs::path module = executable_folder() / game->page / (game->name + ".wasm");
  std::error_code unused;
  return fs::is_regular_file(module, unused) ? module : fs::path();
}

/// The address has been printed, so a machine with no browser loses nothing.
void open_browser(std::string url) {
#ifdef __APPLE__
  std::string opener = "open";
#else
  std::string opener = "xdg-open";
#endif
  std::array<char*, 3> arguments{opener.data(), url.data(), nullptr};
  posix_spawnp(nullptr, opener.c_str(), nullptr, nullptr, arguments.data(), environ);
}

void run_viewer(const ViewSettings& settings) {
  std::signal(SIGPIPE, SIG_IGN);
  Site site{viewer_page(), settings.file, settings.game};
  if (!settings.file.empty()) {
    const OpenReplay replay(settings.file);
    replay.warn();
    site.game = site.game.empty() ? module_of(replay.reader().header()) : site.game;
  }
  constexpr std::size_t kMostConnections = 256;
  const std::unique_ptr<host::Network> network = or_throw(host::Network::listen({
      .address = "127.0.0.1",
      .port = settings.port,
      .max_connections = kMostConnections,
      .max_connections_per_address = kMostConnections,
      .serve = [&](const auto& exchange) { exchange->respond(site.answer(exchange->request())); },
  }));
  for (const int signal : {SIGINT, SIGTERM}) {
    network->on_signal(signal, [&] { network->stop(); });
  }
  const std::string url = "http://" + network->authority() + "/";
  std::cout << "the viewer is at " << url << '\n' << std::flush;
  if (settings.open) {
    open_browser(url);
  }
  network->run();
}

}  // namespace

void add_view_command(CLI::App& replay) {
  auto settings = std::make_shared<ViewSettings>();
  CLI::App* command = replay.add_subcommand("view", "Watch a replay in the browser");
  command->add_option("file", settings->file, "The replay; the page also takes a dropped one");
  command->add_option("--game", settings->game, "The wasm module of a game in C++, or a bundle")
      ->check(CLI::ExistingFile);
  command->add_option("--port", settings->port, "A free one unless given");
  command->add_flag("--open,!--no-open", settings->open,
                    "Open the browser, as it does unasked in a terminal");
  command->callback([settings] { run_viewer(*settings); });
}

}  // namespace retick::cli
