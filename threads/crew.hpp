// Crew: an Executor made of whatever threads call serve(). It takes no lock and never depends on
// one of them turning up: the caller does every item that nobody else has claimed.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "sim/base/executor.hpp"

namespace retick::detail {

class Crew final : public Executor {
 public:
  explicit Crew(std::uint32_t threads) : posts_(threads) {}

  [[nodiscard]] std::uint32_t threads() const override {
    return static_cast<std::uint32_t>(posts_.size());
  }
  /// From any thread. While the crew works for another caller, this one works alone.
  void run(std::uint32_t items, const Job& job) override;

  /// Works as thread `thread`, from 1 up, until dismiss().
  void serve(std::uint32_t thread);
  void dismiss();

 private:
  /// One thread's share of a run. Others take from it once they have finished their own.
  struct alignas(64) Post {
    std::atomic<std::uint64_t> items{0};  ///< The next one, and in the high half their end.
    Job job{};                            ///< Only for whoever has claimed an item.
    std::atomic<std::uint32_t> unfinished{0};

    [[nodiscard]] bool has_work() const;
  };

  void work(std::uint32_t thread);
  void sleep(const Post& own);
  void ring();

  std::vector<Post> posts_;
  alignas(64) std::atomic<bool> taken_{false};
  alignas(64) std::atomic<std::uint32_t> bell_{0};
  std::atomic<bool> sleepers_{false};
  std::atomic<bool> dismissed_{false};
};

}  // namespace retick::detail
