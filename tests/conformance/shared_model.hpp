// Reads the OBJ files of the test data that is not part of the repository.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "sim/math/vec.hpp"

namespace retick::catalogue {

struct Model {
  std::vector<Vec3> vertices;
  std::vector<std::uint32_t> indices;
  Vec3 low{1e9F, 1e9F, 1e9F};
  Vec3 high = -low;
};

/// In metres, with y up, or nothing if the data is absent. The terrain tiles are stored in
/// centimetres, with z up.
inline std::optional<Model> shared_model(const std::string& name) {
  const std::filesystem::path parent = std::filesystem::path(RETICK_SOURCE_DIR).parent_path();
  const std::string path = "shared/data/obj/" + name + ".obj";
  std::ifstream file(exists(parent / path) ? parent / path : parent.parent_path() / path);
  if (!file) {
    return std::nullopt;
  }
  Model model;
  for (std::string line, word; std::getline(file, line);) {
    std::istringstream words(line);
    if (Vec3 v; line.starts_with("v ") && words >> word >> v.x >> v.y >> v.z) {
      v = name.ends_with("mesh_01") ? Vec3{v.y, v.z, v.x} * 0.01F : v;
      model.vertices.push_back(v);
      model.low = min(model.low, v);
      model.high = max(model.high, v);
    } else if (line.starts_with("f ") && words >> word) {
      std::vector<std::uint32_t> face;
      while (words >> word) {
        face.push_back(static_cast<std::uint32_t>(std::stoul(word) - 1));
      }
      for (std::size_t i = 2; i < face.size(); ++i) {
        model.indices.insert(model.indices.end(), {face[0], face[i - 1], face[i]});
      }
    }
  }
  return model;
}

}  // namespace retick::catalogue
