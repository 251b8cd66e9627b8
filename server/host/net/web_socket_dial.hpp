// Opens a WebSocket to a host, for bots.
#pragma once

#include <boost/asio/ip/tcp.hpp>

#include "server/host/net/tls.hpp"
#include "server/host/net/url.hpp"
#include "server/host/net/web_socket.hpp"

namespace retick::host {

struct SocketAddress {
  Url url;
  boost::asio::ip::tcp::resolver::results_type endpoints;
  TlsContext tls;
};

/// The socket's executor must be a strand. Limits::message_bytes bounds what is received.
void dial_web_socket(boost::asio::ip::tcp::socket socket, const SocketAddress& address,
                     const Limits& limits, SocketOpened opened);

}  // namespace retick::host
