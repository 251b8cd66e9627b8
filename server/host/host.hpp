// Host: many rooms on WebSocket, and the game's page on HTTP, all on one port.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "protocol/limits.hpp"
#include "sim/match/rules.hpp"

namespace retick {

struct HostDef {
  /// Called once for each room, from any thread.
  RulesMaker make_rules;
  std::string address = "127.0.0.1";
  std::uint16_t port = 0;         ///< 0 takes a free one.
  std::filesystem::path page;     ///< The folder that is served at /. Empty for none.
  std::filesystem::path replays;  ///< Made if it is missing. Empty for no recording.
  unsigned threads = 0;           ///< For rooms; 0 for one on each core.
  Limits limits;
  std::size_t max_rooms = 1000;
  std::size_t max_connections = 10'000;
};

/// A room starts when somebody connects to /rooms/NAME, and ends once it has stood empty.
class Host {
 public:
  /// Connections wait from here on, and are served by run().
  static Result<Host> listen(HostDef def);

  Host(Host&&) noexcept;
  Host& operator=(Host&&) noexcept;
  ~Host();

  /// Such as "127.0.0.1:8080", with the port that was really taken.
  [[nodiscard]] std::string authority() const;
  /// Serves until SIGTERM or SIGINT, then closes every room and finishes its replay.
  void run();

 private:
  class Impl;
  explicit Host(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace retick
