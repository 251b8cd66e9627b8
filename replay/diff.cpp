#include "replay/diff.hpp"

#include <algorithm>
#include <utility>

#include "protocol/text.hpp"
#include "replay/playback.hpp"
#include "sim/world/inspect.hpp"

namespace retick::replay {
namespace {

/// Walks a replay's ticks in order.
class Cursor {
 public:
  explicit Cursor(ReplayReader& reader) : reader_(&reader) {}

  /// False once past the end.
  Result<bool> reach(Tick tick) {
    if (!span_.whole || tick > span_.last()) {
      span_ = {.index = reader_->span_of(tick), .with_track = false};
      const Result<bool> exists = reader_->read(span_);
      RETICK_TRY(exists);
    }
    return span_.whole && tick >= span_.first && tick <= span_.last();
  }

  [[nodiscard]] const Span& span() const { return span_; }

 private:
  ReplayReader* reader_;
  Span span_;
};

std::string listed(PlayerId player) { return "player " + std::to_string(index_of(player)); }

std::string listed(const auto& item) {
  return listed(item.player) + " \"" + printable(std::string(item.data.begin(), item.data.end())) +
         "\"";
}

template <class Item>
Difference list_difference(const char* name, const std::vector<Item>& left,
                           const std::vector<Item>& right) {
  const auto [ours, theirs] = std::ranges::mismatch(left, right);
  return {.record = name,
          .key = std::to_string(ours - left.begin()),
          .left = ours == left.end() ? "absent" : listed(*ours),
          .right = theirs == right.end() ? "absent" : listed(*theirs)};
}

std::optional<Difference> diff_frames(const Frame& left, const Frame& right,
                                      const ReplayHeader& header) {
  if (left.leaves != right.leaves) {
    return list_difference("leaves", left.leaves, right.leaves);
  }
  if (left.joins != right.joins) {
    return list_difference("joins", left.joins, right.joins);
  }
  if (left.commands != right.commands) {
    return list_difference("commands", left.commands, right.commands);
  }
  const Layout& input = header.input;
  for (std::uint16_t slot = 0; left.inputs != right.inputs && slot < header.max_players; ++slot) {
    const ByteView ours = input_of(left, input, PlayerId{slot});
    const ByteView theirs = input_of(right, input, PlayerId{slot});
    for (std::size_t i = 0; i < input.fields().size(); ++i) {
      if (input.format(ours, i) != input.format(theirs, i)) {
        return Difference{"input", listed(PlayerId{slot}), input.fields()[i].name,
                          input.format(ours, i), input.format(theirs, i)};
      }
    }
  }
  return std::nullopt;
}

Result<Bytes> state_at(ReplayReader& reader, Tick tick, const RulesFinder& find) {
  Span span{.index = reader.span_of(tick + 1), .with_track = false};
  if (const Result<bool> exists = reader.read(span); exists && *exists && span.first == tick) {
    return std::move(span.snapshot);
  }
  Result<std::unique_ptr<Rules>> rules = find(reader.header());
  RETICK_TRY(rules);
  Playback playback(reader, *std::move(rules));
  RETICK_TRY(playback.cause().empty() ? playback.seek(tick) : Status{});
  if (!playback.cause().empty()) {
    return Error{ErrorCode::Unsupported, playback.cause()};
  }
  if (playback.tick() != tick) {
    return Error{ErrorCode::NotFound, "tick " + grouped(tick) +
                                          " is not among the replay's ticks " +
                                          tick_range(reader.first_tick(), reader.last_tick())};
  }
  return playback.match()->save();
}

Result<std::optional<Difference>> diff_states(const Result<Bytes>& left,
                                              const Result<Bytes>& right) {
  RETICK_TRY(left);
  RETICK_TRY(right);
  return diff_snapshots(*left, *right);
}

/// Leaves `parted` empty if the replays never do.
Status find_parting(Cursor& left, Cursor& right, const ReplayHeader& header, Comparison& found) {
  for (Tick tick = found.first; !found.parted; ++tick) {
    for (Cursor* cursor : {&left, &right}) {
      const Result<bool> reached = cursor->reach(tick);
      RETICK_TRY(reached);
      if (!*reached) {
        return tick > found.first
                   ? Status{}
                   : Error{ErrorCode::NotFound, "the replays have no tick in common"};
      }
    }
    found.last = tick;
    if (tick > found.first && !found.frame) {
      if (auto difference = diff_frames(left.span().frame_to(tick).frame,
                                        right.span().frame_to(tick).frame, header)) {
        found.frame = {tick, *std::move(difference)};
      }
    }
    if (left.span().hash_at(tick) != right.span().hash_at(tick)) {
      found.parted = tick;
    }
  }
  return {};
}

}  // namespace

Result<Comparison> diff_replays(ReplayReader& left, ReplayReader& right, const RulesFinder& find) {
  const ReplayHeader& header = left.header();
  if (header.game != right.header().game) {
    return Error{ErrorCode::InvalidArgument, "the replays are of different games, \"" +
                                                 header.game + "\" and \"" + right.header().game +
                                                 "\""};
  }
  Comparison found{.first = std::max(left.first_tick(), right.first_tick())};
  Cursor ours(left);
  Cursor theirs(right);
  RETICK_TRY(find_parting(ours, theirs, header, found));
  if (!found.parted) {
    return found;
  }
  for (const Tick tick : {found.last, ours.span().last(), theirs.span().last()}) {
    const auto compared = diff_states(state_at(left, tick, find), state_at(right, tick, find));
    if (!compared && found.cause.empty()) {
      found.cause = compared.error().message;
    }
    if (const std::optional<Difference> difference = compared ? *compared : std::nullopt) {
      found.state = {tick, *difference};
      break;
    }
  }
  return found;
}

Result<Comparison> diff_snapshot(ReplayReader& left, ByteView right, const RulesFinder& find) {
  const Result<Tick> tick = detail::tick_of_snapshot(right);
  RETICK_TRY(tick);
  const auto compared = diff_states(state_at(left, *tick, find), Bytes(right.begin(), right.end()));
  RETICK_TRY(compared);
  Comparison found{*tick, *tick};
  if (const std::optional<Difference>& difference = *compared) {
    found.parted = *tick;
    found.state = {*tick, *difference};
  }
  return found;
}

}  // namespace retick::replay
