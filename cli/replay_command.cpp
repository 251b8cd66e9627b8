// `retick replay`: works on recorded matches.
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <memory>
#include <string>
#include <system_error>

#include "cli/commands.hpp"
#include "protocol/text.hpp"
#include "protocol/zlib.hpp"
#include "replay/chunks.hpp"
#include "replay/verify.hpp"

namespace retick::cli {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{64} << 10U;

Result<std::unique_ptr<Rules>> recorded_rules(const ReplayHeader& header) {
  const Result<Game> game = header.bundle.empty() ? built_in_game(printable(header.game, 100))
                                                  : bundled_game(header.bundle);
  RETICK_TRY(game);
  return game->make_rules();
}

Result<VerifiedReplay> verify_file(const std::string& path) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  ReplayVerifier verifier(recorded_rules);
  Bytes piece(kPieceBytes);
  while (file && std::ferror(file.get()) == 0) {
    if (verifier.failed() || std::feof(file.get()) != 0) {
      return verifier.finish();
    }
    verifier.feed(ByteView(piece).first(std::fread(piece.data(), 1, piece.size(), file.get())));
    while (const std::optional<Deflated> chunk = verifier.take_deflated()) {
      verifier.inflated(inflate_bytes(*chunk));
    }
  }
  return Error{ErrorCode::Io, std::generic_category().message(errno)};
}

void verify(const std::string& path) {
  const Result<VerifiedReplay> replay = verify_file(path);
  if (!replay) {
    throw std::runtime_error(printable(path + ": " + replay.error().message));
  }
  std::printf("%s: verified ticks %s-%s of %s; the last hash is %016" PRIx64 "\n",
              printable(path).c_str(), replay::grouped(replay->first_tick).c_str(),
              replay::grouped(replay->last_tick).c_str(), printable(replay->header.game).c_str(),
              replay->last_hash);
}

}  // namespace

void add_replay_command(CLI::App& app) {
  CLI::App* replay = app.add_subcommand("replay", "Work on a recorded match");
  replay->require_subcommand(1);

  auto path = std::make_shared<std::string>();
  CLI::App* command =
      replay->add_subcommand("verify", "Simulate a replay again and compare every recorded hash");
  command->add_option("file", *path, "The replay")->required();
  command->callback([path] { verify(*path); });
}

}  // namespace retick::cli
