// Verifies a replay by simulating it again. It does no I/O and holds one chunk at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "protocol/deflated.hpp"
#include "replay/header.hpp"
#include "sim/match/rules.hpp"

namespace retick {

/// Makes the rules that a replay was recorded with, or says why it cannot.
using RulesFinder = std::function<Result<std::unique_ptr<Rules>>(const ReplayHeader&)>;

struct VerifiedReplay {
  ReplayHeader header;
  Tick first_tick = 0;
  Tick last_tick = 0;
  std::uint64_t last_hash = 0;
};

/// The caller inflates, at its own pace, so that a browser can use DecompressionStream:
///
///     for each piece of the file:
///       verifier.feed(piece);
///       while (auto chunk = verifier.take_deflated()) verifier.inflated(inflate(*chunk));
///     return verifier.finish();
///
/// After the first error it takes no more, and finish() returns that error.
class ReplayVerifier {
 public:
  explicit ReplayVerifier(RulesFinder find_rules);
  ReplayVerifier(ReplayVerifier&&) noexcept;
  ReplayVerifier& operator=(ReplayVerifier&&) noexcept;
  ~ReplayVerifier();

  /// The next bytes of the file, in pieces of any size.
  void feed(ByteView bytes);
  /// The next chunk; nothing once more bytes are needed.
  [[nodiscard]] std::optional<Deflated> take_deflated();
  /// The chunk last taken. Pass no bytes if inflating failed.
  void inflated(ByteView chunk);
  /// True once reading on is of no use.
  [[nodiscard]] bool failed() const;
  /// Succeeds only if the file is whole and every recorded hash was reproduced. An error names the
  /// cause and the ticks before it that were verified.
  Result<VerifiedReplay> finish();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace retick
