// One HTTP connection: reads its requests, and writes the answers or upgrades it.
#pragma once

#include <string>

#include "server/host/net/network.hpp"
#include "server/host/net/permits.hpp"
#include "server/host/net/stream.hpp"

namespace retick::host {

void serve_http(tcp::socket socket, std::string peer, const NetworkDef& def, Permit permit);

}  // namespace retick::host
