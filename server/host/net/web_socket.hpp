// A WebSocket of binary messages with a bounded send queue, for the host and for bots.
#pragma once

#include <functional>
#include <memory>

#include "protocol/limits.hpp"
#include "server/room/outgoing.hpp"
#include "sim/base/result.hpp"

namespace retick::host {

/// Called on the socket's own strand.
struct SocketHandlers {
  /// The next message is not read until WebSocket::read_next, so a fast sender queues nothing here.
  std::function<void(Bytes)> received;
  /// Called once, whichever side ends the connection.
  std::function<void(Close)> closed;
};

/// Every call returns at once and may come from any thread. From the socket's own strand it takes
/// effect before it returns, so send and close may call SocketHandlers::closed.
class WebSocket {
 public:
  virtual ~WebSocket() = default;

  /// Reads the first message.
  virtual void listen(SocketHandlers handlers) = 0;
  virtual void read_next() = 0;
  /// Closes the socket as too slow once the queue passes Limits::unsent_bytes or unsent_time.
  virtual void send(SharedBytes message) = 0;
  /// Sends what is queued and then the reason, but does not wait long for the other side.
  virtual void close(Close reason) = 0;
};

using SocketOpened = std::function<void(Result<std::shared_ptr<WebSocket>>)>;

}  // namespace retick::host
