// The decoders that are fuzzed, each with inputs to start from.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "sim/base/bytes.hpp"

namespace retick::fuzz {

struct Target {
  std::string_view name;
  /// It seals checksums itself, so that a mutation reaches what lies behind them. True if the
  /// decoder took the input.
  bool (*run)(ByteView input);
  std::vector<Bytes> (*samples)();
};

std::span<const Target> targets();

}  // namespace retick::fuzz
