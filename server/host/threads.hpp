// How many threads a pool gets, and the threads for work that must not delay a tick.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace retick::host {

using Job = std::function<void()>;

/// 0 asks for one on each core that the process may use.
unsigned thread_count(unsigned asked);

/// Makes the calling thread give way to the rooms' threads when they share a core.
void run_in_background();

/// Background threads that take jobs in the order given.
class Workers {
 public:
  explicit Workers(unsigned threads);
  ~Workers() { finish(); }

  /// From any thread.
  void run(Job job);
  /// Waits for the jobs given so far. Later ones never run.
  void finish();

 private:
  void work();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  bool finishing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace retick::host
