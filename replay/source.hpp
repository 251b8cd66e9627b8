// Where a replay's bytes come from.
#pragma once

#include <cstdint>

#include "sim/base/bytes.hpp"
#include "sim/base/result.hpp"

namespace retick::replay {

/// Either call may fail with ErrorCode::Io. Whatever reads a replay then stops, passes the error on
/// and loses nothing, so the same call can be made again. That is how a page, whose files and zlib
/// are asynchronous, makes a reader wait.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;
  /// The range is within size(). The view lasts until the next read.
  virtual Result<ByteView> read(std::uint64_t offset, std::uint32_t size) = 0;
  /// Inflates the zlib stream of the chunk at `offset`. No bytes if it is damaged or has another
  /// size than `size`.
  virtual Result<Bytes> inflate(std::uint64_t offset, ByteView stream, std::uint32_t size) = 0;
};

}  // namespace retick::replay
