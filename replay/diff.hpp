// Finds where two recordings of a match part.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "replay/reader.hpp"

namespace retick::replay {

/// Makes the rules that a replay was recorded with, or says why it cannot.
using RulesFinder = std::function<Result<std::unique_ptr<Rules>>(const ReplayHeader&)>;

struct Finding {
  Tick tick = 0;
  Difference difference;
};

struct Comparison {
  Tick first = 0;  ///< The ticks compared.
  Tick last = 0;
  /// The first frame that differs, up to `parted`. Its record is "input", "joins", "leaves" or
  /// "commands".
  std::optional<Finding> frame;
  std::optional<Tick> parted;  ///< The first tick whose hashes differ.
  /// Of that tick if both sides can be simulated up to it, and otherwise of the next keyframe.
  std::optional<Finding> state;
  std::string cause;  ///< Why `state` is not of the tick `parted`, if it is not.
};

/// Compares the ticks that both have.
Result<Comparison> diff_replays(ReplayReader& left, ReplayReader& right, const RulesFinder& find);
/// Compares a snapshot, on the right, with the replay's state at the snapshot's tick.
Result<Comparison> diff_snapshot(ReplayReader& left, ByteView right, const RulesFinder& find);

}  // namespace retick::replay
