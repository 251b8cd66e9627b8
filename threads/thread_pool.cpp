#include "threads/thread_pool.hpp"

#include <algorithm>
#include <cfenv>
#include <thread>
#include <vector>

#include "threads/crew.hpp"

namespace retick {

struct ThreadPool::Impl {
  explicit Impl(std::uint32_t count) : crew(count) {}

  detail::Crew crew;
  std::vector<std::thread> threads;
};

ThreadPool::ThreadPool(std::uint32_t threads)
    : impl_(std::make_unique<Impl>(std::clamp(threads, 1U, kMaxThreads))) {
  for (std::uint32_t thread = 1; thread < impl_->crew.threads(); ++thread) {
    impl_->threads.emplace_back([crew = &impl_->crew, thread] {
      // A thread inherits its maker's rounding mode, which World::create has not seen.
      (void)std::fesetenv(FE_DFL_ENV);
      crew->serve(thread);
    });
  }
}

ThreadPool::~ThreadPool() {
  impl_->crew.dismiss();
  for (std::thread& thread : impl_->threads) {
    thread.join();
  }
}

std::uint32_t ThreadPool::threads() const { return impl_->crew.threads(); }

void ThreadPool::run(std::uint32_t items, const Job& job) { impl_->crew.run(items, job); }

}  // namespace retick
