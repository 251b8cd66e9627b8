// retick_catalogue: the catalogue as a program, which builds natively and as wasm.
#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <iostream>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/dice.hpp"
#include "tests/catalogue/golden.hpp"
#include "tests/catalogue/harness.hpp"
#include "tests/catalogue/rollback.hpp"

namespace retick::catalogue {
namespace {

constexpr std::string_view kUsage = R"(usage: retick_catalogue COMMAND
  build                                 print what this program was built as
  check [--scene NAME]                  check promises 1 to 5
  rollback [--scene NAME] [--edits N] [--seed S]
                                        check promise 5 at length; 20000 edits from seed 0
  trace [FILE] [--scene NAME] [--ticks N] [--lanes N] [--halfway] [--resume]
                                        print the scene, the tick and the hash of every tick, and
                                        write the last tick's snapshot to FILE; --halfway writes
                                        SCENE.snapshot in mid-run, and --resume starts from it
  diff FILE FILE                        name the first record and field that differ
  golden FILE [--force]                 rewrite the golden hashes)";

struct Arguments {
  std::vector<std::string> words;  ///< The command, then its files.
  const Scene* scene = nullptr;
  std::optional<std::uint64_t> ticks, edits, seed, lanes;
  bool force = false;
  bool halfway = false;
  bool resume = false;

  [[nodiscard]] std::uint32_t width() const {
    return static_cast<std::uint32_t>(lanes.value_or(0));
  }

  [[nodiscard]] std::span<const Scene> scenes() const {
    return scene != nullptr ? std::span(scene, 1) : std::span(all_scenes());
  }
};

Failure read_option(Arguments& arguments, const std::string& name, const std::string& value) {
  if (name == "--scene") {
    arguments.scene = find_scene(value);
    return arguments.scene != nullptr ? Failure{} : "no scene is named \"" + value + "\"";
  }
  std::optional<std::uint64_t>* option = name == "--ticks"   ? &arguments.ticks
                                         : name == "--edits" ? &arguments.edits
                                         : name == "--seed"  ? &arguments.seed
                                         : name == "--lanes" ? &arguments.lanes
                                                             : nullptr;
  if (option == nullptr) {
    return "unknown option " + name + "\n" + std::string(kUsage);
  }
  const char* end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, option->emplace());
  return error == std::errc{} && stop == end ? Failure{} : name + " needs a whole number";
}

Result<std::string> read_file(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    return Error{ErrorCode::Io, path + " cannot be read"};
  }
  return std::string(std::istreambuf_iterator<char>(file), {});
}

Failure write_file(const std::string& path, const std::string& content) {
  std::ofstream file(path, std::ios::binary);
  return file << content << std::flush ? Failure{} : path + " cannot be written";
}

Failure build(const Arguments& arguments) {
#ifdef __wasm__
  std::cout << "wasm";
#elif defined(__aarch64__) || defined(_M_ARM64)
  std::cout << "aarch64";
#elif defined(__x86_64__) || defined(_M_X64)
  std::cout << "x86-64";
#endif
#ifdef _WIN32
  std::cout << " windows";
#endif
#ifdef __clang__
  std::cout << " clang-" << __clang_major__;
#elif defined(__GNUC__)
  std::cout << " g++-" << __GNUC__;
#elif defined(_MSC_VER)
  std::cout << " msvc-" << _MSC_VER;
#endif
#ifdef NDEBUG
  std::cout << " Release";
#else
  std::cout << " Debug";
#endif
  std::cout << " lanes-" << World::create({.lanes = arguments.width()})->lanes() << " version-"
            << kSimulationVersion << '\n';
  return {};
}

Failure check(const Arguments& arguments) {
  RollbackTally tally;
  std::uint64_t seed = arguments.seed.value_or(0);
  for (const Scene& scene : arguments.scenes()) {
    for (const auto promise : {check_same_bits, check_records_are_the_state, check_no_history,
                               check_islands_are_independent}) {
      if (Failure failure = promise(scene)) {
        return failure;
      }
    }
    if (Failure failure = check_local_rollback(scene, seed++, tally)) {
      return failure;
    }
    std::cout << scene.name << " keeps promises 1 to 5\n";
  }
  return {};
}

