#include "sim/state/journal.hpp"

#include <algorithm>
#include <utility>

namespace retick::detail {

void Journal::restart(Tick present, std::uint32_t ticks, std::size_t bytes) {
  for (Tick tick = oldest_; tick != end_; ++tick) {
    release(log(tick));
  }
  release(open_);
  oldest_ = present_ = end_ = present;
  held_.reset();
  max_ticks_ = ticks;
  max_bytes_ = bytes;
  begin(Phase::Rules);
}

bool Journal::full() const {
  // The pages of an earlier run are replaced, not added to, as its ticks are run again.
  return present_ - oldest_ >= max_ticks_ || (present_ == end_ && bytes() >= max_bytes_);
}

void Journal::hold(Tick tick) {
  RETICK_CHECK(oldest_ <= tick && tick <= present_);
  held_ = tick;
  for (; oldest_ < tick; ++oldest_) {
    release(log(oldest_));
  }
}

void Journal::begin(Phase phase) {
  Recorder& recorder = store_.recorder();
  ++recorder.epoch;
  recorder.delta = recording() ? &open_[phase] : nullptr;
  recorder.horizon = recording() ? std::max(present_ + 1, end_) : 0;
}

void Journal::commit() {
  if (recording()) {
    if (present_ < end_) {
      release(log(present_));
    } else if (end_ - oldest_ == ring_.size()) {
      grow_ring();
    }
    std::swap(log(present_), open_);
  } else {
    release(open_);
    ++oldest_;
  }
  ++present_;
  end_ = std::max(end_, present_);
  trim();
  begin(Phase::Rules);
}

void Journal::trim() {
  while (!held_ && oldest_ < present_ &&
         (present_ - oldest_ > max_ticks_ || bytes() > max_bytes_)) {
    release(log(oldest_++));
  }
}

void Journal::grow_ring() {
  std::vector<TickLog> ring(std::max<std::size_t>(2 * ring_.size(), 16));
  for (Tick tick = oldest_; tick != end_; ++tick) {
    ring[tick & (ring.size() - 1)] = std::move(log(tick));
  }
  ring_ = std::move(ring);
}

void Journal::drop_earlier_run() {
  while (end_ > present_) {
    release(log(--end_));
  }
}

void Journal::abandon_open_tick() {
  exchange(open_[Phase::Rules]);
  release(open_);
  begin(Phase::Rules);
}

void Journal::undo_to(Tick tick) {
  RETICK_CHECK(oldest_ <= tick && tick <= present_ && open_[Phase::Rules] == nullptr);
  while (present_ > tick) {
    TickLog& undone = log(--present_);
    for (std::size_t phase = kPhaseCount; phase-- > 0;) {
      exchange(undone.deltas[phase]);
    }
  }
  begin(Phase::Rules);
}

void Journal::redo() {
  RETICK_CHECK(present_ < end_ && open_[Phase::Rules] == nullptr);
  for (Page* delta : log(present_++).deltas) {
    exchange(delta);
  }
  begin(Phase::Rules);
}

void Journal::exchange(Page* chain) {
  for (Page* page = chain; page != nullptr; page = page->next) {
    store_.table(page->table).exchange(*page);
  }
}

void Journal::release(TickLog& log) {
  for (Page*& delta : log.deltas) {
    store_.recorder().pool.give(delta);
  }
  log.skipped.clear();
}

}  // namespace retick::detail
