// Match, on World's public API alone. Players and events are components, so they need no hashing,
// storing or rolling back of their own.
#include "sim/match/match.hpp"

#include <algorithm>
#include <deque>
#include <string>
#include <utility>

#include "sim/match/frame_check.hpp"
#include "sim/match/game_def.hpp"

namespace retick {
namespace {

// An event's key is its subject, followed by its place among the frame's events of that subject.
constexpr unsigned kPlaceBits = 16;
constexpr std::uint64_t kPlaces = std::uint64_t{1} << kPlaceBits;
constexpr std::uint64_t kSubjects = std::uint64_t{1} << (64 - kPlaceBits);
constexpr std::size_t kMaxResultBytes = 16 * 1024;

/// The frame of the latest run of each tick that the world can still rewind to.
class FrameHistory {
 public:
  [[nodiscard]] bool holds(Tick tick, const Frame& frame) const {
    return tick >= first_ && tick - first_ < frames_.size() && frames_[tick - first_] == frame;
  }

  void keep(Tick tick, const Frame& frame) {
    if (tick < first_ || tick - first_ > frames_.size()) {
      frames_.clear();
      first_ = tick;
    }
    if (tick - first_ == frames_.size()) {
      frames_.push_back(frame);
    } else {
      frames_[tick - first_] = frame;
    }
  }

  void drop_before(Tick tick) {
    for (; first_ < tick && !frames_.empty(); ++first_) {
      frames_.pop_front();
    }
  }

  void clear() { frames_.clear(); }

 private:
  Tick first_ = 0;
  std::deque<Frame> frames_;
};

Status check_options(const StepOptions& options) {
  const std::optional<Focus>& focus = options.focus;
  if (focus && !(is_finite(focus->centre) && is_finite(focus->radius) && focus->radius >= 0)) {
    return Error{ErrorCode::InvalidArgument,
                 "focus: the centre and radius must be finite, and the radius not negative"};
  }
  return {};
}

}  // namespace

class Match::Impl final : public Turn {
 public:
  Impl(std::unique_ptr<Rules> rules, World world)
      : rules_(std::move(rules)),
        game_(rules_->def()),
        world_(std::move(world)),
        inputs_(std::size_t{game_.max_players} * game_.input.size()),
        neutral_(game_.input.size()) {}

  World& world() override { return world_; }
  [[nodiscard]] std::span<const PlayerId> players() const override { return players_; }
  [[nodiscard]] const Rules& rules() const { return *rules_; }

  [[nodiscard]] ByteView input(PlayerId player) const override {
    if (!std::ranges::binary_search(players_, player)) {
      return neutral_;
    }
    return ByteView(inputs_).subspan(index_of(player) * neutral_.size(), neutral_.size());
  }

  Status emit(EventId type, std::uint64_t subject, ByteView value) override {
    const auto index = static_cast<std::size_t>(type);
    if (index >= game_.events.size()) {
      return Error{ErrorCode::NotFound, "emit: no event type " + std::to_string(index)};
    }
    const std::string& name = game_.events[index].name;
    if (subject >= kSubjects) {
      return Error{ErrorCode::InvalidArgument, "emit \"" + name + "\": the subject passes 2^48"};
    }
    const ComponentId component = detail::event_component(game_, index);
    // The places in use start at 0 and have no gaps, so the first free one can be bisected.
    const std::uint64_t first = subject << kPlaceBits;
    std::uint64_t place = 0;
    for (std::uint64_t end = world_.component(component, first) ? kPlaces : 0; place < end;) {
      const std::uint64_t middle = (place + end) / 2;
      if (world_.component(component, first + middle)) {
        place = middle + 1;
      } else {
        end = middle;
      }
    }
    if (place == kPlaces) {
      return Error{ErrorCode::LimitReached,
                   "emit \"" + name + "\": more than 65,536 events of one subject in a tick"};
    }
    return world_.set_component(component, first + place, value);
  }

  [[nodiscard]] std::string_view options() const override { return options_; }

  Status finish(std::string_view result) override {
    if (result.size() > kMaxResultBytes) {
      return Error{ErrorCode::LimitReached, "finish: the result passes 16 KiB"};
    }
    if (finished()) {
      return Error{ErrorCode::InvalidArgument, "finish: the match has already finished"};
    }
    std::uint64_t key = 0;
    do {
      detail::ResultPart part;
      part.size = static_cast<std::uint8_t>(result.copy(part.text.data(), part.text.size()));
      result.remove_prefix(part.size);
      RETICK_TRY(world_.set(detail::result_component(game_), key++, part));
    } while (!result.empty());
    return {};
  }

  [[nodiscard]] std::optional<std::string> result() const {
    if (!finished()) {
      return std::nullopt;
    }
    const ComponentId component = detail::result_component(game_);
    std::string text;
    for (std::uint64_t key = 0; auto part = world_.get<detail::ResultPart>(component, key); ++key) {
      text.append(part->text.data(), part->size);
    }
    return text;
  }

  Status setup(std::string_view options) {
    options_ = options;
    const Status done = rules_->setup(*this);
    options_ = {};
    RETICK_TRY(blame("setup", done));
    world_.forget_history();
    return {};
  }

  Status advance(const Frame& frame, const StepOptions& options) {
    if (failed_) {
      return Error{ErrorCode::RulesFailed, "the rules have failed: rewind or load the match first"};
    }
    RETICK_TRY(detail::check_frame(frame, game_, players_));
    RETICK_TRY(check_options(options));
    const Tick tick = world_.tick();
    if (!options.focus && frames_.holds(tick, frame) && world_.redo()) {
      if (!frame.leaves.empty() || !frame.joins.empty()) {
        read_players();
      }
      return {};
    }
    failed_ = true;
    RETICK_TRY(run_rules(frame));
    RETICK_TRY(world_.step(options));
    failed_ = false;
    if (world_.oldest_tick() <= tick) {
      frames_.keep(tick, frame);
    }
    frames_.drop_before(world_.oldest_tick());
    return {};
  }

