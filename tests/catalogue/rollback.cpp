// An episode of random rollbacks. It does what a client does, and more that the API allows.
#include "tests/catalogue/rollback.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/player.hpp"

namespace retick::catalogue {
namespace {

constexpr Tick kWindow = 16;
constexpr std::size_t kLogLines = 16;
constexpr std::size_t kEnoughBodies = 80;

enum class Journal : std::uint8_t {
  Roomy,     ///< Holds the whole window.
  Held,      ///< Too small: hold_history keeps the confirmed tick, and prediction stops when full.
  Dropping,  ///< Too small: a tick that falls out of it is final.
};

struct Mode {
  [[nodiscard]] std::unique_ptr<Player> player(const Scene& scene,
                                               const HistoryLimits& history = {}) const {
    return match ? match_player(scene, history) : world_player(scene, history);
  }

  [[nodiscard]] HistoryLimits limits(Dice& dice) const {
    if (journal == Journal::Roomy) {
      return {.ticks = 4 * kWindow};
    }
    return dice.one_in(2)
               ? HistoryLimits{.ticks = dice.between(3, 8)}
               : HistoryLimits{.ticks = kWindow, .bytes = dice.between(100'000, 400'000)};
  }

  Journal journal = Journal::Roomy;
  bool culling = false;
  bool match = false;
};

constexpr std::array<Mode, kEpisodeModes> kModes{{
    {.journal = Journal::Roomy},
    {.journal = Journal::Roomy, .culling = true},
    {.journal = Journal::Held, .culling = true, .match = true},
    {.journal = Journal::Dropping},
    {.journal = Journal::Roomy, .match = true},
    {.journal = Journal::Held, .culling = true},
    {.journal = Journal::Roomy, .culling = true, .match = true},
    {.journal = Journal::Held},
    {.journal = Journal::Dropping, .match = true},
    {.journal = Journal::Held, .match = true},
}};

/// The frame that leads from a tick to the next, and what is known of its last run.
struct Slot {
  std::vector<Edit> edits;
  bool edited = true;                 ///< Since it was last run.
  std::optional<std::uint64_t> hash;  ///< After it, if the run was exact and was hashed.
};

Failure compare_players(const Player& expected, const Player& actual) {
  if (Failure failure = compare_worlds(expected.world(), actual.world())) {
    return failure;
  }
  return expected.events() == actual.events() ? Failure{} : "the events differ";
}

class Episode {
 public:
  Episode(const Scene& scene, std::uint64_t seed, RollbackTally& tally)
      : scene_(editable(scene.props().size() < kEnoughBodies ? with_crowd(scene) : scene)),
        props_(scene.props()),
        mode_(kModes.at(seed % kEpisodeModes)),
        dice_(fold(seed, scene.props().size())),
        tally_(tally),
        subject_(mode_.player(scene_, mode_.limits(dice_))),
        straight_(mode_.player(scene_)),
        scout_(mode_.player(scene_)),
        frames_(scene.ticks),
        hot_spot_(dice_.pick(props_).def.position) {}

  Failure run() {
    hold_confirmed_tick();
    // Most episodes let the scene settle first, so that there are sleepers to disturb.
    const Tick quiet = dice_.below(scene_.ticks / 2);
    Failure failure = run_to(quiet, quiet);
    while (!failure && confirmed_ < scene_.ticks) {
      failure = round();
    }
    if (failure) {
      for (const std::string& line : log_) {
        *failure += "\n  " + line;
      }
    }
    return failure;
  }

 private:
  [[nodiscard]] const World& world() const { return subject_->world(); }
  [[nodiscard]] Tick now() const { return world().tick(); }

  void note(std::string line) {
    log_.push_back(std::move(line));
    if (log_.size() > kLogLines) {
      log_.pop_front();
    }
  }

