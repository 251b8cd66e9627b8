// Bytes to messages. The FlatBuffers verifier checks structure alone, so meaning is checked here.
#include <cstring>
#include <string>
#include <vector>

#include "messages_generated.h"
#include "protocol/messages.hpp"
#include "sim/match/match.hpp"

namespace retick::protocol {
namespace {

struct Context {
  const GameDef* game;
  const Limits* limits;
  std::size_t message_bytes;
};

Bytes copy(const flatbuffers::Vector<std::uint8_t>* bytes) {
  return bytes == nullptr ? Bytes{} : Bytes(bytes->data(), bytes->data() + bytes->size());
}

Status check_size(const char* what, std::size_t size, std::size_t limit) {
  if (size > limit) {
    return Error{ErrorCode::LimitReached, std::string(what) + " of " + std::to_string(size) +
                                              " bytes passes the limit of " +
                                              std::to_string(limit)};
  }
  return {};
}

Status check_version(const char* what, std::uint32_t theirs, std::uint32_t ours) {
  if (theirs != ours) {
    return Error{ErrorCode::Unsupported, "the client has " + std::string(what) + " version " +
                                             std::to_string(theirs) + " and the server " +
                                             std::to_string(ours)};
  }
  return {};
}

Result<ClientMessage> read(const fb::Hello& m, const Context& context) {
  RETICK_TRY(check_version("protocol", m.protocol_version(), kVersion));
  RETICK_TRY(check_version("simulation", m.simulation_version(), kSimulationVersion));
  const GameDef& game = *context.game;
  if (m.content_hash() != content_hash(game)) {
    return Error{ErrorCode::Unsupported, "the client has another game than the room's, which is " +
                                             game.name + " version " +
                                             std::to_string(game.version)};
  }
  Hello hello{.content_hash = m.content_hash(), .join_data = copy(m.join_data())};
  RETICK_TRY(check_size("join data", hello.join_data.size(), context.limits->join_bytes));
  return {std::move(hello)};
}

Result<ClientMessage> read(const fb::Inputs& m, const Context& context) {
  const Layout& layout = context.game->input;
  Inputs inputs{.first_tick = m.first_tick(), .count = m.count(), .values = copy(m.values())};
  if (inputs.count == 0 || inputs.values.size() != std::size_t{inputs.count} * layout.size()) {
    return malformed(std::to_string(inputs.values.size()) + " bytes are not " +
                     std::to_string(inputs.count) + " inputs");
  }
  for (std::size_t at = 0; at < inputs.values.size(); at += layout.size()) {
    if (const Status value = layout.check(ByteView(inputs.values).subspan(at, layout.size()));
        !value) {
      return malformed("input: " + value.error().message);
    }
  }
  return {std::move(inputs)};
}

Result<ClientMessage> read(const fb::Command& m, const Context& context) {
  NumberedCommand command{.number = m.number(), .tick = m.tick(), .data = copy(m.data())};
  RETICK_TRY(check_size("a command", command.data.size(), context.limits->command_bytes));
  return {std::move(command)};
}

Result<ClientMessage> read(const fb::Ready& /*m*/, const Context& /*context*/) { return {Ready{}}; }

Result<ClientMessage> read(const fb::Ping& /*m*/, const Context& /*context*/) { return {Ping{}}; }

Result<ClientMessage> read(const fb::Ack& m, const Context& /*context*/) {
  return {Ack{m.bytes()}};
}

Result<ClientMessage> read(const fb::Mismatch& m, const Context& /*context*/) {
  return {Mismatch{m.tick()}};
}

Result<RoomMessage> read(const fb::SnapshotPart& m, const Context& context) {
  SnapshotPart part{.tick = m.tick(),
                    .hash = m.hash(),
                    .size = m.size(),
                    .deflated_size = m.deflated_size(),
                    .offset = m.offset(),
                    .bytes = copy(m.bytes())};
  RETICK_TRY(check_size("a snapshot", part.size, context.limits->snapshot_bytes));
  RETICK_TRY(check_size("a snapshot", part.deflated_size, context.limits->snapshot_bytes));
  if (part.bytes.empty() || std::uint64_t{part.offset} + part.bytes.size() > part.deflated_size) {
    return malformed("a part lies outside its snapshot");
  }
  return {std::move(part)};
}

/// `budget` stops many entries that share their bytes from growing past the message that held them.
template <class T>
Status read_player_data(const flatbuffers::Vector<flatbuffers::Offset<fb::PlayerData>>* tables,
                        std::size_t& budget, std::vector<T>& out) {
  if (tables == nullptr) {
    return {};
  }
  for (const fb::PlayerData* table : *tables) {
    out.push_back({static_cast<PlayerId>(table->player()), copy(table->data())});
    if (out.back().data.size() > budget) {
      return malformed("a frame holds more bytes than its message");
    }
    budget -= out.back().data.size();
  }
  return {};
}

// Whether the frame fits the match is for Match::advance to say.
Result<RoomMessage> read(const fb::Sealed& m, const Context& context) {
  Sealed sealed{.frame = {.inputs = copy(m.inputs())}, .hash = m.hash()};
  if (m.leaves() != nullptr) {
    for (const std::uint16_t slot : *m.leaves()) {
      sealed.frame.leaves.push_back(static_cast<PlayerId>(slot));
    }
  }
  std::size_t budget = context.message_bytes;
  RETICK_TRY(read_player_data(m.joins(), budget, sealed.frame.joins));
  RETICK_TRY(read_player_data(m.commands(), budget, sealed.frame.commands));
  return {std::move(sealed)};
}

Result<RoomMessage> read(const fb::Seated& m, const Context& context) {
  if (m.player() >= context.game->max_players) {
    return malformed("the game has no slot " + std::to_string(m.player()));
  }
  return {Seated{static_cast<PlayerId>(m.player())}};
}

Result<RoomMessage> read(const fb::Pong& m, const Context& /*context*/) {
  Pong pong;
  if (const fb::Earliness* earliness = m.earliness(); earliness != nullptr) {
    pong.earliness = {.tick = earliness->tick(), .time = Duration(earliness->microseconds())};
  }
  return {pong};
}

template <class Table>
auto verify_and_read(ByteView message, const char* name, const Context& context)
    -> decltype(read(std::declval<const Table&>(), context)) {
  // The kind byte leaves the buffer misaligned. The spare word keeps data() from being null.
  const ByteView buffer = message.subspan(1);
  std::vector<std::uint64_t> aligned(buffer.size() / sizeof(std::uint64_t) + 1);
  std::memcpy(aligned.data(), buffer.data(), buffer.size());
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(aligned.data());
  if (!flatbuffers::Verifier(bytes, buffer.size()).VerifyBuffer<Table>(nullptr)) {
    return malformed("not a valid " + std::string(name));
  }
  return read(*flatbuffers::GetRoot<Table>(bytes), context);
}

Error unknown_kind(ByteView message) {
  return malformed("unknown kind " + std::to_string(message[0]));
}

}  // namespace

Result<ClientMessage> decode_from_client(ByteView bytes, const GameDef& game,
                                         const Limits& limits) {
  RETICK_TRY(check_size("a message", bytes.size(), limits.message_bytes));
  if (bytes.empty()) {
    return malformed("it is empty");
  }
  const Context context{&game, &limits, bytes.size()};
  const auto kind = static_cast<fb::ClientKind>(bytes[0]);
  const char* name = fb::EnumNameClientKind(kind);
  switch (kind) {
    case fb::ClientKind::Hello:
      return verify_and_read<fb::Hello>(bytes, name, context);
    case fb::ClientKind::Inputs:
      return verify_and_read<fb::Inputs>(bytes, name, context);
    case fb::ClientKind::Command:
      return verify_and_read<fb::Command>(bytes, name, context);
    case fb::ClientKind::Ready:
      return verify_and_read<fb::Ready>(bytes, name, context);
    case fb::ClientKind::Ping:
      return verify_and_read<fb::Ping>(bytes, name, context);
    case fb::ClientKind::Ack:
      return verify_and_read<fb::Ack>(bytes, name, context);
    case fb::ClientKind::Mismatch:
      return verify_and_read<fb::Mismatch>(bytes, name, context);
  }
  return unknown_kind(bytes);
}

Result<RoomMessage> decode_from_room(ByteView bytes, const GameDef& game, const Limits& limits) {
  RETICK_TRY(check_size("a message", bytes.size(), limits.unsent_bytes));
  if (bytes.empty()) {
    return malformed("it is empty");
  }
  const Context context{&game, &limits, bytes.size()};
  const auto kind = static_cast<fb::RoomKind>(bytes[0]);
  const char* name = fb::EnumNameRoomKind(kind);
  switch (kind) {
    case fb::RoomKind::SnapshotPart:
      return verify_and_read<fb::SnapshotPart>(bytes, name, context);
    case fb::RoomKind::Sealed:
      return verify_and_read<fb::Sealed>(bytes, name, context);
    case fb::RoomKind::Seated:
      return verify_and_read<fb::Seated>(bytes, name, context);
    case fb::RoomKind::Pong:
      return verify_and_read<fb::Pong>(bytes, name, context);
  }
  return unknown_kind(bytes);
}

Error malformed(const std::string& cause) {
  return {ErrorCode::Damaged, "malformed message: " + cause};
}

Close close_for(const Error& error) {
  switch (error.code) {
    case ErrorCode::LimitReached:
      return {CloseCode::LimitReached, error.message};
    case ErrorCode::Unsupported:
      return {CloseCode::Incompatible, error.message};
    default:
      return {CloseCode::Malformed, error.message};
  }
}

}  // namespace retick::protocol
