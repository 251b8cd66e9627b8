// A Room as a page or a Node program uses it: on the host's clock, with bots of its own.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "client-wasm/client/light_client.hpp"
#include "server/room/room.hpp"
#include "sim/match/abi/callback_rules.hpp"

namespace retick::abi {

/// Outgoing, with no variant.
struct Delivery {
  std::uint32_t to = 0;
  Bytes message;
  std::optional<Close> close;
};

class PageRoom {
 public:
  /// `secret` is 16 random bytes.
  static Result<std::unique_ptr<PageRoom>> create(const Game* game, const MatchDef& def,
                                                  ByteView secret);
  explicit PageRoom(Room room) : room_(std::move(room)) {}

  Room& room() { return room_; }

  void connect(std::uint32_t connection);
  void receive(std::uint32_t connection, ByteView message);
  void disconnect(std::uint32_t connection, std::uint16_t code);
  /// Seals a frame if one is due, and returns the milliseconds until the next.
  double advance();
  void deflated(Bytes bytes, std::uint32_t size);
  std::vector<Delivery> take_outgoing();

  /// Bots talk to the room as any client does, and are told what to press.
  void add_bot();
  [[nodiscard]] std::vector<PlayerId> bots() const;
  Status set_bot_input(PlayerId player, ByteView input);

 private:
  Room room_;
  std::vector<std::unique_ptr<LightClient>> bots_;
};

}  // namespace retick::abi
