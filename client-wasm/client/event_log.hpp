// Turns the events of ticks that are run again and again into news that is heard once.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "client-wasm/client/client.hpp"

namespace retick::detail {

class EventLog {
 public:
  /// An event that is no longer predicted may still turn up a little later than it was first seen,
  /// so it is cancelled only when this many more ticks are confirmed.
  explicit EventLog(Tick grace_ticks) : grace_ticks_(grace_ticks) {}

  /// Ticks up to this one are old news.
  void skip_to(Tick tick);
  void confirm(Tick tick, std::span<const Event> events);

  /// After confirming, show every predicted tick in order, between these two calls.
  void begin_prediction() { ++round_; }
  void predict(Tick tick, std::span<const Event> events);
  void end_prediction();

  void cancel_all();
  /// The same, for a match whose ticks may start again.
  void restart();
  std::vector<HeardEvent> take() { return std::exchange(heard_, {}); }

 private:
  struct Open {
    Tick tick;
    Event event;
    std::uint64_t round;  ///< The last prediction that held it.
  };
  using Key = std::pair<EventId, std::uint64_t>;

  Tick grace_ticks_;
  Tick confirmed_ = 0;
  std::uint64_t round_ = 0;
  std::multimap<Key, Open> open_;  ///< Heard as predicted; oldest first within a key.
  std::vector<HeardEvent> heard_;
};

}  // namespace retick::detail
