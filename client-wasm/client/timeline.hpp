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
#include "client-wasm/client/prediction_budget.hpp"

namespace retick::detail {

class Timeline {
 public:
  /// The tick to reach. With a player the timeline predicts up to it, once every frame is
  /// confirmed. With none it confirms up to it and no further.
  struct Goal {
    std::optional<PlayerId> player;
    Tick tick = 0;
  };

  struct Outcome {
    std::optional<Tick> mismatch;  ///< The tick whose hash was not the room's; the match is there.
    bool behind = false;           ///< There were more frames than one update has time for.
  };

  using Frames = std::deque<protocol::Sealed>;

  /// All three must outlive the timeline, which fills in the stats on ticks and rollbacks.
  Timeline(Match match, const ClientDef& def, const OwnMoves& own, ClientStats& stats);

  Status load(ByteView snapshot, Tick tick, std::uint64_t hash);
  /// Rewinds at most once, confirms and removes `frames`, and predicts. An error means that the
  /// room sent a frame that does not fit.
  Result<Outcome> update(Frames& frames, const Goal& goal);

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
    Time began{};
    std::optional<Tick> first_wrong;
  };

  Result<Outcome> confirm(Frames& frames, std::size_t count, Pass& pass);
  void predict(PlayerId player, Pass& pass);
  Status step_guess(const Frame& frame, PlayerId player, const Pass& pass);
  Status step(const Frame& frame, const StepOptions& options, const Pass& pass);
  void hear_guesses();
  [[nodiscard]] Time clock() const { return def_->clock ? def_->clock() : Time{}; }

  Match match_;
  const ClientDef* def_;
  const OwnMoves* own_;
  ClientStats* stats_;
  EventLog events_;
  PredictionBudget budget_;
  Tick confirmed_ = 0;
  Bytes confirmed_inputs_;     ///< Of the last confirmed frame: the guess for everybody else.
  std::deque<Guess> guesses_;  ///< The frames from confirmed_ to the match's tick.
  std::vector<BodyId> resolved_;
  std::vector<BodyId> solved_;
  std::vector<Event> tick_events_;
};

}  // namespace retick::detail
