// Messages to bytes.
#include <algorithm>
#include <limits>
#include <vector>

#include "messages_generated.h"
#include "protocol/messages.hpp"

namespace retick::protocol {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;

template <class Kind, class Table>
Bytes finish(Builder& builder, Kind kind, flatbuffers::Offset<Table> root) {
  builder.Finish(root);
  Bytes bytes(1 + std::size_t{builder.GetSize()});
  bytes[0] = static_cast<std::uint8_t>(kind);
  std::copy_n(builder.GetBufferPointer(), builder.GetSize(), bytes.begin() + 1);
  return bytes;
}

/// An empty list is left out, which costs no bytes at all.
template <class T>
auto list(Builder& builder, const std::vector<T>& items) {
  return items.empty() ? decltype(builder.CreateVector(items)){} : builder.CreateVector(items);
}

template <class T>
auto player_data(Builder& builder, const std::vector<T>& items) {
  std::vector<flatbuffers::Offset<fb::PlayerData>> tables;
  tables.reserve(items.size());
  for (const T& item : items) {
    tables.push_back(
        fb::CreatePlayerData(builder, index_of(item.player), list(builder, item.data)));
  }
  return list(builder, tables);
}

Bytes write(Builder& b, const Hello& m) {
  return finish(b, fb::ClientKind::Hello,
                fb::CreateHello(b, m.protocol_version, m.simulation_version, m.content_hash,
                                list(b, m.join_data)));
}

Bytes write(Builder& b, const Inputs& m) {
  return finish(b, fb::ClientKind::Inputs,
                fb::CreateInputs(b, m.first_tick, m.count, list(b, m.values)));
}

Bytes write(Builder& b, const NumberedCommand& m) {
  return finish(b, fb::ClientKind::Command,
                fb::CreateCommand(b, m.number, m.tick, list(b, m.data)));
}

Bytes write(Builder& b, Ready /*m*/) {
  return finish(b, fb::ClientKind::Ready, fb::CreateReady(b));
}

Bytes write(Builder& b, Ping /*m*/) { return finish(b, fb::ClientKind::Ping, fb::CreatePing(b)); }

Bytes write(Builder& b, Ack m) { return finish(b, fb::ClientKind::Ack, fb::CreateAck(b, m.bytes)); }

Bytes write(Builder& b, Mismatch m) {
  return finish(b, fb::ClientKind::Mismatch, fb::CreateMismatch(b, m.tick));
}

Bytes write(Builder& b, const SnapshotPart& m) {
  return finish(b, fb::RoomKind::SnapshotPart,
                fb::CreateSnapshotPart(b, m.tick, m.hash, m.size, m.deflated_size, m.offset,
                                       list(b, m.bytes)));
}

Bytes write(Builder& b, const Sealed& m) {
  std::vector<std::uint16_t> slots(m.frame.leaves.size());
  std::ranges::transform(m.frame.leaves, slots.begin(), index_of);
  const auto inputs = list(b, m.frame.inputs);
  const auto leaves = list(b, slots);
  const auto joins = player_data(b, m.frame.joins);
  const auto commands = player_data(b, m.frame.commands);
  return finish(b, fb::RoomKind::Sealed,
                fb::CreateSealed(b, m.hash, inputs, leaves, joins, commands));
}

Bytes write(Builder& b, Seated m) {
  return finish(b, fb::RoomKind::Seated, fb::CreateSeated(b, index_of(m.player)));
}

Bytes write(Builder& b, const Pong& m) {
  if (!m.earliness) {
    return finish(b, fb::RoomKind::Pong, fb::CreatePong(b));
  }
  constexpr Duration kMost{std::numeric_limits<std::int32_t>::max()};
  const fb::Earliness earliness(
      m.earliness->tick,
      static_cast<std::int32_t>(std::clamp(m.earliness->time, -kMost, kMost).count()));
  return finish(b, fb::RoomKind::Pong, fb::CreatePong(b, &earliness));
}

Bytes write_any(const auto& message) {
  Builder builder(256);
  return std::visit([&](const auto& m) { return write(builder, m); }, message);
}

}  // namespace

Bytes encode(const ClientMessage& message) { return write_any(message); }
Bytes encode(const RoomMessage& message) { return write_any(message); }

}  // namespace retick::protocol
