// Finds a replay's spans, and reads them.
#include "replay/reader.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

namespace retick::replay {
namespace {

constexpr std::uint64_t kMaxSpanBytes = std::uint64_t{512} << 20U;

bool must_wait(const auto& result) { return !result && result.error().code == ErrorCode::Io; }

Error out_of_order(const ChunkHead& head) { return damaged_chunk(head.offset, "is out of order"); }

/// A second's frames are written after its track and events, which count only once they are there.
void drop_unfinished_second(Span& span) {
  while (!span.chunks.empty() && span.chunks.back().type != ChunkType::Frames) {
    span.chunks.pop_back();
  }
  std::erase_if(span.events, [&](const RecordedEvent& event) { return event.tick > span.last(); });
}

}  // namespace

// A stage that is done is not repeated, or a source that holds one range could wait for ever.
Status ReplayReader::open() {
  if (stage_ == Stage::Preamble) {
    RETICK_TRY(check_preamble(*source_));
    stage_ = Stage::Header;
  }
  if (stage_ == Stage::Header) {
    RETICK_TRY(read_start());
    stage_ = Stage::Index;
  }
  if (stage_ == Stage::Index) {
    const Status indexed = read_index();
    if (must_wait(indexed)) {
      return indexed.error();
    }
    stage_ = indexed ? Stage::Open : Stage::Scan;
    if (!indexed) {
      keyframes_.clear();
      block_offsets_.clear();
    }
  }
  if (stage_ == Stage::Scan) {
    RETICK_TRY(scan());
    last_span_ = {.index = keyframes_.size() - 1, .with_track = false};
    last_tick_ = std::numeric_limits<Tick>::max();
    stage_ = Stage::LastSpan;
  }
  if (stage_ == Stage::LastSpan) {
    RETICK_TRY(read_last_span());
    stage_ = Stage::Open;
  }
  return {};
}

Status ReplayReader::read_start() {
  const Result<ChunkHead> head = read_head(*source_, kPreambleBytes);
  RETICK_TRY(head);
  if (head->type != ChunkType::Header) {
    return damaged_chunk(head->offset, "comes before the header");
  }
  const Result<Bytes> payload = read_payload(*source_, *head);
  RETICK_TRY(payload);
  Reader in(*payload);
  header_ = read_header(in);
  body_offset_ = scanned_ = head->end();
  return in.failed() ? damaged_chunk(head->offset, "is not a valid header") : Status{};
}

Status ReplayReader::read_index() {
  const Error none{ErrorCode::Damaged, "no index"};
  if (source_->size() < body_offset_ + kEndBytes) {
    return none;
  }
  if (index_offset_ == 0) {
    const Result<ChunkHead> end = read_head(*source_, source_->size() - kEndBytes);
    RETICK_TRY(end);
    if (end->type != ChunkType::End) {
      return none;
    }
    const Result<Bytes> payload = read_payload(*source_, *end);
    RETICK_TRY(payload);
    Reader in(*payload);
    in.fixed<std::uint64_t>();
    index_offset_ = in.fixed<std::uint64_t>();
    last_tick_ = end->tick;
  }
  const Result<ChunkHead> head = read_head(*source_, index_offset_);
  RETICK_TRY(head);
  const Result<Bytes> entries = read_payload(*source_, *head);
  RETICK_TRY(entries);
  bool valid = head->type == ChunkType::Index;
  Reader in(*entries);
  while (valid && !in.at_end()) {
    const auto type = in.fixed<ChunkType>();
    valid = add_place(type, {in.fixed<Tick>(), in.fixed<std::uint64_t>()});
  }
  valid = valid && !in.failed() && !keyframes_.empty() && keyframes_.back().tick <= last_tick_ &&
          last_tick_ - keyframes_.back().tick <= kKeyframeTicks;
  return valid ? Status{} : none;
}

// Whatever stops it is met again, and named, when the last span is read.
Status ReplayReader::scan() {
  for (;;) {
    const Result<ChunkHead> head = read_head(*source_, scanned_);
    if (must_wait(head) || (!head && keyframes_.empty())) {
      return head.error();
    }
    if (!head || !add_place(head->type, {head->tick, head->offset})) {
      return {};
    }
    if (head->type == ChunkType::End) {
      return keyframes_.empty() ? out_of_order(*head) : Status{};
    }
    scanned_ = head->end();
  }
}

bool ReplayReader::add_place(ChunkType type, Place place) {
  if (type == ChunkType::Geometry) {
    if (!block_offsets_.empty() && place.offset <= block_offsets_.back()) {
      return false;
    }
    block_offsets_.push_back(place.offset);
  } else if (type == ChunkType::Keyframe) {
    if (!keyframes_.empty() &&
        (place.offset <= keyframes_.back().offset || place.tick <= keyframes_.back().tick)) {
      return false;
    }
    keyframes_.push_back(place);
  }
  return true;
}

Status ReplayReader::read_last_span() {
  for (;; last_span_ = {.index = keyframes_.size() - 1, .with_track = false}) {
    const Result<bool> exists = read(last_span_);
    RETICK_TRY(exists);
    if (*exists) {
      last_tick_ = last_span_.last();
      last_span_ = {};
      return {};
    }
  }
}

std::string ReplayReader::warning() const {
  return damage_ ? damage_->message + "; ticks " + tick_range(first_tick(), last_tick_) +
                       " are whole and can be played"
                 : "";
}

std::size_t ReplayReader::span_of(Tick tick) const {
  const auto after = std::ranges::lower_bound(keyframes_, tick, {}, &Place::tick);
  return std::max<std::size_t>(static_cast<std::size_t>(after - keyframes_.begin()), 1) - 1;
}

Result<bool> ReplayReader::read(Span& span) {
  while (span.index < keyframes_.size() && !span.whole) {
    if (span.offset == 0) {
      span.offset = span.index == 0 ? body_offset_ : keyframes_[span.index].offset;
    }
    const Status read = read_chunk(span);
    if (must_wait(read) || (!read && !span.has_keyframe && span.index == 0)) {
      return read.error();
    }
    if (!read && span.has_keyframe) {
      end_early(read.error(), span.index + 1, span.last());
      span.whole = true;
    } else if (!read) {
      end_early(read.error(), span.index, keyframes_[span.index].tick);
    }
  }
  drop_unfinished_second(span);
  return span.index < keyframes_.size();
}

Status ReplayReader::check_has(Tick tick) {
  Span span{.index = span_of(tick), .with_track = false};
  RETICK_TRY(read(span));
  return tick <= last_tick_ ? Status{} : Error{ErrorCode::Damaged, warning()};
}

void ReplayReader::end_early(const Error& damage, std::size_t spans, Tick last) {
  keyframes_.resize(spans);
  last_tick_ = std::min(last_tick_, last);
  damage_ = damage;
}

Status ReplayReader::read_chunk(Span& span) {
  const Result<ChunkHead> head = read_head(*source_, span.offset);
  RETICK_TRY(head);
  switch (head->type) {
    case ChunkType::Header:
      return out_of_order(*head);
    case ChunkType::Keyframe:
      RETICK_TRY(read_keyframe(*head, span));
      break;
    case ChunkType::Track:
    case ChunkType::Events:
    case ChunkType::Frames:
      RETICK_TRY(read_contents(*head, span));
      break;
    case ChunkType::End:
      RETICK_TRY(read_end(*head, span));
      span.whole = true;
      break;
    default:
      if (head->type == ChunkType::Geometry &&
          !std::ranges::binary_search(block_offsets_, head->offset)) {
        return damaged_chunk(head->offset, "is not in the index");
      }
      RETICK_TRY(skip_payload(*source_, *head));
  }
  span.offset = head->end();
  return {};
}

Status ReplayReader::read_keyframe(const ChunkHead& head, Span& span) {
  const std::size_t index = span.index + (span.has_keyframe ? 1 : 0);
  if (index == keyframes_.size() && damage_ && head.tick == span.last()) {
    span.whole = true;  // It is the one that was found damaged.
    return {};
  }
  if (index == keyframes_.size() || keyframes_[index].offset != head.offset ||
      keyframes_[index].tick != head.tick || (span.has_keyframe && head.tick != span.last())) {
    return out_of_order(head);
  }
  if (span.has_keyframe) {
    span.whole = true;
    return {};
  }
  const Result<Bytes> payload = read_payload(*source_, head);
  RETICK_TRY(payload);
  Reader in(*payload);
  span.first = head.tick;
  span.first_hash = in.fixed<std::uint64_t>();
  span.picture = in.bytes();
  span.snapshot = in.bytes();
  span.has_keyframe = !in.failed();
  return in.failed() ? damaged_chunk(head.offset, "is not a valid keyframe") : Status{};
}

Status ReplayReader::read_contents(const ChunkHead& head, Span& span) {
  if (!span.has_keyframe || head.tick != span.last()) {
    return out_of_order(head);
  }
  if (head.type == ChunkType::Track && !span.with_track) {
    return skip_payload(*source_, head);
  }
  if (span.bytes + head.size > kMaxSpanBytes) {
    return damaged_chunk(head.offset, "passes the limit of 512 MiB between two keyframes");
  }
  Result<Bytes> payload = read_payload(*source_, head);
  RETICK_TRY(payload);
  Reader in(*payload);
  if (head.type == ChunkType::Frames) {
    const std::size_t before = span.frames.size();
    while (!in.at_end() && span.frames.size() < kKeyframeTicks) {
      span.frames.push_back(read_frame(in));
    }
    if (in.failed() || !in.at_end() || span.last() < span.first) {
      span.frames.resize(before);
      return damaged_chunk(head.offset,
                           in.failed() ? "ends inside a frame" : "has too many frames");
    }
  }
  while (head.type == ChunkType::Events && !in.at_end()) {
    RecordedEvent event = read_event(in, head.tick, header_);
    if (in.failed() || event.tick <= head.tick ||
        (!span.events.empty() && event.tick < span.events.back().tick)) {
      return damaged_chunk(head.offset, "has an event that is not valid");
    }
    span.events.push_back(std::move(event));
  }
  span.bytes += head.size;
  span.chunks.push_back({head.type, head.tick, *std::move(payload)});
  return {};
}

Status ReplayReader::read_end(const ChunkHead& head, const Span& span) {
  if (!span.has_keyframe || head.tick != span.last() || span.index + 1 != keyframes_.size()) {
    return out_of_order(head);
  }
  const Result<Bytes> payload = read_payload(*source_, head);
  RETICK_TRY(payload);
  if (Reader(*payload).fixed<std::uint64_t>() != span.hash_at(span.last())) {
    return damaged_chunk(head.offset, "holds another hash than the last frame");
  }
  if (head.end() != source_->size()) {
    return Error{ErrorCode::Damaged, "there are bytes after the replay's end"};
  }
  return {};
}

Status ReplayReader::read_blocks(const Span& span) {
  for (; blocks_read_ < block_offsets_.size() && block_offsets_[blocks_read_] < span.offset;
       ++blocks_read_) {
    const Result<ChunkHead> head = read_head(*source_, block_offsets_[blocks_read_]);
    RETICK_TRY(head);
    const Result<Bytes> payload = read_payload(*source_, *head);
    RETICK_TRY(payload);
    Reader in(*payload);
    const auto hash = in.fixed<std::uint64_t>();
    Result<Geometry> block = geometry_from_bytes(in.rest());
    if (!block) {
      return damaged_chunk(head->offset, "does not load: " + block.error().message);
    }
    blocks_[hash] = *std::move(block);
  }
  return {};
}

std::string tick_range(Tick first, Tick last) { return grouped(first) + "-" + grouped(last); }

}  // namespace retick::replay
