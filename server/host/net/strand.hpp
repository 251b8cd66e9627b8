// Strand: where one room and its sockets run, one job at a time, on any thread of a pool.
#pragma once

#include "protocol/time.hpp"
#include "server/host/threads.hpp"

namespace boost::asio {
class any_io_executor;  // NOLINT(readability-identifier-naming)
}

namespace retick::host {

class Strand {
 public:
  virtual ~Strand() = default;

  /// From any thread. The job waits for its turn.
  virtual void post(Job job) = 0;
  /// Like post, but runs the job at once if the caller is on this strand.
  virtual void dispatch(Job job) = 0;
  /// From the strand only, and one at a time.
  virtual void post_at(Time time, Job job) = 0;
  [[nodiscard]] virtual const boost::asio::any_io_executor& executor() const = 0;
};

}  // namespace retick::host
