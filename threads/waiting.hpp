// How a thread waits, natively and in wasm.
#pragma once

#include <atomic>
#include <cstdint>

#ifndef __wasm__
#include <thread>
#endif

namespace retick::detail {

// A sleeper takes tens of microseconds to wake, and a step's pauses are shorter than that. So an
// idle thread first spins for kSpins rounds, which is some hundreds of microseconds.

#ifdef __wasm__

inline constexpr std::uint32_t kSpins = 1U << 17U;

inline std::atomic<bool> worker_failed;

inline void spin(std::uint32_t /*round*/) {
  if (worker_failed.load()) {
    __builtin_trap();
  }
}

/// Traps on a page's own thread.
inline void sleep_while(std::atomic<std::uint32_t>& word, std::uint32_t value) {
  __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int*>(&word), static_cast<int>(value), -1);
}

inline void wake_all(std::atomic<std::uint32_t>& word) {
  __builtin_wasm_memory_atomic_notify(reinterpret_cast<int*>(&word), ~0U);
}

#else

inline constexpr std::uint32_t kSpins = 1U << 13U;

inline void spin(std::uint32_t round) {
  // With more threads than cores, the one that is waited for may need this core.
  if (round % 256 == 255) {
    std::this_thread::yield();
  }
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

inline void sleep_while(std::atomic<std::uint32_t>& word, std::uint32_t value) { word.wait(value); }

inline void wake_all(std::atomic<std::uint32_t>& word) { word.notify_all(); }

#endif

}  // namespace retick::detail
