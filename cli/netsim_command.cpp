// `retick netsim`: runs seeds of the network simulator, and names those that fail.
#include <atomic>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "cli/commands.hpp"
#include "cli/netsim/netsim.hpp"
#include "server/host/clock.hpp"
#include "server/host/threads.hpp"

namespace retick::cli {
namespace {

using netsim::Tally;

struct NetsimOptions {
  std::uint64_t seeds = 1;
  std::uint64_t first = 1;
  unsigned seconds = 30;
  unsigned threads = 0;
  bool trace = false;
  bool json = false;
};

constexpr auto kTallied = std::to_array<std::pair<const char*, std::uint64_t Tally::*>>({
    {"players", &Tally::players},
    {"spectators", &Tally::spectators},
    {"freezes", &Tally::freezes},
    {"cuts", &Tally::cuts},
    {"hidden_tabs", &Tally::hidden_tabs},
    {"desyncs_injected", &Tally::desyncs_injected},
    {"recoveries", &Tally::recoveries},
    {"reconnects", &Tally::reconnects},
    {"rollbacks", &Tally::rollbacks},
    {"commands", &Tally::commands},
    {"events_confirmed", &Tally::events_confirmed},
    {"events_cancelled", &Tally::events_cancelled},
});

struct NetsimTotals {
  void add(std::uint64_t seed, const netsim::Outcome& outcome) {
    const std::scoped_lock lock(mutex);
    simulated += outcome.simulated;
    heap_bytes = outcome.heap_bytes;
    for (const auto& [name, member] : kTallied) {
      tally.*member += outcome.tally.*member;
    }
    for (const std::string& line : outcome.trace) {
      std::cerr << line << '\n';
    }
    if (!outcome.failure.empty()) {
      failures[seed] = outcome.failure;
    }
  }

  std::mutex mutex;
  Duration simulated{};
  Tally tally;
  std::vector<std::size_t> heap_bytes;
  std::map<std::uint64_t, std::string> failures;
};

void run_netsim(const NetsimOptions& options) {
  NetsimTotals totals;
  std::atomic<std::uint64_t> taken = 0;
  const Time began = host::now();
  const auto work = [&] {
    for (std::uint64_t i = taken++; i < options.seeds; i = taken++) {
      const std::uint64_t seed = options.first + i;
      totals.add(seed, netsim::run({seed, std::chrono::seconds(options.seconds), options.trace}));
    }
  };
  // This thread is one of them: only its own heap is measured exactly.
  const std::uint64_t threads =
      std::min<std::uint64_t>(host::thread_count(options.threads), options.seeds);
  std::vector<std::jthread> others(threads - 1);
  std::ranges::generate(others, [&] { return std::jthread(work); });
  work();
  others.clear();

  const double simulated = host::in_seconds(totals.simulated);
  nlohmann::ordered_json report{
      {"seeds", options.seeds},
      {"failures", totals.failures.size()},
      {"simulated_seconds", simulated},
      {"threads", threads},
      {"times_real_time", std::round(simulated / host::in_seconds(host::now() - began))}};
  for (const auto& [name, member] : kTallied) {
    report[name] = totals.tally.*member;
  }
  if (options.seeds == 1 && !totals.heap_bytes.empty()) {
    report["heap_bytes_by_hour"] = totals.heap_bytes;
  }
  print_report(report, options.json);
  for (const auto& [seed, failure] : totals.failures) {
    std::cerr << "seed " << seed << ": " << failure << '\n';
  }
  if (!totals.failures.empty()) {
    throw std::runtime_error("to see one again: retick netsim --trace --seconds " +
                             std::to_string(options.seconds) + " --seed " +
                             std::to_string(totals.failures.begin()->first));
  }
}

}  // namespace

void add_netsim_command(CLI::App& app) {
  auto options = std::make_shared<NetsimOptions>();
  CLI::App* command =
      app.add_subcommand("netsim", "Play rooms and clients over simulated bad networks");
  command->option_defaults()->always_capture_default();
  command->add_option("--seeds", options->seeds, "How many runs")
      ->check(CLI::Range(1, 1'000'000'000));
  command->add_option("--seed", options->first, "The first run's seed");
  command
      ->add_option("--seconds", options->seconds,
                   "Of trouble in each run, before it is left to settle")
      ->check(CLI::Range(1, 10'000'000));
  command->add_option("--threads", options->threads, "0 for one on each core")
      ->check(CLI::Range(0, 1024));
  command->add_flag("--trace", options->trace, "Print what happens to each client");
  command->add_flag("--json", options->json, "Print one JSON object");
  command->callback([options] { run_netsim(*options); });
}

}  // namespace retick::cli
