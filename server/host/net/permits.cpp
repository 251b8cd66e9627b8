// Counts open connections, in all and from each address.
#include "server/host/net/permits.hpp"

namespace retick::host {
namespace {

/// So many connections past a limit are still told why, or answered if they only check health.
constexpr std::size_t kSpareConnections = 128;

}  // namespace

Permit Permits::take(const std::string& address) {
  const std::scoped_lock lock(mutex_);
  const auto known = by_address_.find(address);
  const std::size_t from_address = known == by_address_.end() ? 0 : known->second;
  if (count_ >= limit_ + kSpareConnections ||
      from_address >= limit_per_address_ + kSpareConnections) {
    return {};
  }
  Permit permit{.held = {this, [address](Permits* self) { self->give_back(address); }}};
  if (count_ >= limit_) {
    permit.past_limit =
        "the server has reached its limit of " + std::to_string(limit_) + " connections";
  } else if (from_address >= limit_per_address_) {
    permit.past_limit = "the server has reached its limit of " +
                        std::to_string(limit_per_address_) + " connections from one address";
  }
  ++count_;
  ++by_address_[address];
  return permit;
}

std::size_t Permits::count() const {
  const std::scoped_lock lock(mutex_);
  return count_;
}

void Permits::give_back(const std::string& address) {
  const std::scoped_lock lock(mutex_);
  --count_;
  if (--by_address_[address] == 0) {
    by_address_.erase(address);
  }
}

}  // namespace retick::host
