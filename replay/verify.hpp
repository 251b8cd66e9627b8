// Verifies a replay by simulating it again. It holds one span at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "replay/reader.hpp"

namespace retick::replay {

struct VerifyOptions {
  /// Lets rules other than the recorded ones try, to tell whether a change has altered a result.
  bool any_rules = false;
  std::uint32_t lanes = 0;
};

class Verifier {
 public:
  /// The reader is open, and must outlive the verifier.
  static Result<Verifier> create(ReplayReader& reader, std::unique_ptr<Rules> rules,
                                 const VerifyOptions& options = {});

  /// Verifies the next span. True once the whole file has been found whole, and every recorded hash
  /// and keyframe has been reproduced. An error names the cause and the ticks that were verified.
  /// The track and the events are vouched for by their checksums alone.
  Result<bool> step();

  /// The last tick that was verified, and its hash.
  [[nodiscard]] Tick tick() const { return tick_; }
  [[nodiscard]] std::uint64_t hash() const { return hash_; }

 private:
  Verifier(ReplayReader& reader, Match match);

  Result<bool> check_span();
  [[nodiscard]] Status compare_keyframe() const;

  ReplayReader* reader_;
  Match match_;
  Span span_{.with_track = false};
  bool started_ = false;
  Tick tick_ = 0;
  std::uint64_t hash_ = 0;
  /// A hash says only that something differs, so the run goes on to the next keyframe to see what.
  std::optional<Error> mismatch_;
};

}  // namespace retick::replay
