// Reads, writes and guards golden.txt.
#include "tests/catalogue/golden.hpp"

#include <sstream>

#include "tests/catalogue/harness.hpp"

namespace retick::catalogue {

std::string digest_of(const Scene& scene) {
  World world = open_scene(scene);
  std::uint64_t digest = world.hash();
  while (world.tick() < scene.ticks) {
    advance(scene, world);
    digest = fold(digest, world.hash());
  }
  return hex(digest);
}

Result<Golden> parse_golden(std::string_view text) {
  std::istringstream words{std::string(text)};
  Golden golden;
  std::string name;
  if (!(words >> name >> golden.version) || name != "simulation_version") {
    return Error{ErrorCode::Damaged, "golden hashes must start with simulation_version"};
  }
  for (std::string digest; words >> name;) {
    if (!(words >> digest) || digest.size() != hex(0).size()) {
      return Error{ErrorCode::Damaged, "golden hashes: no digest follows \"" + name + "\""};
    }
    golden.digests[name] = digest;
  }
  return golden;
}

std::string print_golden(const Golden& golden) {
  std::string text = "simulation_version " + std::to_string(golden.version) + "\n";
  for (const auto& [name, digest] : golden.digests) {
    text.append(name).append(" ").append(digest).append("\n");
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
  for (const auto& [name, digest] : fresh.digests) {
    if (const auto old = stored.digests.find(name);
        old != stored.digests.end() && old->second != digest) {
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
