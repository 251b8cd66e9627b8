// The client's match: confirmed ticks from the room's frames, and guessed ticks after them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "client-wasm/client/client.hpp"
#include "client-wasm/client/event_log.hpp"
#include "client-wasm/client/own_moves.hpp"

namespace retick::detail {

class Timeline {
 public:
  /// Whom to predict for, and up to which tick.
  struct Goal {
    PlayerId player{};
    Tick tick = 0;
  };

  struct Outcome {
    std::optional<Tick> mismatch;  ///< The tick whose hash was not the room's.
  };

  /// All three must outlive the timeline, which fills in the stats on ticks and rollbacks.
  Timeline(Match match, const ClientDef& def, const OwnMoves& own, ClientStats& stats);

  /// Starts again from a snapshot. The frames that are queued follow it.
  Status load(ByteView snapshot, Tick tick, std::uint64_t hash);
  void queue(protocol::Sealed sealed) { queued_.push_back(std::move(sealed)); }
  [[nodiscard]] std::size_t queued() const { return queued_.size(); }

  /// Rewinds at most once, confirms queued frames, and predicts. With no goal it only confirms,
  /// and no events are heard. An error means that the room sent a frame that does not fit.
  Result<Outcome> update(const std::optional<Goal>& goal);

  [[nodiscard]] const Match& match() const { return match_; }
  [[nodiscard]] Tick confirmed() const { return confirmed_; }
  [[nodiscard]] std::span<const BodyId> resolved_bodies() const { return resolved_; }
  EventLog& events() { return events_; }

 private:
  struct Guess {
    Frame frame;
    std::vector<Event> events;
  };

  /// What one update knows about itself.
  struct Pass {
    Tick shown = 0;   ///< The match's tick before the update,
    Tick target = 0;  ///< and the one that it should reach.
    std::optional<Tick> first_wrong;
  };

  Result<Outcome> confirm(std::size_t count, Pass& pass);
  void predict(PlayerId player, const Pass& pass);
  Status step_guess(const Frame& frame, PlayerId player, const Pass& pass);
  Status step(const Frame& frame, const StepOptions& options, const Pass& pass);
  void hear_guesses();
  [[nodiscard]] Time clock() const { return def_->clock ? def_->clock() : Time{}; }

  Match match_;
  const ClientDef* def_;
  const OwnMoves* own_;
  ClientStats* stats_;
  EventLog events_;
  Tick confirmed_ = 0;
  Bytes confirmed_inputs_;  ///< Of the last confirmed frame: the guess for everybody else.
  std::deque<protocol::Sealed> queued_;
  std::deque<Guess> guesses_;  ///< The frames from confirmed_ to the match's tick.
  std::vector<BodyId> resolved_;
  std::vector<BodyId> solved_;
  std::vector<Event> tick_events_;
};

}  // namespace retick::detail
