// ThreadPool: an Executor with threads of its own.
#pragma once

#include <cstdint>
#include <memory>

#include "sim/base/executor.hpp"

namespace retick {

/// Any number of worlds may share one, from any threads. It works for one at a time, and the others
/// meanwhile step on their own threads. Its threads sleep when there has been no work for a moment.
class ThreadPool final : public Executor {
 public:
  /// `threads` counts the caller's, so it starts one fewer. It is held within 1 and kMaxThreads.
  explicit ThreadPool(std::uint32_t threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool() override;

  [[nodiscard]] std::uint32_t threads() const override;
  void run(std::uint32_t items, const Job& job) override;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace retick
