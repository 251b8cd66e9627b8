// The two ways to open a WebSocket. Kept apart from web_socket.hpp, whose users need no Boost.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>
#include <memory>
#include <string>

#include "server/host/web_socket.hpp"

namespace retick::host {

using Request = boost::beast::http::request<boost::beast::http::empty_body>;

// The socket's executor must be a strand. Limits::message_bytes bounds what is received.

/// `permit` is held for as long as the connection is open.
void accept_web_socket(boost::asio::ip::tcp::socket socket, const Request& upgrade,
                       const Limits& limits, std::shared_ptr<void> permit, SocketOpened opened);

struct SocketAddress {
  boost::asio::ip::tcp::resolver::results_type endpoints;
  std::string host;  ///< With its port, for the Host header.
  std::string target;
};

void dial_web_socket(boost::asio::ip::tcp::socket socket, const SocketAddress& address,
                     const Limits& limits, SocketOpened opened);

}  // namespace retick::host
