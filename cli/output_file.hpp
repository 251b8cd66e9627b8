// A file that a command writes. It appears under its name only once it is whole.
#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

#include "sim/base/bytes.hpp"

namespace retick::cli {

/// Each call throws if it fails, naming the file.
class OutputFile {
 public:
  /// "-" is standard output. A file that is there already is replaced only with `force`.
  OutputFile(std::filesystem::path path, bool force);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text);
  void write(ByteView bytes);
  void finish();

 private:
  void check();
  std::ostream& stream();

  std::filesystem::path path_;
  std::filesystem::path part_;  ///< Empty for standard output.
  std::ofstream file_;
};

}  // namespace retick::cli
