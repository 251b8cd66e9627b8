#include "client-wasm/module/page_replay.hpp"

#include <algorithm>
#include <utility>

#include "replay/rules.hpp"

namespace retick::abi {
namespace {

bool waits(const auto& result) { return !result && result.error().code == ErrorCode::Io; }

Result<bool> unless_waiting(const Status& status) {
  return status || waits(status) ? Result<bool>(status.ok()) : status.error();
}

}  // namespace

std::unique_ptr<PageReplay> PageReplay::create(std::uint64_t size) {
  return std::make_unique<PageReplay>(size);
}

Result<bool> PageReplay::open() { return unless_waiting(reader_.open()); }

Result<std::optional<Marks>> PageReplay::marks(std::uint32_t span) {
  if (marked_.index != span || marked_.with_track) {
    marked_ = {.index = span, .with_track = false};
  }
  const Result<bool> exists = reader_.read(marked_);
  if (waits(exists)) {
    return {std::nullopt};
  }
  RETICK_TRY(exists);
  Marks found{.more = *exists};
  auto event = marked_.events.begin();
  for (Tick tick = marked_.first; *exists && tick++ < marked_.last();) {
    const Frame& frame = marked_.frame_to(tick).frame;
    for (const PlayerId player : frame.leaves) {
      found.marks.push_back({tick, MarkType::Leave, index_of(player)});
    }
    for (const Join& join : frame.joins) {
      found.marks.push_back({tick, MarkType::Join, index_of(join.player)});
    }
    for (; event != marked_.events.end() && event->tick == tick; ++event) {
      found.marks.push_back({tick, MarkType::Event, static_cast<std::uint16_t>(event->event.type)});
    }
  }
  return {std::move(found)};
}

Result<std::optional<Progress>> PageReplay::verify(const Game* game, bool any_rules) {
  if (!verifier_) {
    Result<std::unique_ptr<Rules>> rules = rules_of(game);
    RETICK_TRY(rules);
    Result<replay::Verifier> made =
        replay::Verifier::create(reader_, *std::move(rules), {any_rules});
    RETICK_TRY(made);
    verifier_ = std::make_unique<replay::Verifier>(*std::move(made));
  }
  const Result<bool> done = verifier_->step();
  if (waits(done)) {
    return {std::nullopt};
  }
  RETICK_TRY(done);
  return {Progress{verifier_->tick(), verifier_->hash(), *done}};
}

Status PageReplay::use_game(const Game* game) {
  Result<std::unique_ptr<Rules>> rules = rules_of(game);
  RETICK_TRY(rules);
  RETICK_TRY(replay::check_game_name(reader_.header(), game->def()));
  game_events_ = game->def().events;
  playback_ = std::make_unique<replay::Playback>(reader_, *std::move(rules));
  return {};
}

replay::Playback& PageReplay::playback() {
  if (!playback_) {
    playback_ = std::make_unique<replay::Playback>(reader_, nullptr);
  }
  return *playback_;
}

Result<bool> PageReplay::prepare(Tick tick) { return unless_waiting(playback().prepare(tick)); }

Result<bool> PageReplay::seek(Tick tick) { return unless_waiting(playback().seek(tick)); }

Result<bool> PageReplay::play_to(Tick tick) {
  replay::Playback& shown = playback();
  const std::vector<EventDef>& recorded = reader_.header().events;
  const std::vector<EventDef>& known = game_events_ ? *game_events_ : recorded;
  for (Tick now = shown.tick(); now < tick && now < reader_.last_tick(); now = shown.tick()) {
    if (now + 1 == tick) {
      track_.remember(shown.world());
    }
    if (Result<bool> moved = seek(now + 1); !moved || !*moved || shown.tick() <= now) {
      return moved;
    }
    for (Event event : shown.events()) {
      const EventDef& def = recorded[static_cast<std::size_t>(event.type)];
      const auto own = std::ranges::find(known, def.name, &EventDef::name);
      if (own != known.end() && own->layout == def.layout) {
        event.type = static_cast<EventId>(own - known.begin());
        events_.push_back({EventStage::Confirmed, shown.tick(), std::move(event)});
      }
    }
  }
  return true;
}

std::vector<HeardEvent> PageReplay::take_events() { return std::exchange(events_, {}); }

ByteView PageReplay::input(PlayerId player) {
  return replay::input_of(playback().frame(), reader_.header().input, player);
}

}  // namespace retick::abi
