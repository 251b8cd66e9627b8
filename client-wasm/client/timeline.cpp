// The client's match: confirmed ticks from the room's frames, and guessed ticks after them.
//
// A confirmed tick has to be visited to be hashed, so every update with new frames rewinds. Where
// the guesses were right, Match redoes those ticks as copies; only a wrong one is a rollback.
#include "client-wasm/client/timeline.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "sim/base/sort.hpp"

namespace retick::detail {
namespace {

/// These keep one update short while a long backlog is worked off.
constexpr std::size_t kMostConfirmsPerUpdate = 256;
constexpr Duration kMostConfirmTime = std::chrono::milliseconds(100);
constexpr Duration kEventGrace = std::chrono::milliseconds(250);

}  // namespace

Timeline::Timeline(Match match, const ClientDef& def, const OwnMoves& own, ClientStats& stats)
    : match_(std::move(match)),
      def_(&def),
      own_(&own),
      stats_(&stats),
      events_(static_cast<Tick>(ticks_in(kEventGrace, match_.rules().def().tick_rate))),
      budget_(def.prediction_budget) {}

Status Timeline::load(ByteView snapshot, Tick tick, std::uint64_t hash) {
  RETICK_TRY(match_.load(snapshot));
  if (match_.tick() != tick || match_.hash() != hash) {
    return Error{ErrorCode::Damaged, "the snapshot is not the one that the room announced"};
  }
  confirmed_ = tick;
  confirmed_inputs_.clear();
  guesses_.clear();
  return match_.hold_history(tick);
}

Result<Timeline::Outcome> Timeline::update(Frames& frames, const Goal& goal) {
  std::size_t wanted = frames.size();
  if (!goal.player) {
    wanted = std::min<std::size_t>(wanted, goal.tick - std::min(goal.tick, confirmed_));
  }
  const std::size_t count = std::min(wanted, kMostConfirmsPerUpdate);
  const auto last_confirmed = static_cast<Tick>(confirmed_ + count);
  Pass pass{.shown = match_.tick(), .target = last_confirmed, .began = clock()};
  if (goal.player && count == wanted && goal.tick > last_confirmed) {
    // A tighter budget holds the shown tick still until the confirmed ones come closer.
    const std::uint32_t window = def_->prediction.ticks;
    const Tick held = pass.shown - std::min(pass.shown, last_confirmed);
    pass.target +=
        std::min({goal.tick - last_confirmed, window, std::max(budget_.ticks(window), held)});
  }

  Result<Outcome> outcome = confirm(frames, count, pass);
  if (!outcome || outcome->mismatch) {
    return outcome;
  }
  outcome->behind = confirmed_ != last_confirmed || count < wanted;
  if (goal.player) {
    predict(*goal.player, pass);
  }
  hear_guesses();

  stats_->prediction_depth = match_.tick() - confirmed_;
  if (pass.first_wrong) {
    sort_items(resolved_);
    resolved_.erase(std::unique(resolved_.begin(), resolved_.end()), resolved_.end());
    ++stats_->rollbacks;
    stats_->rollback_ticks = pass.shown - *pass.first_wrong;
    stats_->rollback_time = clock() - pass.began;
  }
  return outcome;
}

Result<Timeline::Outcome> Timeline::confirm(Frames& frames, std::size_t count, Pass& pass) {
  if (count == 0) {
    return Outcome{};
  }
  if (match_.tick() != confirmed_) {
    match_.rewind(confirmed_).expect();
  }
  const std::deque<Guess> guesses = std::exchange(guesses_, {});
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0 && clock() - pass.began > kMostConfirmTime) {
      count = i + 1;
      pass.target = confirmed_ + 1;
    }
    const protocol::Sealed sealed = std::move(frames.front());
    frames.pop_front();
    if (!pass.first_wrong && i < guesses.size() && guesses[i].frame != sealed.frame) {
      pass.first_wrong = confirmed_;
      resolved_.clear();
    }
    const Status stepped = step(sealed.frame, {}, pass);
    if (!stepped && stepped.error().code != ErrorCode::RulesFailed) {
      return protocol::malformed(stepped.error().message);
    }
    // The rules did not fail for the room, so a failure here is a difference too.
    if (!stepped || match_.hash() != sealed.hash) {
      return Outcome{.mismatch = confirmed_ + 1};
    }
    match_.hold_history(++confirmed_).expect();
    confirmed_inputs_ = sealed.frame.inputs;
    match_.events(tick_events_);
    events_.confirm(confirmed_, tick_events_);
    if (def_->on_frame) {
      def_->on_frame(sealed.frame, match_);
    }
    if (confirmed_ > stats_->confirmed_tick) {  // A resync goes over some ticks again.
      stats_->confirmed_tick = confirmed_;
      stats_->confirmed_hash = sealed.hash;
      ++stats_->confirmed_ticks;
      if (def_->on_confirmed) {
        def_->on_confirmed(confirmed_, match_.hash());
      }
    }
  }
  return Outcome{};
}

void Timeline::predict(PlayerId player, Pass& pass) {
  const Tick from = match_.tick();
  const Time began = clock();
  while (match_.tick() < pass.target) {
    if (clock() - began > budget_.hard_limit()) {
      pass.target = match_.tick() + 1;
    }
    // Running a tick again replaces its history. Only a new tick adds to it.
    if (match_.tick() >= pass.shown && !guesses_.empty() && match_.world().history_full()) {
      break;
    }
    Guess guess{.frame = {.inputs = confirmed_inputs_}};
    own_->fill(guess.frame, player, match_.tick(), confirmed_);
    if (!step_guess(guess.frame, player, pass)) {
      break;
    }
    match_.events(guess.events);
    guesses_.push_back(std::move(guess));
  }
  if (from == confirmed_ && match_.tick() > from) {
    budget_.spent(clock() - began, match_.tick() - from);
  }
  // The step before an early stop was the last, which nobody knew then. Take it again, announced.
  if (def_->before_last_step && match_.tick() > from && match_.tick() < pass.target) {
    const Pass last{.target = match_.tick()};
    match_.rewind(last.target - 1).expect();
    if (!step_guess(guesses_.back().frame, player, last)) {
      guesses_.pop_back();
    }
  }
}

// A guess can lead the rules where the real frames never do, so a failure only stops the guessing.
Status Timeline::step_guess(const Frame& frame, PlayerId player, const Pass& pass) {
  StepOptions options;
  if (std::ranges::binary_search(match_.players(), player)) {
    options.focus = match_.rules().focus(match_.world(), player);
  }
  Status stepped = step(frame, options, pass);
  if (!stepped) {
    match_.rewind(match_.tick()).expect();
  }
  return stepped;
}

Status Timeline::step(const Frame& frame, const StepOptions& options, const Pass& pass) {
  if (def_->before_last_step && match_.tick() + 1 == pass.target) {
    def_->before_last_step(match_);
  }
  RETICK_TRY(match_.advance(frame, options));
  if (pass.first_wrong && match_.tick() <= pass.shown) {
    match_.world().solved_bodies(solved_);
    resolved_.insert(resolved_.end(), solved_.begin(), solved_.end());
    if (def_->on_corrected && match_.tick() == pass.shown) {
      def_->on_corrected(match_);
    }
  }
  return {};
}

void Timeline::hear_guesses() {
  events_.begin_prediction();
  Tick tick = confirmed_;
  for (const Guess& guess : guesses_) {
    events_.predict(++tick, guess.events);
  }
  events_.end_prediction();
}

}  // namespace retick::detail
