// Turns an HTTP connection into a WebSocket.
#pragma once

#include <boost/beast/http/message.hpp>
#include <boost/beast/http/string_body.hpp>
#include <memory>

#include "server/host/net/stream.hpp"
#include "server/host/net/web_socket.hpp"

namespace retick::host {

using UpgradeRequest = boost::beast::http::request<boost::beast::http::string_body>;

/// The stream's executor must run one job at a time. `permit` is held while the connection is open.
void accept_web_socket(Stream stream, UpgradeRequest upgrade, const Limits& limits,
                       std::shared_ptr<void> permit, SocketOpened opened);

}  // namespace retick::host
