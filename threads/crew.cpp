#include "threads/crew.hpp"

#include "threads/waiting.hpp"

namespace retick::detail {
namespace {

constexpr std::uint32_t next_of(std::uint64_t items) { return static_cast<std::uint32_t>(items); }
constexpr bool any_left(std::uint64_t items) { return next_of(items) < items >> 32U; }

}  // namespace

bool Crew::Post::has_work() const { return any_left(items.load()); }

void Crew::run(std::uint32_t items, const Job& job) {
  // A dismissed thread may be killed at any moment, so it must find nothing to claim.
  if (dismissed_.load() || taken_.exchange(true, std::memory_order_acquire)) {
    for (std::uint32_t item = 0; item < items; ++item) {
      job(item, 0);
    }
    return;
  }
  // Rounded up, so that the caller has the first item however few there are.
  const auto start = [&](std::uint64_t thread) {
    return (items * thread + threads() - 1) / threads();
  };
  for (std::uint32_t thread = threads(); thread-- > 0;) {
    Post& post = posts_[thread];
    const std::uint64_t first = start(thread);
    const std::uint64_t end = start(thread + 1);
    post.job = job;
    post.unfinished.store(static_cast<std::uint32_t>(end - first), std::memory_order_relaxed);
    post.items.store(first | end << 32U);
  }
  if (sleepers_.load() && sleepers_.exchange(false)) {
    ring();
  }
  work(0);
  for (const Post& post : posts_) {
    for (std::uint32_t round = 0; post.unfinished.load(std::memory_order_acquire) != 0; ++round) {
      spin(round);
    }
  }
  taken_.store(false, std::memory_order_release);
}

/// A thread that was held up may claim an item of a later run than the one that it came for, which
/// is as good: it reads the job only afterwards.
void Crew::work(std::uint32_t thread) {
  for (std::uint32_t i = 0; i < threads(); ++i) {
    Post& post = posts_[(thread + i) % threads()];
    for (std::uint64_t items = post.items.load(); any_left(items);) {
      if (post.items.compare_exchange_weak(items, items + 1)) {
        post.job(next_of(items++), thread);
        post.unfinished.fetch_sub(1, std::memory_order_release);
      }
    }
  }
}

void Crew::serve(std::uint32_t thread) {
  const Post& own = posts_[thread];
  for (std::uint32_t round = 0; !dismissed_.load(); ++round) {
    if (own.has_work()) {
      work(thread);
      round = 0;
    } else if (round < kSpins) {
      spin(round);
    } else {
      sleep(own);
      round = 0;
    }
  }
}

void Crew::sleep(const Post& own) {
  const std::uint32_t rings = bell_.load();
  sleepers_.store(true);
  if (!own.has_work() && !dismissed_.load()) {
    sleep_while(bell_, rings);
  }
}

void Crew::ring() {
  bell_.fetch_add(1);
  wake_all(bell_);
}

void Crew::dismiss() {
  dismissed_.store(true);
  ring();
}

}  // namespace retick::detail
