// Golden hashes, which tie every scene's results to kSimulationVersion.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tests/catalogue/compare.hpp"
#include "tests/catalogue/scene.hpp"

namespace retick::catalogue {

struct Golden {
  std::uint32_t version = kSimulationVersion;
  std::map<std::string, std::vector<std::string>> hashes;  ///< By scene, from tick 0.
};

std::vector<std::string> hashes_of(const Scene& scene);

Result<Golden> parse_golden(std::string_view text);
std::string print_golden(const Golden& golden);

/// Whether `fresh` may replace `stored`: new scenes may come and old ones go, but a result changes
/// only under a higher version.
Failure check_golden_update(const Golden& stored, const Golden& fresh);

}  // namespace retick::catalogue
