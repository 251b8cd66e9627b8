// Turns the events of ticks that are run again and again into news that is heard once.
#include "client-wasm/client/event_log.hpp"

#include <algorithm>

namespace retick::detail {

void EventLog::skip_to(Tick tick) { confirmed_ = std::max(confirmed_, tick); }

void EventLog::confirm(Tick tick, std::span<const Event> events) {
  if (tick <= confirmed_) {
    return;
  }
  confirmed_ = tick;
  for (const Event& event : events) {
    const auto [oldest, end] = open_.equal_range({event.type, event.subject});
    if (oldest == end) {
      heard_.push_back({EventStage::Predicted, tick, event});
    } else {
      open_.erase(oldest);
    }
    heard_.push_back({EventStage::Confirmed, tick, event});
  }
}

void EventLog::predict(Tick tick, std::span<const Event> events) {
  if (tick <= confirmed_) {
    return;
  }
  for (const Event& event : events) {
    const Key key{event.type, event.subject};
    const auto [oldest, end] = open_.equal_range(key);
    const auto known =
        std::find_if(oldest, end, [&](const auto& open) { return open.second.round != round_; });
    if (known == end) {
      open_.emplace(key, Open{tick, event, round_});
      heard_.push_back({EventStage::Predicted, tick, event});
    } else {
      known->second = {tick, event, round_};
    }
  }
}

void EventLog::end_prediction() {
  for (auto next = open_.begin(); next != open_.end();) {
    const Open& open = next->second;
    if (open.round != round_ && std::uint64_t{open.tick} + grace_ticks_ <= confirmed_) {
      heard_.push_back({EventStage::Cancelled, open.tick, open.event});
      next = open_.erase(next);
    } else {
      ++next;
    }
  }
}

void EventLog::restart() {
  cancel_all();
  confirmed_ = 0;
}

void EventLog::cancel_all() {
  for (auto& [key, open] : std::exchange(open_, {})) {
    heard_.push_back({EventStage::Cancelled, open.tick, std::move(open.event)});
  }
}

}  // namespace retick::detail
