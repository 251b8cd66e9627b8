// Assertions for our own bugs. Bad input is never asserted on: it gets an Error.
#pragma once

namespace retick::detail {

[[noreturn]] void check_failed(const char* condition, const char* file, int line);

}  // namespace retick::detail

/// Always on.
#define RETICK_CHECK(condition) \
  ((condition) ? void(0) : ::retick::detail::check_failed(#condition, __FILE__, __LINE__))

/// For hot loops: on in debug and sanitizer builds.
#ifdef NDEBUG
#define RETICK_ASSERT(condition) void(sizeof(!(condition)))
#else
#define RETICK_ASSERT(condition) RETICK_CHECK(condition)
#endif
