// Gives the Room its clock, and carries its bots' messages.
#include "client-wasm/module/page_room.hpp"

#include <algorithm>
#include <utility>

#include "client-wasm/module/page_clock.hpp"

namespace retick::abi {
namespace {

/// The owner's connections are numbered below this.
constexpr std::uint64_t kFirstBot = std::uint64_t{1} << 32U;

}  // namespace

Result<std::unique_ptr<PageRoom>> PageRoom::create(const Game* game, const MatchDef& def,
                                                   ByteView secret) {
  Result<std::unique_ptr<Rules>> rules = rules_of(game);
  RETICK_TRY(rules);
  RoomDef room_def{.match = def, .checkpoints = false};
  std::copy_n(secret.begin(), std::min(secret.size(), room_def.secret.size()),
              room_def.secret.begin());
  Result<Room> room = Room::create(*std::move(rules), room_def, now());
  RETICK_TRY(room);
  return std::make_unique<PageRoom>(std::move(*room));
}

void PageRoom::connect(std::uint32_t connection) {
  room_.connect(ConnectionId{connection}, {}, now());
}

void PageRoom::receive(std::uint32_t connection, ByteView message) {
  room_.receive(ConnectionId{connection}, message, now());
}

void PageRoom::disconnect(std::uint32_t connection, std::uint16_t code) {
  room_.disconnect(ConnectionId{connection}, CloseCode{code}, now());
}

double PageRoom::advance() {
  for (std::size_t i = 0; i < bots_.size(); ++i) {
    bots_[i]->update(now());
    for (const Bytes& message : bots_[i]->take_outgoing()) {
      room_.receive(ConnectionId{kFirstBot + i}, message, now());
    }
  }
  room_.advance_to(now());
  return in_ms(room_.next_tick_at() - now());
}

void PageRoom::deflated(Bytes bytes, std::uint32_t size) {
  room_.deflated({std::move(bytes), size}, now());
}

std::vector<Delivery> PageRoom::take_outgoing() {
  std::vector<Delivery> deliveries;
  for (const Outgoing& outgoing : room_.take_outgoing()) {
    const auto to = static_cast<std::uint64_t>(outgoing.to);
    const auto* message = std::get_if<SharedBytes>(&outgoing.what);
    const auto* close = std::get_if<Close>(&outgoing.what);
    if (to < kFirstBot) {
      deliveries.push_back({static_cast<std::uint32_t>(to), close == nullptr ? **message : Bytes{},
                            close == nullptr ? std::nullopt : std::optional(*close)});
    } else if (LightClient& bot = *bots_[to - kFirstBot]; close == nullptr) {
      bot.receive(**message, now());
    } else {
      bot.close(*close);
    }
  }
  return deliveries;
}

void PageRoom::add_bot() {
  room_.connect(ConnectionId{kFirstBot + bots_.size()}, {}, now());
  bots_.push_back(std::make_unique<LightClient>(room_.match().rules().def()));
}

std::vector<PlayerId> PageRoom::bots() const {
  std::vector<PlayerId> players;
  for (const auto& bot : bots_) {
    if (const std::optional<PlayerId> player = bot->player()) {
      players.push_back(*player);
    }
  }
  return players;
}

Status PageRoom::set_bot_input(PlayerId player, ByteView input) {
  for (const auto& bot : bots_) {
    RETICK_TRY(bot->player() == player ? bot->set_input(input) : Status{});
  }
  return {};
}

}  // namespace retick::abi
