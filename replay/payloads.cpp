// What is inside the header, frames and events chunks. Stored frames do not share the protocol's
// encoding, which is free to change.
#include "replay/payloads.hpp"

#include <array>
#include <utility>
#include <vector>

namespace retick::replay {
namespace {

constexpr std::uint32_t kMostTicksPerSecond = 1000;

void write_layout(Writer& out, const Layout& layout) {
  out.varint(layout.fields().size());
  for (const Field& field : layout.fields()) {
    out.text(field.name);
    out.fixed(field.type);
    out.fixed(field.count);
  }
}

Layout read_layout(Reader& in) {
  std::vector<Field> fields;
  for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
    fields.push_back({in.text(), in.fixed<FieldType>(), in.fixed<std::uint16_t>()});
  }
  Layout layout(std::move(fields));
  if (layout.fields().size() > Layout::kMaxBytes || !layout.validate()) {
    in.fail();
  }
  return layout;
}

template <class T>
void write_player_data(Writer& out, const std::vector<T>& items) {
  out.varint(items.size());
  for (const T& item : items) {
    out.fixed(item.player);
    out.bytes(item.data);
  }
}

template <class T>
void read_player_data(Reader& in, std::vector<T>& items) {
  for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
    items.push_back({in.fixed<PlayerId>(), in.bytes()});
  }
}

}  // namespace

void write_header(Writer& out, const ReplayHeader& header) {
  out.fixed(header.simulation_version);
  out.text(header.game);
  out.fixed(header.game_version);
  out.fixed(header.content_hash);
  out.fixed(header.tick_rate);
  out.fixed(header.max_players);
  out.text(header.room);
  out.fixed(header.started_unix_ms);
  write_layout(out, header.input);
  out.varint(header.events.size());
  for (const EventDef& event : header.events) {
    out.text(event.name);
    write_layout(out, event.layout);
  }
  out.varint(header.components.size());
  for (const ComponentDef& component : header.components) {
    out.text(component.name);
    write_layout(out, component.layout);
  }
  out.fixed(header.setup.has_value());
  if (header.setup) {
    out.fixed(header.setup->seed);
    out.text(header.setup->options);
  }
  out.bytes(header.bundle);
}

ReplayHeader read_header(Reader& in) {
  ReplayHeader header;
  header.simulation_version = in.fixed<std::uint32_t>();
  header.game = in.text();
  header.game_version = in.fixed<std::uint32_t>();
  header.content_hash = in.fixed<std::uint64_t>();
  header.tick_rate = in.fixed<std::uint32_t>();
  header.max_players = in.fixed<std::uint16_t>();
  header.room = in.text();
  header.started_unix_ms = in.fixed<std::int64_t>();
  header.input = read_layout(in);
  for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
    header.events.push_back({in.text(), read_layout(in)});
  }
  for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
    header.components.push_back({in.text(), read_layout(in)});
  }
  if (in.fixed<std::uint8_t>() != 0) {
    header.setup = {in.fixed<std::uint64_t>(), in.text()};
  }
  header.bundle = in.bytes();
  if (header.tick_rate < 1 || header.tick_rate > kMostTicksPerSecond) {
    in.fail();
  }
  return header;
}

void write_frame(Writer& out, const Frame& frame, std::uint64_t hash) {
  out.varint(frame.leaves.size());
  for (const PlayerId player : frame.leaves) {
    out.fixed(player);
  }
  write_player_data(out, frame.joins);
  write_player_data(out, frame.commands);
  out.bytes(frame.inputs);
  out.fixed(hash);
}

RecordedFrame read_frame(Reader& in) {
  RecordedFrame recorded;
  Frame& frame = recorded.frame;
  for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
    frame.leaves.push_back(in.fixed<PlayerId>());
  }
  read_player_data(in, frame.joins);
  read_player_data(in, frame.commands);
  frame.inputs = in.bytes();
  recorded.hash = in.fixed<std::uint64_t>();
  return recorded;
}

void write_event(Writer& out, Tick age, const Event& event) {
  out.varint(age);
  out.fixed(event.type);
  out.varint(event.subject);
  out.bytes(event.value);
}

RecordedEvent read_event(Reader& in, Tick chunk_tick, const ReplayHeader& header) {
  RecordedEvent recorded{static_cast<Tick>(chunk_tick + in.varint()),
                         {in.fixed<EventId>(), in.varint(), in.bytes()}};
  const auto type = static_cast<std::size_t>(recorded.event.type);
  if (type >= header.events.size() || !header.events[type].layout.check(recorded.event.value)) {
    in.fail();
  }
  return recorded;
}

ByteView input_of(const Frame& frame, const Layout& input, PlayerId player) {
  static constexpr std::array<std::uint8_t, Layout::kMaxBytes> kNeutral{};
  const std::size_t at = std::size_t{index_of(player)} * input.size();
  return at + input.size() <= frame.inputs.size() ? ByteView(frame.inputs).subspan(at, input.size())
                                                  : ByteView(kNeutral).first(input.size());
}

}  // namespace retick::replay
