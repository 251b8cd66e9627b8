#include "client-wasm/module/page_source.hpp"

#include <algorithm>
#include <utility>

namespace retick::abi {
namespace {

/// About a span of a busy match, so that most of its chunks cost no wait of their own.
constexpr std::uint64_t kReadAheadBytes = 256U << 10U;

Error waiting() { return {ErrorCode::Io, "waiting"}; }

}  // namespace

void PageSource::supply_bytes(std::uint64_t offset, Bytes bytes) {
  window_offset_ = offset;
  window_ = std::move(bytes);
}

void PageSource::supply_inflated(std::uint64_t offset, Bytes payload) {
  inflated_offset_ = offset;
  inflated_ = std::move(payload);
}

Result<ByteView> PageSource::read(std::uint64_t offset, std::uint32_t size) {
  if (offset >= window_offset_ && offset + size <= window_offset_ + window_.size()) {
    return ByteView(window_).subspan(static_cast<std::size_t>(offset - window_offset_), size);
  }
  const std::uint64_t ahead = std::min(kReadAheadBytes, size_ - offset);
  wanted_ = {offset, std::max(size, static_cast<std::uint32_t>(ahead))};
  return waiting();
}

Result<Bytes> PageSource::inflate(std::uint64_t offset, ByteView stream, std::uint32_t size) {
  if (inflated_offset_ == offset) {
    inflated_offset_.reset();
    return std::move(inflated_);
  }
  wanted_ = {offset, size, Bytes(stream.begin(), stream.end())};
  return waiting();
}

}  // namespace retick::abi
