// Asks for memory before it is needed. Wasm has no such instruction, so there this is nothing.
#pragma once

#include <cstddef>

#include "sim/base/inline.hpp"

namespace retick::detail {

template <class T>
RETICK_INLINE void prefetch([[maybe_unused]] const T* item) {
#if defined(__GNUC__) && !defined(__wasm__)
  const auto* bytes = reinterpret_cast<const char*>(item);
  for (std::size_t at = 0; at < sizeof(T); at += 64) {
    __builtin_prefetch(bytes + at);
  }
  __builtin_prefetch(bytes + sizeof(T) - 1);
#endif
}

}  // namespace retick::detail