  /// Edits some frames, goes back, and runs forward again, not always as far as before.
  Failure round() {
    Tick back = now();
    for (std::uint32_t count = dice_.pick(std::array{0, 1, 1, 1, 2, 3}); count > 0; --count) {
      back = std::min(back, edit_a_frame());
    }
    Tick confirm = confirmed_;
    const bool pressed = frontier_ - confirmed_ >= kWindow || world().history_full();
    if (mode_.journal != Journal::Dropping && (pressed || dice_.one_in(6))) {
      confirm += dice_.between(1, 4);
    } else if (frontier_ == scene_.ticks) {
      confirm = scene_.ticks;
    }
    if (confirm > confirmed_) {
      back = confirmed_;
    } else if (dice_.one_in(5)) {
      back = dice_.between(confirmed_, back);
    }
    const Tick end = dice_.one_in(5) ? dice_.between(back, frontier_) : frontier_ + dice_.below(3);
    if (Failure failure = go_back(back)) {
      return failure;
    }
    return run_to(std::min(std::max(end, confirm), scene_.ticks), confirm);
  }

  /// Adds, changes, moves or takes back an edit. Returns the earliest tick whose frame changed.
  Tick edit_a_frame() {
    const Tick last = std::min(frontier_ + 1, scene_.ticks - 1);
    Tick tick = dice_.between(confirmed_, last);
    const bool revise = dice_.one_in(2);
    while (revise && tick < last && frames_[tick].edits.empty()) {
      ++tick;
    }
    std::vector<Edit>& edits = frames_[tick].edits;
    if (!revise || edits.empty()) {
      edits.push_back(draw_edit(props_, hot_spot_, dice_));
      hot_spot_ = edits.back().site;
      return touch(tick, "add " + describe(edits.back()));
    }
    const auto chosen = edits.begin() + dice_.below(edits.size());
    const Edit edit = *chosen;
    if (dice_.one_in(4)) {
      chosen->seed = dice_.bits();
      return touch(tick, "change " + describe(edit));
    }
    edits.erase(chosen);
    touch(tick, "take back " + describe(edit));
    if (dice_.one_in(4)) {
      const Tick other = dice_.between(confirmed_, last);
      frames_[other].edits.push_back(edit);
      return std::min(tick, touch(other, "add " + describe(edit)));
    }
    return tick;
  }

  Tick touch(Tick tick, const std::string& what) {
    frames_[tick].edited = true;
    scout_is_stale_ = true;
    tally_.edits += tick < frontier_ ? 1 : 0;
    note("frame " + std::to_string(tick) + ": " + what);
    return tick;
  }

  Failure go_back(Tick tick) {
    if (tick < now()) {
      if (!mode_.match && dice_.one_in(10)) {
        subject_->drop_caches(dice_.bits());
      }
      // Going back in two hops must be the same as in one.
      if (dice_.one_in(8)) {
        subject_->rewind(dice_.between(tick, now()));
      }
      subject_->rewind(tick);
      ++tally_.rollbacks;
    }
    if (tick != confirmed_ || dice_.one_in(2)) {
      return {};
    }
    return within("rewound to tick " + std::to_string(tick),
                  compare_players(*straight_, *subject_));
  }

  /// Frames before `confirm` are final.
  Failure run_to(Tick end, Tick confirm) {
    const std::optional<Focus> focus = draw_focus();
    // Hashing brings caches up to date, so some predictions must go unwatched.
    const bool watched = mode_.journal == Journal::Dropping || !dice_.one_in(3);
    const bool may_redo = dice_.one_in(2);
    note("run from " + std::to_string(now()) + " to " + std::to_string(end) + ", final to " +
         std::to_string(confirm) + (focus ? ", culled" : "") + (may_redo ? ", with redo" : ""));
    while (now() < end) {
      const bool is_final = now() < confirm;
      if (!is_final && mode_.journal == Journal::Held && world().history_full()) {
        ++tally_.stalls;
        break;
      }
      step({is_final || dice_.one_in(10) ? std::nullopt : focus}, may_redo);
      if (Failure failure = is_final ? confirm_present() : check_prediction(watched)) {
        return failure;
      }
    }
    return {};
  }