  Status rewind(Tick tick) {
    RETICK_TRY(world_.rewind(tick));
    failed_ = false;
    read_players();
    return {};
  }

  Status load(ByteView snapshot) {
    RETICK_TRY(world_.load(snapshot));
    failed_ = false;
    frames_.clear();
    read_players();
    return {};
  }

  void events(std::vector<Event>& out) {
    out.clear();
    for (std::size_t type = 0; type < game_.events.size(); ++type) {
      const ComponentId component = detail::event_component(game_, type);
      world_.component_keys(component, keys_).expect();
      for (const std::uint64_t key : keys_) {
        const ByteView value = world_.component(component, key).value_or(ByteView{});
        out.push_back({.type = static_cast<EventId>(type),
                       .subject = key >> kPlaceBits,
                       .value = Bytes(value.begin(), value.end())});
      }
    }
  }

 private:
  [[nodiscard]] bool finished() const {
    return world_.component(detail::result_component(game_), 0).has_value();
  }

  Status run_rules(const Frame& frame) {
    clear_events();
    set_inputs(frame.inputs);
    const ComponentId roster = detail::players_component(game_);
    for (const PlayerId player : frame.leaves) {
      RETICK_TRY(blame("leave", world_.remove_component(roster, index_of(player))));
      std::erase(players_, player);
      RETICK_TRY(finished() ? Status{} : blame("leave", rules_->leave(*this, player)));
    }
    for (const Join& join : frame.joins) {
      RETICK_TRY(blame("join", world_.set(roster, index_of(join.player), true)));
      players_.insert(std::ranges::upper_bound(players_, join.player), join.player);
      RETICK_TRY(finished() ? Status{}
                            : blame("join", rules_->join(*this, join.player, join.data)));
    }
    for (const Command& command : frame.commands) {
      if (!finished()) {
        RETICK_TRY(blame("command", rules_->command(*this, command.player, command.data)));
      }
    }
    return finished() ? Status{} : blame("tick", rules_->tick(*this));
  }

  [[nodiscard]] Status blame(const char* hook, const Status& status) const {
    if (status) {
      return {};
    }
    return Error{ErrorCode::RulesFailed, "the rules' " + std::string(hook) + " failed at tick " +
                                             std::to_string(world_.tick()) + ": " +
                                             status.error().message};
  }

  void clear_events() {
    for (std::size_t type = 0; type < game_.events.size(); ++type) {
      const ComponentId component = detail::event_component(game_, type);
      world_.component_keys(component, keys_).expect();
      for (const std::uint64_t key : keys_) {
        world_.remove_component(component, key).expect();
      }
    }
  }

  void set_inputs(ByteView inputs) {
    std::fill(std::ranges::copy(inputs, inputs_.begin()).out, inputs_.end(), 0);
    for (std::size_t at = 0; at < inputs.size(); at += neutral_.size()) {
      game_.input.canonicalize(std::span(inputs_).subspan(at, neutral_.size()));
    }
  }

  void read_players() {
    world_.component_keys(detail::players_component(game_), keys_).expect();
    players_.clear();
    for (const std::uint64_t slot : keys_) {
      // A forged snapshot can name any slot.
      if (slot < game_.max_players) {
        players_.push_back(static_cast<PlayerId>(slot));
      }
    }
  }

  std::unique_ptr<Rules> rules_;
  const GameDef& game_;
  World world_;
  FrameHistory frames_;
  std::vector<PlayerId> players_;  ///< A cache of the players component.
  Bytes inputs_;                   ///< Of the frame being applied, for every slot.
  Bytes neutral_;
  std::vector<std::uint64_t> keys_;
  std::string_view options_;
  bool failed_ = false;
};

Result<Match> Match::create(std::unique_ptr<Rules> rules, const MatchDef& def) {
  if (!rules) {
    return Error{ErrorCode::InvalidArgument, "a match needs rules"};
  }
  RETICK_TRY(detail::validate(rules->def()));
  Result<World> world = World::create(detail::world_def(rules->def(), def));
  RETICK_TRY(world);
  auto impl = std::make_unique<Impl>(std::move(rules), std::move(*world));
  RETICK_TRY(impl->setup(def.options));
  return Match(std::move(impl));
}

Match::Match(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Match::Match(Match&&) noexcept = default;
Match& Match::operator=(Match&&) noexcept = default;
Match::~Match() = default;

Status Match::advance(const Frame& frame, const StepOptions& options) {
  return impl_->advance(frame, options);
}

Status Match::rewind(Tick tick) { return impl_->rewind(tick); }
Status Match::hold_history(Tick tick) { return impl_->world().hold_history(tick); }
Bytes Match::save() const { return world().save(); }
Status Match::load(ByteView snapshot) { return impl_->load(snapshot); }
Tick Match::tick() const { return world().tick(); }
std::uint64_t Match::hash() const { return world().hash(); }
const World& Match::world() const { return impl_->world(); }
const Rules& Match::rules() const { return impl_->rules(); }
std::span<const PlayerId> Match::players() const { return impl_->players(); }
void Match::events(std::vector<Event>& out) const { impl_->events(out); }
std::optional<std::string> Match::result() const { return impl_->result(); }

}  // namespace retick
