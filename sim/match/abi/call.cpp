// What a call through the C ABI leaves behind for its caller: an error's message or a result's
// lists.
#include "sim/match/abi/call.hpp"

namespace retick::abi {
namespace {

struct Leftovers {
  std::string error;
  std::vector<Bytes> storage;
};

// No part of any simulation's state: like errno, it only carries an answer out.
Leftovers& leftovers() {
  thread_local Leftovers of_this_thread;
  return of_this_thread;
}

}  // namespace

void Call::refuse(const char* name, const char* cause) {
  if (status_ == 0) {
    fail({ErrorCode::InvalidArgument, std::string(name) + " " + cause});
  }
}

bool Call::require(const char* name, const void* pointer) {
  if (pointer == nullptr) {
    refuse(name, "is null");
  }
  return pointer != nullptr;
}

void* Call::allocate(std::size_t size) {
  return size == 0 ? nullptr : storage_.emplace_back(size).data();
}

retick_status Call::fail(const Error& error) {
  leftovers().error = error.message;
  status_ = static_cast<retick_status>(error.code);
  return status_;
}

void Call::keep_storage() {
  if (!storage_.empty()) {
    leftovers().storage.swap(storage_);
  }
}

Error callback_error(retick_status status) {
  return {ErrorCode::RulesFailed, "a callback failed with status " + std::to_string(status)};
}

}  // namespace retick::abi

const char* retick_last_error() { return retick::abi::leftovers().error.c_str(); }
