// `retick replay verify`: simulates replays again and compares every hash.
#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <vector>

#include "cli/replay/replays.hpp"
#include "protocol/text.hpp"
#include "replay/verify.hpp"

namespace retick::cli {
namespace {

struct VerifySettings {
  std::vector<std::string> paths;
  std::string game;
  bool progress = isatty(STDERR_FILENO) != 0;
};

/// One line of standard error, which is blank again when the bar goes.
class ProgressBar {
 public:
  explicit ProgressBar(bool shown) : shown_(shown) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { draw(""); }

  void show(std::uint64_t done, std::uint64_t all) {
    constexpr std::uint64_t kCells = 40;
    const std::uint64_t percent = all == 0 ? 100 : std::min<std::uint64_t>(100 * done / all, 100);
    draw(fmt::format("[{:{}}] {:3}%", std::string(percent * kCells / 100, '#'), kCells, percent));
  }

 private:
  void draw(const std::string& line) {
    if (shown_ && line != line_) {
      std::cerr << '\r' << (line.empty() ? std::string(line_.size(), ' ') + '\r' : line);
      line_ = line;
    }
  }

  bool shown_;
  std::string line_;
};

std::vector<std::string> replays_in(const std::string& path) {
  if (std::error_code unused; !std::filesystem::is_directory(path, unused)) {
    return {path};
  }
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
    if (entry.path().extension() == ".replay" && !entry.is_directory()) {
      files.push_back(entry.path().string());
    }
  }
  if (files.empty()) {
    throw std::runtime_error(printable(path) + " holds no .replay file");
  }
  std::ranges::sort(files);
  return files;
}

std::string verify_one(const std::string& path, const std::optional<Game>& game, bool progress) {
  const OpenReplay replay(path);
  replay::ReplayReader& reader = replay.reader();
  replay::Verifier verifier = replay.value(replay::Verifier::create(
      reader, replay.value(game ? game->make_rules() : recorded_rules(reader.header())),
      {.any_rules = game.has_value()}));
  ProgressBar bar(progress);
  do {
    bar.show(verifier.tick() - reader.first_tick(), reader.last_tick() - reader.first_tick());
  } while (!replay.value(verifier.step()));
  return fmt::format("{}: verified ticks {} of {}; the last hash is {}", path,
                     replay::tick_range(reader.first_tick(), verifier.tick()), reader.header().game,
                     hash_text(verifier.hash()));
}

void verify_all(const VerifySettings& settings) {
  std::optional<Game> game;
  if (!settings.game.empty()) {
    game = or_throw(find_game(settings.game));
  }
  bool failed = false;
  for (const std::string& given : settings.paths) {
    for (const std::string& path : replays_in(given)) {
      try {
        std::cout << printable(verify_one(path, game, settings.progress)) << '\n' << std::flush;
      } catch (const std::runtime_error& error) {
        std::cerr << "retick: " << error.what() << '\n';
        failed = true;
      }
    }
  }
  if (failed) {
    throw CLI::RuntimeError(1);
  }
}

}  // namespace

void add_verify_command(CLI::App& replay) {
  auto settings = std::make_shared<VerifySettings>();
  CLI::App* command =
      replay.add_subcommand("verify", "Simulate replays again and compare every recorded hash");
  command->add_option("files", settings->paths, "Replays, or folders of them")->required();
  command->add_option("--game", settings->game,
                      "Use these rules in place of the recorded ones: a bundle's path or a "
                      "built-in game's name");
  command->add_flag("--progress,!--no-progress", settings->progress,
                    "Draw a progress bar, which a terminal gets unasked");
  command->callback([settings] { verify_all(*settings); });
}

}  // namespace retick::cli
