// Team: cuts a stage's work into parts for a world's executor, where there is enough of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "sim/base/executor.hpp"

namespace retick::detail {

/// What threads write at the same time is kept this far apart.
inline constexpr std::size_t kCacheLine = 64;

/// One of `parts` equal parts of any list.
struct Share {
  std::uint32_t index;
  std::uint32_t parts;
  std::uint32_t thread;  ///< Whose scratch memory it may use.

  [[nodiscard]] constexpr std::uint32_t first(std::size_t count) const {
    return index == 0 ? 0 : static_cast<std::uint32_t>(std::uint64_t{count} * index / parts);
  }
  [[nodiscard]] constexpr std::uint32_t last(std::size_t count) const {
    return index + 1 == parts ? static_cast<std::uint32_t>(count)
                              : Share{index + 1, parts, thread}.first(count);
  }
  template <class List>
  [[nodiscard]] auto of(List& list) const {
    return std::span(list.data() + first(list.size()), list.data() + last(list.size()));
  }
};

class Team {
 public:
  /// With no executor, all work stays on the caller's thread.
  constexpr Team() = default;
  explicit Team(Executor* executor)
      : executor_(executor), threads_(executor != nullptr ? executor->threads() : 1) {}

  [[nodiscard]] std::uint32_t threads() const { return threads_; }

  /// Shares even the least work, so that small scenes can test the sharing.
  void make_eager() { eager_ = true; }
  [[nodiscard]] bool eager() const { return eager_; }

  /// How many parts to make of `count` items, if a part must have `grain` of them to be worth
  /// handing over. Uneven work takes a few parts a thread, so that the early ones can help out.
  [[nodiscard]] std::uint32_t parts(std::size_t count, std::size_t grain,
                                    std::uint32_t per_thread = 4) const;

  /// Calls `work(part)` for each part. A single one runs on the caller's thread, as thread 0.
  template <class Work>
  void run(std::uint32_t parts, const Work& work) const {
    run_parts(parts, &work,
              [](const void* context, Share part) { (*static_cast<const Work*>(context))(part); });
  }

  /// Calls `work(i, thread)` for each i below `count`.
  template <class Work>
  void for_each(std::size_t count, std::size_t grain, const Work& work) const {
    if (count != 0) {
      run(parts(count, grain), [&](Share part) {
        for (std::uint32_t i = part.first(count), last = part.last(count); i < last; ++i) {
          work(i, part.thread);
        }
      });
    }
  }

 private:
  void run_parts(std::uint32_t parts, const void* context, void (*call)(const void*, Share)) const;

  Executor* executor_ = nullptr;
  std::uint32_t threads_ = 1;
  bool eager_ = false;
};

inline constexpr Team kOneThread;

}  // namespace retick::detail
