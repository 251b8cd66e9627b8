// libFuzzer's way in. The program's name picks the target, and its last argument is the corpus.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

#include "sim/base/check.hpp"
#include "tests/fuzz/targets.hpp"

namespace {

const retick::fuzz::Target* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::string program = (*argv)[0];
  const auto targets = retick::fuzz::targets();
  const auto found =
      std::ranges::find_if(targets, [&](const auto& each) { return program.ends_with(each.name); });
  RETICK_CHECK(found != targets.end());
  chosen = &*found;

  const std::filesystem::path corpus = (*argv)[*argc - 1];
  int number = 0;
  for (const retick::Bytes& sample :
       is_directory(corpus) ? chosen->samples() : std::vector<retick::Bytes>{}) {
    std::ofstream(corpus / ("sample-" + std::to_string(++number)), std::ios::binary)
        .write(reinterpret_cast<const char*>(sample.data()), std::ssize(sample));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->run({data, size});
  return 0;
}
