// The host's WebSocket, on loopback, against a peer that reads nothing.
#include <gmock/gmock.h>

#include <boost/asio/io_context.hpp>
#include <optional>

#include "server/host/net/web_socket_accept.hpp"

namespace retick::host {
namespace {

UpgradeRequest upgrade_request() {
  UpgradeRequest request(boost::beast::http::verb::get, "/rooms/lobby", 11);
  request.set("Host", "localhost");
  request.set("Connection", "Upgrade");
  request.set("Upgrade", "websocket");
  request.set("Sec-WebSocket-Version", "13");
  request.set("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==");
  return request;
}

TEST(WebSocket, APeerThatStopsReadingIsDroppedAtTheLimitAndItsQueueFreed) {
  boost::asio::io_context network;
  tcp::acceptor acceptor(network, {boost::asio::ip::address_v4::loopback(), 0});
  tcp::socket peer(network);
  peer.connect(acceptor.local_endpoint());

  std::shared_ptr<WebSocket> socket;
  const auto permit = std::make_shared<char>();
  accept_web_socket(Stream(acceptor.accept()), upgrade_request(), {}, permit,
                    [&](Result<std::shared_ptr<WebSocket>> opened) { socket = *opened; });
  network.run();
  network.restart();
  std::optional<Close> closed;
  socket->listen({.closed = [&](const Close& reason) { closed = reason; }});

  // Each queued copy of the message holds a reference to it.
  const auto message = std::make_shared<const Bytes>(64 * Limits::kKiB);
  long most_queued = 0;
  for (int sent = 0; !closed && sent < 2000; ++sent) {
    socket->send(message);
    network.poll();
    most_queued = std::max(most_queued, message.use_count() - 1);
  }
  ASSERT_TRUE(closed);
  EXPECT_EQ(closed->code, CloseCode::TooSlow);
  EXPECT_THAT(closed->reason, testing::HasSubstr("limit of 4194304 bytes"));
  EXPECT_EQ(most_queued, 64);
  EXPECT_LE(message.use_count(), 2);

  network.run();  // Ends only because the stalled write is given up.
  EXPECT_EQ(permit.use_count(), 1);
}

}  // namespace
}  // namespace retick::host
