// Sends one HTTP POST on a connection of its own.
#pragma once

#include <boost/asio/any_io_executor.hpp>
#include <functional>

#include "server/host/net/network.hpp"

namespace retick::host {

/// The executor must run one job at a time. Redirects are not followed.
void send_post(const boost::asio::any_io_executor& executor, HttpPost post,
               std::function<void(Result<unsigned>)> done);

}  // namespace retick::host
