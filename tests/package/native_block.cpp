// Builds a block natively, for levels.test.mjs to compare with the wasm module's. The argument is
// its kind. The input is two counts, then that many floats and whole numbers; the output is bytes.
#include <cstdio>
#include <string_view>
#include <vector>

#include "sim/geometry/blocks.hpp"

namespace {

template <class T>
std::vector<T> take(std::size_t count) {
  std::vector<T> values(count);
  RETICK_CHECK(count == 0 || std::fread(values.data(), sizeof(T), count, stdin) == count);
  return values;
}

int print(const retick::GeometryBlock& block) {
  const retick::ByteView bytes = block.bytes();
  return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  RETICK_CHECK(argc == 2);
  const std::string_view kind = argv[1];
  const auto counts = take<std::uint32_t>(2);
  if (kind == "field") {
    const auto heights = take<float>(counts[0]);
    const auto sides = take<std::uint32_t>(2);
    return print(*retick::HeightField::from_heights({sides[0], sides[1], 1, 1, heights}));
  }
  const auto points = take<retick::Vec3>(counts[0] / 3);
  const auto indices = take<std::uint32_t>(counts[1]);
  return kind == "mesh" ? print(*retick::Mesh::from_triangles({points, indices}))
                        : print(*retick::Hull::from_points(points));
}
