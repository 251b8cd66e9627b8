// What a Room asks its owner to send.
#pragma once

#include <cstdint>
#include <memory>
#include <variant>

#include "protocol/close.hpp"
#include "sim/base/bytes.hpp"

namespace retick {

/// Chosen by the room's owner, and never used twice.
enum class ConnectionId : std::uint64_t {};

/// Encoded once, however many connections it goes to.
using SharedBytes = std::shared_ptr<const Bytes>;

struct Outgoing {
  ConnectionId to{};
  std::variant<SharedBytes, Close> what;  ///< Nothing follows a Close.
};

}  // namespace retick
