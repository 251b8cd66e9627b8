// Where the running program is, for the pages that lie beside it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace retick::cli {

/// Empty if the system does not say.
inline std::filesystem::path executable_folder() {
#ifdef __APPLE__
  std::string path(4096, '\0');
  auto size = static_cast<std::uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
#else
  const std::string path = "/proc/self/exe";
#endif
  std::error_code error;
  return std::filesystem::canonical(path.c_str(), error).parent_path();
}

}  // namespace retick::cli
