// retick_verifier LANES FILE...: prints a line for each replay: "verified HASH", "skipped WHY" or
// "failed WHY".
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <span>

#include "examples/arena/arena.hpp"
#include "replay/file.hpp"
#include "replay/verify.hpp"
#include "server/script/script_game.hpp"

namespace retick {
namespace {

Result<std::unique_ptr<Rules>> rules_of(const ReplayHeader& header) {
  if (header.bundle.empty()) {
    return arena::make_rules();
  }
#ifdef RETICK_HAS_SCRIPT
  // An emulator is far slower than a room's deadlines allow for.
  const Result<RulesMaker> maker = load_script_game(std::make_shared<const Bytes>(header.bundle),
                                                    {.hook_deadline = std::chrono::minutes(1)});
  RETICK_TRY(maker);
  return (*maker)();
#else
  return Error{ErrorCode::NotFound, "this build has no QuickJS"};
#endif
}

Result<std::uint64_t> verify(const char* path, std::uint32_t lanes) {
  const Result<std::unique_ptr<replay::FileSource>> file = replay::FileSource::open(path);
  RETICK_TRY(file);
  replay::ReplayReader& reader = (*file)->reader();
  Result<std::unique_ptr<Rules>> rules = rules_of(reader.header());
  RETICK_TRY(rules);
  Result<replay::Verifier> verifier =
      replay::Verifier::create(reader, *std::move(rules), {.lanes = lanes});
  RETICK_TRY(verifier);
  for (;;) {
    const Result<bool> done = verifier->step();
    RETICK_TRY(done);
    if (*done) {
      return verifier->hash();
    }
  }
}

}  // namespace
}  // namespace retick

int main(int argc, char** argv) {
  if (argc < 2) {
    return 2;
  }
  const auto lanes = static_cast<std::uint32_t>(std::strtoul(argv[1], nullptr, 10));
  for (const char* path : std::span(argv + 2, argv + argc)) {
    if (const retick::Result<std::uint64_t> hash = retick::verify(path, lanes)) {
      std::cout << "verified " << std::hex << *hash << '\n';
    } else {
      std::cout << (hash.error().code == retick::ErrorCode::NotFound ? "skipped " : "failed ")
                << hash.error().message << '\n';
    }
  }
}
