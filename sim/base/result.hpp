// Errors as values. A call that returns an error has changed nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "sim/base/check.hpp"

namespace retick {

/// The numbers are part of the C ABI: add, never renumber.
enum class ErrorCode : std::uint8_t {
  InvalidArgument = 1,  ///< Not finite, out of range, a zero quaternion.
  NotFound = 2,         ///< A dead id, an unknown name, a tick that is no longer kept.
  LimitReached = 3,
  Damaged = 4,      ///< Stored or received bytes that are cut off, altered or inconsistent.
  Unsupported = 5,  ///< Another version, another game, or a machine that cannot give the same bits.
  Io = 6,
  RulesFailed = 7,
};

/// Its members are out of line: inlined at every check, they would swell the wasm module.
struct Error {
  Error(ErrorCode kind, std::string text);
  Error(const Error&);
  Error(Error&&) noexcept;
  Error& operator=(const Error&);
  Error& operator=(Error&&) noexcept;
  ~Error();

  ErrorCode code;
  std::string message;  ///< Names the thing and the cause.
};

/// Success, or an Error.
class [[nodiscard]] Status {
 public:
  Status() = default;
  Status(Error error) : error_(std::move(error)) {}

  [[nodiscard]] bool ok() const { return !error_.has_value(); }
  explicit operator bool() const { return ok(); }

  [[nodiscard]] const Error& error() const {
    if (!error_) {
      detail::check_failed("error() of a success", __FILE__, __LINE__);
    }
    return *error_;
  }

  /// Aborts with the message unless this is a success: for calls that only a bug can fail.
  void expect() const {
    if (error_) {
      detail::check_failed(error_->message.c_str(), __FILE__, __LINE__);
    }
  }

 private:
  std::optional<Error> error_;
};

/// A value, or an Error. Taking the value of an error aborts with its message.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  [[nodiscard]] bool ok() const { return state_.index() == 0; }
  explicit operator bool() const { return ok(); }

  [[nodiscard]] const Error& error() const {
    RETICK_CHECK(!ok());
    return *std::get_if<1>(&state_);
  }

  [[nodiscard]] T& value() & { return *checked(this); }
  [[nodiscard]] const T& value() const& { return *checked(this); }
  [[nodiscard]] T value() && { return std::move(*checked(this)); }
  T& operator*() & { return value(); }
  const T& operator*() const& { return value(); }
  T operator*() && { return std::move(value()); }
  T* operator->() { return checked(this); }
  const T* operator->() const { return checked(this); }

 private:
  static auto* checked(auto* self) {
    if (!self->ok()) {
      detail::check_failed(self->error().message.c_str(), __FILE__, __LINE__);
    }
    return std::get_if<0>(&self->state_);
  }

  std::variant<T, Error> state_;
};

}  // namespace retick

/// Returns the error of a Status or Result from the enclosing function.
#define RETICK_TRY(...)                                               \
  do {                                                                \
    if (const auto& retick_try_ = (__VA_ARGS__); !retick_try_.ok()) { \
      return retick_try_.error();                                     \
    }                                                                 \
  } while (false)
