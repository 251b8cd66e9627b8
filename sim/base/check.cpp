#include "sim/base/check.hpp"

#include <cstdio>
#include <cstdlib>

namespace retick::detail {

void check_failed(const char* condition, const char* file, int line) {
  (void)std::fprintf(stderr, "retick: %s:%d: check failed: %s\n", file, line, condition);
  std::abort();
}

}  // namespace retick::detail
