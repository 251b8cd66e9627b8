#include "replay/playback.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "replay/rules.hpp"
#include "sim/match/game_def.hpp"

namespace retick::replay {
namespace {

/// The one that is shown, the next, and the last that a step back would want.
constexpr std::size_t kSpansKept = 3;

}  // namespace

Playback::Playback(ReplayReader& reader, std::unique_ptr<Rules> rules) : reader_(&reader) {
  const ReplayHeader& header = reader.header();
  // The game's own components keep their ids, so that its page reads them as in a live match.
  track_def_ =
      rules ? detail::world_def(rules->def(), {}) : WorldDef{.components = header.components};
  track_def_.settings.time_step = 1.0F / static_cast<float>(header.tick_rate);
  const Status fits = rules ? check_game(header, rules->def()) : check_simulation_version(header);
  if (!fits || !rules) {
    cause_ = fits ? "the game's rules are not at hand" : fits.error().message;
  } else if (Result<Match> match = create_match(header, std::move(rules))) {
    match_ = *std::move(match);
  } else {
    cause_ = match.error().message;
  }
}

Result<const Span*> Playback::span_for(Tick tick) {
  for (;;) {
    const std::size_t index = reader_->span_of(std::min(tick, reader_->last_tick()));
    auto span = std::ranges::find(spans_, index, &Span::index);
    if (span == spans_.end()) {
      if (spans_.size() == kSpansKept) {
        spans_.pop_front();
      }
      span = spans_.insert(spans_.end(), {.index = index});
    }
    const Result<bool> exists = reader_->read(*span);
    RETICK_TRY(exists);
    if (*exists) {
      RETICK_TRY(cause_.empty() ? Status{} : reader_->read_blocks(*span));
      return &*span;
    }
  }
}

Status Playback::prepare(Tick tick) {
  RETICK_TRY(span_for(tick));
  return {};
}

Status Playback::seek(Tick tick) {
  const Result<const Span*> found = span_for(tick);
  RETICK_TRY(found);
  const Span& span = **found;
  tick = std::clamp(tick, span.first, span.last());
  if (cause_.empty() && match_) {
    if (const Status simulated = simulate(*match_, span, tick); !simulated) {
      cause_ = simulated.error().message;
      RETICK_TRY(reader_->read_blocks(span));
    }
  }
  RETICK_TRY(cause_.empty() ? Status{} : show_track(span, tick));

  tick_ = tick;
  recorded_hash_ = span.hash_at(tick);
  frame_ = tick == span.first ? Frame{} : span.frame_to(tick).frame;
  events_.clear();
  for (const RecordedEvent& event :
       std::ranges::equal_range(span.events, tick, {}, &RecordedEvent::tick)) {
    events_.push_back(event.event);
  }
  return {};
}

Status Playback::simulate(Match& match, const Span& span, Tick tick) {
  if (!std::exchange(match_loaded_, true) || match.tick() < span.first || match.tick() > tick) {
    RETICK_TRY(load_keyframe(match, span));
  }
  for (; match.tick() < tick; ++steps_) {
    RETICK_TRY(advance(match, span));
  }
  return check_hash(match, span);
}

Status Playback::show_track(const Span& span, Tick tick) {
  if (!track_ || track_span_ != span.index || tick < tick_) {
    Result<std::vector<Moment>> moments = read_track(span, reader_->header(), reader_->blocks());
    RETICK_TRY(moments);
    Result<TrackWorld> track =
        TrackWorld::create(track_def_, reader_->header(), *std::move(moments));
    RETICK_TRY(track);
    track_ = *std::move(track);
    track_span_ = span.index;
    match_.reset();
  }
  if (track_) {
    track_->show(tick);
  }
  return {};
}

const World& Playback::world() const {
  if (track_) {
    return track_->world();
  }
  RETICK_CHECK(match() != nullptr);
  return match()->world();
}

const Match* Playback::match() const { return match_ ? &*match_ : nullptr; }

std::uint64_t Playback::hash() const { return cause_.empty() ? world().hash() : recorded_hash_; }

ComponentId Playback::component_named(std::string_view name) const {
  const std::vector<ComponentDef>& components = track_def_.components;
  return static_cast<ComponentId>(std::ranges::find(components, name, &ComponentDef::name) -
                                  components.begin());
}

std::optional<std::string> Playback::result() const {
  std::optional<std::string> text;
  const ComponentId parts = component_named("match.result");
  for (std::uint64_t key = 0; const auto part = world().component(parts, key); ++key) {
    if (part->size() == sizeof(detail::ResultPart)) {
      const ByteView used = part->subspan(1, part->front());
      text = text.value_or("").append(used.begin(), used.end());
    }
  }
  return text;
}

std::vector<PlayerId> Playback::players() const {
  std::vector<std::uint64_t> slots;
  std::ignore = world().component_keys(component_named("match.player"), slots);
  std::vector<PlayerId> players;
  for (const std::uint64_t slot : slots) {
    if (slot < reader_->header().max_players) {
      players.push_back(static_cast<PlayerId>(slot));
    }
  }
  return players;
}

}  // namespace retick::replay
