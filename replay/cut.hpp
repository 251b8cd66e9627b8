// Makes a shorter replay out of a longer one.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "replay/reader.hpp"

namespace retick::replay {

struct Cut {
  Tick first = 0;
  Tick last = 0;
  std::string notice;  ///< Why it is longer than was asked, if it had to be.
};

/// With rules that reproduce the replay, it is recorded again from `first` to `last` exactly.
/// Otherwise whole seconds are copied, from the keyframe before. `rules` may be null. Both ticks
/// are the replay's, in order.
Result<Cut> cut(ReplayReader& reader, std::unique_ptr<Rules> rules, Tick first, Tick last,
                const std::function<Status(const Chunk&)>& write);

}  // namespace retick::replay
