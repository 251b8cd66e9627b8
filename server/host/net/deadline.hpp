// Closes a stream that takes too long. Beast never times out a stalled write.
#pragma once

#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <utility>

#include "protocol/time.hpp"

namespace retick::host {

class Deadline {
 public:
  explicit Deadline(const boost::asio::any_io_executor& executor) : timer_(executor) {}

  /// Replaces the one before. `give_up` must keep this object alive.
  void set(Duration time, std::function<void()> give_up) {
    timer_.expires_after(time);
    timer_.async_wait([this, number = ++number_,
                       give_up = std::move(give_up)](boost::system::error_code /*error*/) {
      // A wait that had already ended cannot be cancelled, so its number decides.
      if (number == number_) {
        passed_ = true;
        give_up();
      }
    });
  }

  void cancel() {
    ++number_;
    timer_.cancel();
  }

  [[nodiscard]] bool passed() const { return passed_; }

 private:
  boost::asio::steady_timer timer_;
  unsigned number_ = 0;
  bool passed_ = false;
};

}  // namespace retick::host
