// The commands of the `retick` program, one to a file, and what they share.
#pragma once

#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <iostream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <utility>

#include "cli/find_game.hpp"

namespace retick::cli {

// Each adds a subcommand whose callback does the work. A callback fails by throwing: main prints
// "retick: " and the message, and exits with 1.
void add_serve_command(CLI::App& app);
void add_load_command(CLI::App& app);
void add_replay_command(CLI::App& app);
void add_sim_command(CLI::App& app);
void add_match_command(CLI::App& app);
void add_netsim_command(CLI::App& app);
void add_ticket_command(CLI::App& app);

/// The value, or the error as an exception.
template <class T>
T or_throw(Result<T> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  return std::move(*result);
}

inline void or_throw(const Status& status) {
  if (!status) {
    throw std::runtime_error(status.error().message);
  }
}

/// One JSON object, or a line for each of its members.
inline void print_report(const nlohmann::ordered_json& report, bool as_json) {
  if (as_json) {
    std::cout << report << '\n';
  } else {
    for (const auto& [name, value] : report.items()) {
      std::cout << name << ": " << value << '\n';
    }
  }
  std::cout.flush();
}

/// The usual 1,024 open files would be the first limit on connections.
inline void raise_file_limit() {
  if (rlimit limit{}; getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, 1U << 20U);
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

}  // namespace retick::cli
