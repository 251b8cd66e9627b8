// `retick replay diff`: where two replays, or a replay and a snapshot, first differ.
#include <fmt/format.h>

#include <fstream>

#include "cli/replay/replays.hpp"
#include "protocol/text.hpp"
#include "replay/diff.hpp"
#include "sim/world/inspect.hpp"

namespace retick::cli {
namespace {

// As diff(1) has them.
constexpr int kDifferent = 1;
constexpr int kTrouble = 2;
constexpr std::size_t kMaxSnapshotBytes = std::size_t{256} << 20U;

struct DiffSettings {
  std::string left;
  std::string right;
  bool json = false;
};

bool is_replay(const std::string& path) {
  std::string magic(4, '\0');
  return std::ifstream(path, std::ios::binary).read(magic.data(), 4) && magic == "RTKR";
}

replay::Comparison compare_with_snapshot(const std::string& replay_path, const std::string& path) {
  const OpenReplay replay(replay_path);
  const Result<Bytes> snapshot = read_file(path, kMaxSnapshotBytes);
  const Result<Tick> tick = snapshot ? detail::tick_of_snapshot(*snapshot) : snapshot.error();
  if (!tick) {
    throw std::runtime_error(printable(path + ": " + tick.error().message));
  }
  return replay.value(replay::diff_snapshot(replay.reader(), *snapshot, recorded_rules));
}

replay::Comparison compare_files(const DiffSettings& settings) {
  if (!is_replay(settings.right)) {
    return compare_with_snapshot(settings.left, settings.right);
  }
  if (!is_replay(settings.left)) {
    replay::Comparison found = compare_with_snapshot(settings.right, settings.left);
    if (found.state) {
      std::swap(found.state->difference.left, found.state->difference.right);
    }
    return found;
  }
  const OpenReplay left(settings.left);
  const OpenReplay right(settings.right);
  Result<replay::Comparison> found = diff_replays(left.reader(), right.reader(), recorded_rules);
  for (const OpenReplay* replay : {&left, &right}) {
    if (found && !found->parted && !found->frame && replay->reader().damage()) {
      replay->check(Error{ErrorCode::Damaged, replay->reader().damage()->message +
                                                  "; the two agree in ticks " +
                                                  replay::tick_range(found->first, found->last)});
    }
    replay->warn();
  }
  return or_throw(std::move(found));
}

nlohmann::ordered_json json_of(const std::optional<replay::Finding>& finding) {
  if (!finding) {
    return nullptr;
  }
  const auto& [record, key, field, left, right] = finding->difference;
  return {{"tick", finding->tick}, {"record", record}, {"key", key},
          {"field", field},        {"left", left},     {"right", right}};
}

void print_finding(const replay::Finding& finding, const DiffSettings& settings) {
  const auto& [record, key, field, left, right] = finding.difference;
  for (const std::string& line : {fmt::format("tick {}: {} {}{}", replay::grouped(finding.tick),
                                              record, key, field.empty() ? "" : ", field " + field),
                                  fmt::format("  {}: {}", settings.left, left),
                                  fmt::format("  {}: {}", settings.right, right)}) {
    std::cout << printable(line) << '\n';
  }
}

void print_comparison(const replay::Comparison& found, const DiffSettings& settings) {
  if (found.frame) {
    std::cout << "the frames first differ at tick " << replay::grouped(found.frame->tick) << '\n';
    print_finding(*found.frame, settings);
  }
  if (!found.parted) {
    std::cout << "the states are the same in ticks " << replay::tick_range(found.first, found.last)
              << '\n';
    return;
  }
  std::cout << "the states first differ at tick " << replay::grouped(*found.parted) << '\n';
  if (!found.cause.empty()) {
    std::cout << "that tick's records are not at hand: " << printable(found.cause) << '\n';
  }
  if (found.state) {
    print_finding(*found.state, settings);
  }
}

int run_diff(const DiffSettings& settings) {
  try {
    const replay::Comparison found = compare_files(settings);
    if (settings.json) {
      std::cout << json_line(
          {{"first_tick", found.first},
           {"last_tick", found.last},
           {"parted", found.parted ? nlohmann::ordered_json(*found.parted) : nullptr},
           {"frame", json_of(found.frame)},
           {"state", json_of(found.state)}});
    } else {
      print_comparison(found, settings);
    }
    return found.parted || found.frame ? kDifferent : 0;
  } catch (const std::runtime_error& error) {
    std::cerr << "retick: " << printable(error.what()) << '\n';
    return kTrouble;
  }
}

}  // namespace

void add_diff_command(CLI::App& replay) {
  auto settings = std::make_shared<DiffSettings>();
  CLI::App* command =
      replay.add_subcommand("diff", "Name the first tick, record and field in which two differ");
  command->footer("It exits with 0 if they agree, 1 if they differ, and 2 if it cannot tell.");
  command->add_option("left", settings->left, "A replay")->required();
  command->add_option("right", settings->right, "Another, or a client's snapshot")->required();
  command->add_flag("--json", settings->json, "Print one JSON object");
  command->callback([settings] {
    if (const int status = run_diff(*settings); status != 0) {
      throw CLI::RuntimeError(status);
    }
  });
}

}  // namespace retick::cli
