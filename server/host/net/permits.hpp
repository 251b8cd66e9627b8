// Counts open connections, in all and from each address.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace retick::host {

struct Permit {
  /// The connection counts until this is let go, on any thread. Null if it gets no answer at all.
  std::shared_ptr<void> held;
  std::string past_limit;  ///< See Request.
};

/// Must outlive its permits.
class Permits {
 public:
  Permits(std::size_t limit, std::size_t limit_per_address)
      : limit_(limit), limit_per_address_(limit_per_address) {}

  Permit take(const std::string& address);
  [[nodiscard]] std::size_t count() const;

 private:
  void give_back(const std::string& address);

  std::size_t limit_;
  std::size_t limit_per_address_;
  mutable std::mutex mutex_;
  std::size_t count_ = 0;
  std::map<std::string, std::size_t> by_address_;
};

}  // namespace retick::host
