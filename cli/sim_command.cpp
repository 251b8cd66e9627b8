// `retick sim`: runs a scene file, and reports its hash and what a step costs.
#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <sstream>
#include <system_error>

#include "cli/commands.hpp"
#include "cli/scene_run.hpp"

namespace retick::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<const char*, kStageCount> kStageNames{
    "broad_phase", "seeds", "collide", "islands", "solve", "copy", "sweeps", "finish"};

struct SimOptions {
  std::string path;
  std::optional<Tick> ticks;
  std::optional<Tick> warmup;
  std::optional<std::uint32_t> substeps;
  SceneRunDef run;
  bool times = false;
  bool poses = false;
  bool json = false;
};

std::string read_all(std::istream& in) {
  std::ostringstream text;
  text << in.rdbuf();
  return std::move(text).str();
}

std::string read_input(const std::string& path) {
  if (path == "-") {
    return read_all(std::cin);
  }
  if (std::error_code unused; std::filesystem::is_directory(path, unused)) {
    throw std::runtime_error("is a folder, not a scene file");
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot be opened");
  }
  return read_all(file);
}

SceneRunDef plan(const SimOptions& options, const SceneFile& scene) {
  SceneRunDef def = options.run;
  def.ticks = options.ticks.value_or(scene.warmup_ticks + scene.timed_ticks);
  def.warmup_ticks = options.warmup.value_or(options.ticks ? 0 : scene.warmup_ticks);
  if (!options.ticks && scene.timed_ticks == 0) {
    throw std::runtime_error("the scene has no timedTicks; say how long to run with --ticks");
  }
  if (def.warmup_ticks > 0 && def.warmup_ticks >= def.ticks) {
    throw std::runtime_error("a warm-up of " + std::to_string(def.warmup_ticks) +
                             " ticks leaves none of the " + std::to_string(def.ticks) + " to time");
  }
  return def;
}

std::string hex(std::uint64_t value) {
  std::ostringstream text;
  text << std::hex << std::setw(16) << std::setfill('0') << value;
  return text.str();
}

void add_times(Json& report, const SceneRun& run, bool profile, bool each) {
  std::vector<double> times = run.step_ms.empty() ? std::vector{0.0} : run.step_ms;
  std::ranges::sort(times);
  const auto count = static_cast<double>(times.size());
  report["step_ms"] = std::accumulate(times.begin(), times.end(), 0.0) / count;
  report["step_p50_ms"] = times[times.size() / 2];
  report["step_max_ms"] = times.back();
  if (each) {
    report["steps_ms"] = run.step_ms;
  }
  for (std::size_t stage = 0; profile && stage < kStageCount; ++stage) {
    report["stage_ms"][kStageNames.at(stage)] = run.stage_ms.at(stage) / count;
  }
}

Json make_report(const SimOptions& options, const SceneRunDef& def, const SceneRun& run) {
  Json report{{"hash", hex(run.hash)},
              {"lanes", run.lanes},
              {"threads", def.threads},
              {"ticks", def.ticks},
              {"bodies", run.bodies.size()},
              {"awake", std::ranges::count_if(run.bodies, &BodyState::awake)}};
  add_times(report, run, def.profile, options.times);
  const StepStats& last = run.last_step;
  report["last_step"] = {{"pairs", last.pairs},
                         {"manifolds", last.manifolds},
                         {"islands", last.islands},
                         {"bodies", last.bodies},
                         {"contacts", last.contacts}};
  if (!run.hits.empty()) {
    report["ray_hits"] =
        std::ranges::count_if(run.hits, [](const QueryHit& hit) { return bool{hit.shape.body}; });
  }
  if (options.poses) {
    Json& poses = report["poses"] = Json::array();
    for (const BodyState& body : run.bodies) {
      const auto& [x, y, z] = body.position;
      const Quat& q = body.rotation;
      poses.push_back({x, y, z, q.x, q.y, q.z, q.w});
    }
  }
  return report;
}

void print_line(const std::string& label, const Json& value) {
  std::cout << std::left << std::setw(15) << label << ' ';
  if (value.is_number_float()) {
    std::cout << std::fixed << std::setprecision(4) << value.get<double>();
  } else if (!value.is_structured() || label.starts_with(' ')) {
    std::cout << (value.is_string() ? value.get<std::string>() : value.dump());
  }
  std::cout << '\n';
}

void print_text(const Json& report) {
  for (const auto& [name, value] : report.items()) {
    print_line(name, value);
    if (value.is_structured()) {
      for (const auto& [part, inner] : value.items()) {
        print_line("  " + part, inner);
      }
    }
  }
}

Json simulate(const SimOptions& options) {
  try {
    SceneFile scene = or_throw(parse_scene(read_input(options.path)));
    scene.settings.substeps = options.substeps.value_or(scene.settings.substeps);
    const SceneRunDef def = plan(options, scene);
    return make_report(options, def, or_throw(run_scene(scene, def)));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error((options.path == "-" ? "standard input" : options.path) + ": " +
                             error.what());
  }
}

}  // namespace

void add_sim_command(CLI::App& app) {
  const auto options = std::make_shared<SimOptions>();
  CLI::App* sim =
      app.add_subcommand("sim", "Run a scene and print its hash and the cost of a step");
  sim->add_option("scene", options->path,
                  "JSON as bench/scenes.mjs prints it; - for standard input")
      ->required();
  const CLI::Range tick_range(0, 100'000'000);
  sim->add_option("--ticks", options->ticks, "Default: the scene's warm-up and timed ticks")
      ->check(tick_range);
  sim->add_option("--warmup", options->warmup, "Leave this many of the ticks out of the times")
      ->check(tick_range);
  sim->add_option("--lanes", options->run.lanes, "SIMD width. Default: the widest that the CPU has")
      ->check(CLI::IsMember({1, 4, 8, 16}));
  sim->add_option("--threads", options->run.threads, "Default: 1. The hash is the same with any")
      ->check(CLI::Range(1U, Executor::kMaxThreads));
  sim->add_option("--substeps", options->substeps, "Default: 4")->check(CLI::Range(1, 64));
  sim->add_option("--history", options->run.history_ticks,
                  "Journal this many ticks, as clients do");
  sim->add_flag("--profile", options->run.profile, "Also print the mean time of each stage");
  sim->add_flag("--times", options->times, "Also print the time of each step");
  sim->add_flag("--poses", options->poses, "Also print each body's final x y z qx qy qz qw");
  sim->add_flag("--json", options->json, "Print one JSON object");
  sim->callback([options] {
    const Json report = simulate(*options);
    if (options->json) {
      std::cout << report.dump() << '\n';
    } else {
      print_text(report);
    }
  });
}

}  // namespace retick::cli
