// Reads, writes and guards golden.txt.
#include "tests/catalogue/golden.hpp"

#include <sstream>

#include "tests/catalogue/harness.hpp"

namespace retick::catalogue {

std::vector<std::string> hashes_of(const Scene& scene) {
  std::vector<std::string> hashes;
  for (World world = open_scene(scene); hashes.size() <= scene.ticks; advance(scene, world)) {
    hashes.push_back(hex(world.hash()));
  }
  return hashes;
}

Result<Golden> parse_golden(std::string_view text) {
  std::istringstream lines{std::string(text)};
  Golden golden;
  std::string name;
  if (!(lines >> name >> golden.version) || name != "simulation_version") {
    return Error{ErrorCode::Damaged, "golden hashes must start with simulation_version"};
  }
  for (std::string line; lines >> name && std::getline(lines, line);) {
    std::istringstream words(line);
    for (std::string hash; words >> hash;) {
      if (hash.size() != hex(0).size()) {
        return Error{ErrorCode::Damaged, "golden hashes: " + name.append(" has a bad hash")};
      }
      golden.hashes[name].push_back(hash);
    }
  }
  return golden;
}

std::string print_golden(const Golden& golden) {
  std::string text = "simulation_version " + std::to_string(golden.version) + "\n";
  for (const auto& [name, hashes] : golden.hashes) {
    text.append(name);
    for (const std::string& hash : hashes) {
      text.append(" ").append(hash);
    }
    text.append("\n");
  }
  return text;
}

Failure check_golden_update(const Golden& stored, const Golden& fresh) {
  const std::string version = std::to_string(stored.version);
  if (fresh.version != stored.version) {
    return fresh.version > stored.version ? Failure{}
                                          : "kSimulationVersion has gone down from " + version;
  }
  std::string changed;
  for (const auto& [name, hashes] : fresh.hashes) {
    if (const auto old = stored.hashes.find(name);
        old != stored.hashes.end() && old->second != hashes) {
      changed += (changed.empty() ? "" : ", ") + name;
    }
  }
  if (changed.empty()) {
    return {};
  }
  return "results changed under simulation version " + version + ": " + changed +
         ". Raise kSimulationVersion; pass --force only if a scene was edited or this version "
         "was never released";
}

}  // namespace retick::catalogue
