// Finds the game's own file and line behind a stack trace of its compiled script.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/bytes.hpp"
#include "sim/base/result.hpp"

namespace retick::script {

/// The name under which the script runs, and so appears in stack traces.
inline constexpr const char* kScriptName = "retick-rules.js";

/// A bundle's LINE section; client-wasm/src/compiler/lines.ts describes it.
class SourceLines {
 public:
  static Result<SourceLines> parse(ByteView json);

  /// Such as "rules.ts:12: ", for the innermost call in the game's own code. Otherwise empty.
  [[nodiscard]] std::string place(std::string_view stack) const;

 private:
  std::vector<std::string> files_;
  std::vector<std::array<std::int64_t, 4>> entries_;  ///< Script line and column, file, line.
};

}  // namespace retick::script
