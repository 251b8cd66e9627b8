// The snapshot that a room hands to whoever joins or resyncs, with the frames since.
#include "server/room/snapshot_cache.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "protocol/messages.hpp"

namespace retick::detail {
namespace {

constexpr Duration kLifetime = std::chrono::seconds(5);
constexpr std::size_t kPartBytes = 32 * Limits::kKiB;

}  // namespace

Status SnapshotCache::request(const Match& match, const Limits& limits) {
  if (!std::exchange(taken_, true)) {
    Bytes snapshot = match.save();
    refusal_ = protocol::check_size("a snapshot", snapshot.size(), limits.snapshot_bytes);
    if (refusal_) {
      tick_ = match.tick();
      hash_ = match.hash();
      to_deflate_ = std::move(snapshot);
    }
  }
  return refusal_;
}

std::optional<Bytes> SnapshotCache::take_to_deflate() { return std::exchange(to_deflate_, {}); }

void SnapshotCache::deflated(const Deflated& snapshot) {
  RETICK_CHECK(taken_ && !ready());
  const ByteView bytes = snapshot.bytes;
  for (std::size_t offset = 0; offset < bytes.size(); offset += kPartBytes) {
    const ByteView part = bytes.subspan(offset, std::min(kPartBytes, bytes.size() - offset));
    parts_.push_back(std::make_shared<const Bytes>(protocol::encode(protocol::SnapshotPart{
        .tick = tick_,
        .hash = hash_,
        .size = snapshot.size,
        .deflated_size = static_cast<std::uint32_t>(bytes.size()),
        .offset = static_cast<std::uint32_t>(offset),
        .bytes = Bytes(part.begin(), part.end()),
    })));
  }
}

void SnapshotCache::sealed(const SharedBytes& frame, std::uint32_t tick_rate) {
  if ((ready() || !refusal_) && std::ssize(frames_) >= ticks_in(kLifetime, tick_rate)) {
    *this = {};
  } else if (taken_) {
    frames_.push_back(frame);
  }
}

void SnapshotCache::send(Outbox& outbox, Time now) const {
  for (const SharedBytes& part : parts_) {
    outbox.queue_cached(part, now);
  }
  for (const SharedBytes& frame : frames_) {
    outbox.queue_cached(frame, now);
  }
}

}  // namespace retick::detail
