// The host's rooms by name. Each runs on a strand of its own.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "server/host/host.hpp"
#include "server/host/replay_file.hpp"
#include "server/host/web_socket.hpp"

namespace boost::asio {
class thread_pool;  // NOLINT(readability-identifier-naming)
}

namespace retick::host {

/// What every room shares. It outlives them.
struct Services {
  const HostDef* def;
  boost::asio::thread_pool* pool;
  JobQueue deflater;  ///< Apart from the disk's queue, so that a stalled disk holds up no join.
  JobQueue disk;
};

/// Every call may come from any thread.
class Rooms {
 public:
  explicit Rooms(Services services) : services_(std::move(services)) {}

  /// Connects the socket to the room, which starts if it is not running.
  void enter(const std::string& name, const std::shared_ptr<WebSocket>& socket);
  /// Begins to close every room, and refuses whoever comes later.
  void shut_down();
  [[nodiscard]] std::size_t count() const;

 private:
  class Runner;

  void forget(const std::string& name);

  Services services_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Runner>> running_;
  bool shutting_down_ = false;
};

}  // namespace retick::host
