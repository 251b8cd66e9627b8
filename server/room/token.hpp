// Reconnect tokens, which nobody can work out without the room's secret.
#pragma once

#include <cstdint>

#include "server/room/room.hpp"

namespace retick::detail {

/// SipHash-2-4 of the numbers 2 * serial and 2 * serial + 1, each in 8 bytes.
Bytes make_token(const RoomSecret& secret, std::uint64_t serial);
/// Takes as long however much of a guess is right.
bool same_token(ByteView left, ByteView right);

}  // namespace retick::detail
