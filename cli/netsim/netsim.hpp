// The network simulator: a real Room and real Clients on a virtual clock, over links like TCP's.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/time.hpp"

namespace retick::netsim {

struct RunDef {
  std::uint64_t seed = 0;  ///< Decides everything: the players, their links and their troubles.
  Duration length = std::chrono::seconds(30);  ///< After it, the troubles end and the room settles.
  bool trace = false;
};

/// How often each thing happened, so that a run that tests nothing can be told from one that
/// passes.
struct Tally {
  std::uint64_t players = 0;
  std::uint64_t spectators = 0;
  std::uint64_t freezes = 0;
  std::uint64_t cuts = 0;
  std::uint64_t hidden_tabs = 0;
  std::uint64_t recoveries = 0;  ///< That were timed against their deadline.
  std::uint64_t reconnects = 0;
  std::uint64_t rollbacks = 0;
  std::uint64_t commands = 0;
  std::uint64_t events_confirmed = 0;
  std::uint64_t events_cancelled = 0;
  std::uint64_t desyncs_injected = 0;
};

struct Outcome {
  std::string failure;  ///< The first promise that was broken. Empty if none was.
  Duration simulated{};
  Tally tally;
  std::vector<std::size_t>
      heap_bytes;  ///< The least in use in each whole hour, where the C library says.
  std::vector<std::string> trace;
};

Outcome run(const RunDef& def);

}  // namespace retick::netsim
