// A replay's bytes as a page supplies them: when asked, and a little later.
#pragma once

#include <cstdint>
#include <optional>

#include "replay/source.hpp"

namespace retick::abi {

/// Bytes of the file to read, or with `stream`, a chunk to inflate.
struct Wanted {
  std::uint64_t offset = 0;
  std::uint32_t size = 0;
  Bytes stream;
};

class PageSource final : public replay::Source {
 public:
  explicit PageSource(std::uint64_t size) : size_(size) {}

  /// What the last call that failed was waiting for.
  [[nodiscard]] const Wanted& wanted() const { return wanted_; }
  void supply_bytes(std::uint64_t offset, Bytes bytes);
  /// No bytes if the stream did not inflate.
  void supply_inflated(std::uint64_t offset, Bytes payload);

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  Result<ByteView> read(std::uint64_t offset, std::uint32_t size) override;
  Result<Bytes> inflate(std::uint64_t offset, ByteView stream, std::uint32_t size) override;

 private:
  std::uint64_t size_;
  Wanted wanted_;
  std::uint64_t window_offset_ = 0;
  Bytes window_;
  std::optional<std::uint64_t> inflated_offset_;
  Bytes inflated_;
};

}  // namespace retick::abi
