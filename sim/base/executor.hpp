// Executor: the threads that a World may use. The simulation starts none of its own.
#pragma once

#include <cstdint>

namespace retick {

/// ThreadPool, in threads/thread_pool.hpp, is one. A game with a job system can write its own.
class Executor {
 public:
  static constexpr std::uint32_t kMaxThreads = 64;

  struct Job {
    void (*call)(const void* context, std::uint32_t item, std::uint32_t thread);
    const void* context;

    void operator()(std::uint32_t item, std::uint32_t thread) const { call(context, item, thread); }
  };

  virtual ~Executor() = default;

  /// From 1 to kMaxThreads, the caller's included. It must never change.
  [[nodiscard]] virtual std::uint32_t threads() const = 0;

  /// Calls `job(item, thread)` once for each item below `items`, and returns when all have
  /// returned. `thread` is below threads(), and differs between calls that overlap. No item waits
  /// for another, so any order will do, on any number of threads with the default rounding mode.
  ///
  /// A large step calls this some hundred times, so it should take about a microsecond. It helps
  /// the caches if the same share of the items goes to the same thread each time.
  virtual void run(std::uint32_t items, const Job& job) = 0;
};

}  // namespace retick
