// What threaded_catalogue.abi.mjs exports.
#pragma once

#include <string>
#include <vector>

#include "sim/match/abi/executor.hpp"
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/golden.hpp"
#include "tests/catalogue/harness.hpp"

namespace retick::abi {

inline std::vector<std::string> scene_names() {
  std::vector<std::string> names;
  for (const catalogue::Scene& scene : catalogue::all_scenes()) {
    names.push_back(scene.name);
  }
  return names;
}

/// The scene's line of golden.txt, as worked out on the module's threads.
inline std::string golden_line(std::string_view name) {
  catalogue::Scene scene = *catalogue::find_scene(name);
  scene.def.executor = module_executor;
  std::string line = scene.name;
  for (const std::string& hash : catalogue::hashes_of(scene)) {
    line += " " + hash;
  }
  return line;
}

}  // namespace retick::abi