  std::optional<Focus> draw_focus() {
    if (!mode_.culling || dice_.one_in(4)) {
      return std::nullopt;
    }
    // A wide focus skips few bodies, so that the tick is later confirmed by a local step.
    return Focus{dice_.one_in(2) ? hot_spot_ : dice_.pick(props_).def.position,
                 dice_.pick(std::array{3.0F, 10.0F, 14.0F, 18.0F})};
  }

  void step(const StepOptions& options, bool may_redo) {
    Slot& slot = frames_[now()];
    if (may_redo && !slot.edited && subject_->redo()) {
      ++tally_.redone;
    } else {
      subject_->advance(slot.edits, options);
      const StepStats stats = world().stats();
      ++tally_.steps;
      tally_.local_steps += stats.copied > 0 && stats.bodies > 0 ? 1 : 0;
      tally_.culled_steps += options.focus ? 1 : 0;
    }
    slot.edited = false;
    slot.hash.reset();
    frontier_ = std::max(frontier_, now());
  }

  void hold_confirmed_tick() {
    if (mode_.journal == Journal::Held) {
      subject_->hold_history(confirmed_);
    }
  }

  void advance_straight() {
    straight_->advance(frames_[confirmed_++].edits, {});
    ++tally_.confirmed;
    tally_.events += straight_->events().size();
  }

  Failure confirm_present() {
    advance_straight();
    RETICK_CHECK(confirmed_ == now());
    const std::string place = "confirmed tick " + std::to_string(now());
    if (world().exact_tick() != now()) {
      return place + " is not exact";
    }
    hold_confirmed_tick();
    return within(place, compare_players(*straight_, *subject_));
  }

  Failure check_prediction(bool watched) {
    if (!watched || world().exact_tick() != now()) {
      return {};
    }
    const Tick at = scout_->world().tick();
    if (std::exchange(scout_is_stale_, false) || at < confirmed_ || at > now()) {
      scout_->load(straight_->save());
    }
    while (scout_->world().tick() < now()) {
      scout_->advance(frames_[scout_->world().tick()].edits, {});
    }
    frames_[now() - 1].hash = world().hash();
    if (Failure failure = compare_players(*scout_, *subject_)) {
      return within("predicted tick " + std::to_string(now()), failure);
    }
    return confirm_dropped_ticks();
  }

  Failure confirm_dropped_ticks() {
    while (confirmed_ < world().oldest_tick()) {
      if (mode_.journal != Journal::Dropping) {
        return "the journal dropped tick " + std::to_string(confirmed_);
      }
      advance_straight();
      if (frames_[confirmed_ - 1].hash != straight_->world().hash()) {
        return "confirmed tick " + std::to_string(confirmed_) + ": the hashes differ";
      }
    }
    return {};
  }

  Scene scene_;
  std::span<const Prop> props_;  ///< Without the crowd, which is there to be copied.
  Mode mode_;
  Dice dice_;
  RollbackTally& tally_;
  std::unique_ptr<Player> subject_;
  std::unique_ptr<Player>
      straight_;  ///< Has no journal, and sees each frame once, when it is final.
  std::unique_ptr<Player>
      scout_;  ///< Has no journal, and runs ahead of straight_ to judge guesses.
  bool scout_is_stale_ = false;
  std::vector<Slot> frames_;
  Tick confirmed_ = 0;
  Tick frontier_ = 0;  ///< The furthest tick that subject_ has reached.
  Position hot_spot_;
  std::deque<std::string> log_;
};

}  // namespace

std::string describe(const RollbackTally& tally) {
  using std::to_string;
  return to_string(tally.edits) + " edits, " + to_string(tally.rollbacks) + " rollbacks, " +
         to_string(tally.steps) + " steps (" + to_string(tally.local_steps) + " local, " +
         to_string(tally.culled_steps) + " culled), " + to_string(tally.redone) + " redone, " +
         to_string(tally.stalls) + " stalls, " + to_string(tally.confirmed) + " ticks and " +
         to_string(tally.events) + " events confirmed";
}

Failure check_local_rollback(const Scene& scene, std::uint64_t seed, RollbackTally& tally) {
  return within("scene " + scene.name + ", seed " + std::to_string(seed),
                Episode(scene, seed, tally).run());
}

}  // namespace retick::catalogue
