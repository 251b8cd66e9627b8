// How many threads a pool gets, and the threads for work that must not delay a tick.
#include "server/host/threads.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>
#include <utility>

namespace retick::host {

unsigned thread_count(unsigned asked) {
  if (asked > 0) {
    return asked;
  }
#ifdef __linux__
  if (cpu_set_t allowed; sched_getaffinity(0, sizeof(allowed), &allowed) == 0) {
    return static_cast<unsigned>(CPU_COUNT(&allowed));
  }
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

void run_in_background() {
#ifdef __linux__
  // Only Linux keeps a nice value for each thread. At 10 it still gets a tenth of a busy core.
  std::ignore = nice(10);
#endif
}

Workers::Workers(unsigned threads) {
  while (threads_.size() < threads) {
    threads_.emplace_back([this] { work(); });
  }
}

void Workers::run(Job job) {
  {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
  }
  changed_.notify_one();
}

void Workers::finish() {
  {
    const std::scoped_lock lock(mutex_);
    finishing_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) {
    thread.join();
  }
}

void Workers::work() {
  run_in_background();
  for (;;) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return finishing_ || !jobs_.empty(); });
    if (jobs_.empty()) {
      return;
    }
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace retick::host