/// Each seed plays the yard, which is made for this, and one other scene.
Failure rollback(const Arguments& arguments) {
  RollbackTally tally;
  const std::uint64_t edits = arguments.edits.value_or(20'000);
  for (std::uint64_t seed = arguments.seed.value_or(0); tally.edits < edits; ++seed) {
    std::vector<const Scene*> scenes{arguments.scene};
    if (arguments.scene == nullptr) {
      scenes = {find_scene("yard"), &Dice(seed).pick(all_scenes())};
    }
    for (const Scene* scene : scenes) {
      if (const Failure failure = check_local_rollback(*scene, seed, tally)) {
        return *failure + "\nafter " + describe(tally) + "\nrepeat it with: rollback --scene " +
               scene->name + " --seed " + std::to_string(seed) + " --edits 1";
      }
    }
  }
  std::cout << describe(tally) << '\n';
  return {};
}

ByteView view_of(const std::string& content) {
  return {reinterpret_cast<const std::uint8_t*>(content.data()), content.size()};
}

Failure write_snapshot(const std::string& path, const World& world) {
  const Bytes snapshot = world.save();
  return write_file(path, {snapshot.begin(), snapshot.end()});
}

Failure trace_scene(const Scene& scene, const Arguments& arguments) {
  const std::string path = scene.name + ".snapshot";
  World world = open_scene(scene, arguments.width());
  if (arguments.resume) {
    const Result<std::string> content = read_file(path);
    if (const Status loaded = content ? world.load(view_of(*content)) : content.error(); !loaded) {
      return path + ": " + loaded.error().message;
    }
  }
  for (;; advance(scene, world)) {
    std::cout << scene.name << ' ' << world.tick() << ' ' << hex(world.hash()) << '\n';
    if (arguments.halfway && world.tick() == scene.ticks / 2) {
      if (Failure failure = write_snapshot(path, world)) {
        return failure;
      }
    }
    if (world.tick() >= arguments.ticks.value_or(scene.ticks)) {
      return arguments.words.size() > 1 ? write_snapshot(arguments.words[1], world) : Failure{};
    }
  }
}

Failure trace(const Arguments& arguments) {
  if (arguments.words.size() > 1 && arguments.scene == nullptr) {
    return "a FILE needs --scene";
  }
  for (const Scene& scene : arguments.scenes()) {
    if (Failure failure = trace_scene(scene, arguments)) {
      return failure;
    }
  }
  return {};
}

Failure diff(const Arguments& arguments) {
  std::vector<Bytes> snapshots;
  for (const std::string& path : std::span(arguments.words).subspan(1)) {
    const Result<std::string> content = read_file(path);
    if (!content) {
      return content.error().message;
    }
    snapshots.emplace_back(content->begin(), content->end());
  }
  return compare_snapshots(snapshots[0], snapshots[1]);
}

Failure golden(const Arguments& arguments) {
  const std::string& path = arguments.words[1];
  Golden fresh;
  for (const Scene& scene : all_scenes()) {
    fresh.hashes[scene.name] = hashes_of(scene);
  }
  if (!arguments.force) {
    const Result<std::string> text = read_file(path);
    const Result<Golden> stored = text ? parse_golden(*text) : text.error();
    if (Failure failure = stored ? check_golden_update(*stored, fresh) : stored.error().message) {
      return failure;
    }
  }
  return write_file(path, print_golden(fresh));
}

struct Verb {
  std::string_view name;
  std::size_t files;
  Failure (*run)(const Arguments&);
};

constexpr std::array<Verb, 7> kVerbs{{{"build", 0, build},
                                      {"check", 0, check},
                                      {"rollback", 0, rollback},
                                      {"trace", 0, trace},
                                      {"trace", 1, trace},
                                      {"diff", 2, diff},
                                      {"golden", 1, golden}}};

Failure run(const std::vector<std::string>& words) {
  Arguments arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    if (word == "--force") {
      arguments.force = true;
    } else if (word == "--halfway") {
      arguments.halfway = true;
    } else if (word == "--resume") {
      arguments.resume = true;
    } else if (!word.starts_with("--")) {
      arguments.words.push_back(word);
    } else if (Failure failure = read_option(arguments, word, ++i < words.size() ? words[i] : "")) {
      return failure;
    }
  }
  for (const Verb& verb : kVerbs) {
    if (arguments.words.size() == 1 + verb.files && arguments.words[0] == verb.name) {
      return verb.run(arguments);
    }
  }
  return std::string(kUsage);
}

}  // namespace
}  // namespace retick::catalogue

int main(int argc, char** argv) {
  const retick::catalogue::Failure failure = retick::catalogue::run({argv + 1, argv + argc});
  std::cout.flush();
  if (failure) {
    std::cerr << *failure << '\n';
  }
  return failure ? 1 : 0;
}
