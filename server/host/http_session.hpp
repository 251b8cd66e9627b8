// One HTTP connection: the page, /healthz, and the upgrade at /rooms/NAME.
#pragma once

#include <boost/asio/ip/tcp.hpp>
#include <memory>

#include "server/host/host.hpp"
#include "server/host/rooms.hpp"

namespace retick::host {

/// The socket's executor must be a strand. `permit` is held while the connection is open; with
/// none, the request is refused because the host is full.
void serve_http(boost::asio::ip::tcp::socket socket, const HostDef& def, Rooms& rooms,
                std::shared_ptr<void> permit);

}  // namespace retick::host
