// From what --game says to a game.
#include "cli/find_game.hpp"

#include <cerrno>
#include <cstdio>
#include <mutex>
#include <system_error>
#include <utility>

#include "protocol/bundle.hpp"
#include "protocol/rate_limit.hpp"
#include "server/host/clock.hpp"
#include "server/host/log.hpp"
#include "server/script/script_game.hpp"

namespace retick::cli {
namespace {

/// Rules that print in every tick of every room must not drown the log.
void log_console(std::string_view line) {
  static std::mutex mutex;
  static RateLimit lines(100, 1000);
  const std::scoped_lock lock(mutex);
  if (lines.allows(1, host::now())) {
    host::log(host::LogLevel::Info, "console", {{"text", line.substr(0, 4096)}});
  }
}

}  // namespace

Result<Bytes> read_file(const std::filesystem::path& path, std::size_t most_bytes) {
  constexpr std::size_t kPieceBytes = 65'536;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  Bytes bytes;
  while (file && std::ferror(file.get()) == 0) {
    if (bytes.size() > most_bytes) {
      return Error{ErrorCode::LimitReached,
                   "it passes the limit of " + std::to_string(most_bytes) + " bytes"};
    }
    if (std::feof(file.get()) != 0) {
      return bytes;
    }
    const std::size_t size = bytes.size();
    bytes.resize(size + kPieceBytes);
    bytes.resize(size + std::fread(&bytes[size], 1, kPieceBytes, file.get()));
  }
  return Error{ErrorCode::Io, std::generic_category().message(errno)};
}

Result<Game> bundled_game(Bytes bundle, const ScriptLimits& limits) {
  auto file = std::make_shared<const Bytes>(std::move(bundle));
  const Result<RulesMaker> maker = load_script_game(file, limits, log_console);
  RETICK_TRY(maker);
  const Result<std::unique_ptr<Rules>> rules = (*maker)();
  RETICK_TRY(rules);
  return Game{.name = (*rules)->def().name,
              .make_rules = *maker,
              .bot = script_bot_input,
              .bundle = std::move(file)};
}

Result<Game> built_in_game(const std::string& name) {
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

Result<Game> find_game(const std::string& name, const ScriptLimits& limits,
                       const std::filesystem::path& folder) {
  Result<Game> built_in = built_in_game(name);
  const std::filesystem::path path = folder / name;
  std::error_code unused;
  if (built_in) {
    return built_in;
  }
  if (name.find_first_of("./") == std::string::npos && !exists(path, unused)) {
    return Error{ErrorCode::NotFound, built_in.error().message + "; or give the path of a bundle"};
  }
  Result<Bytes> bytes = read_file(path, kMaxBundleBytes);
  Result<Game> game = bytes ? bundled_game(*std::move(bytes), limits) : bytes.error();
  if (!game) {
    return Error{game.error().code, path.string() + ": " + game.error().message};
  }
  return game;
}

}  // namespace retick::cli
