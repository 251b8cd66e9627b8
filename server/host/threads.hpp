// How many threads a pool gets.
#pragma once

#include <algorithm>
#include <thread>

namespace retick::host {

/// 0 asks for one on each core.
inline unsigned thread_count(unsigned asked) {
  return asked > 0 ? asked : std::max(std::thread::hardware_concurrency(), 1U);
}

}  // namespace retick::host
