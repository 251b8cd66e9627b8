// One call through the C ABI: reading its arguments, running it and writing its result. The
// generated glue adds a `read` and a `write` for each declared type to the overloads here.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "sim/base/bytes.hpp"
#include "sim/base/result.hpp"
#include "sim/match/abi/abi.h"
#include "sim/state/id.hpp"
#include "sim/state/layout.hpp"

namespace retick::abi {

template <class T>
concept Number = std::is_arithmetic_v<T> || std::is_enum_v<T>;
template <class C>
concept CList = requires(C c) { c.data + c.size; };
template <class C>
concept COptional = requires(C c) { c.present; };
template <class C>
concept CCallback = requires(C c) { c.release; };

template <class T, template <class...> class Template>
inline constexpr bool kIs = false;
template <template <class...> class Template, class... Arguments>
inline constexpr bool kIs<Template<Arguments...>, Template> = true;

class Call {
 public:
  /// Fails the call before it runs. The first cause is the one reported.
  void refuse(const char* name, const char* cause);
  /// False, with the call refused, if `pointer` is null.
  bool require(const char* name, const void* pointer);
  /// Zeroed memory for the result, which outlives the call.
  void* allocate(std::size_t size);

  /// Runs `work`, which returns nothing or a Status, unless an argument was refused.
  template <class Work>
  retick_status run(const Work& work) {
    if (status_ != 0) {
      return status_;
    }
    if constexpr (std::is_void_v<decltype(work())>) {
      work();
      return 0;
    } else {
      const Status status = work();
      return status ? 0 : fail(status.error());
    }
  }

  /// The same for `work` that returns a value or a Result.
  template <class Work, class C>
  retick_status run(const Work& work, C* out) {
    if (!require("out", out) || status_ != 0) {
      return status_;
    }
    if constexpr (kIs<decltype(work()), Result>) {
      auto result = work();
      return result ? give(std::move(result.value()), *out) : fail(result.error());
    } else {
      return give(work(), *out);
    }
  }

  /// The same for `work` that fills a List.
  template <class List, class Work, class C>
  retick_status fill(const Work& work, C* out) {
    List list;
    require("out", out);
    return run([&] { return work(list); }) != 0 ? status_ : give(list, *out);
  }

 private:
  template <class T, class C>
  retick_status give(T&& value, C& out) {
    using Value = std::remove_cvref_t<T>;
    if constexpr (!std::is_pointer_v<C> || std::is_pointer_v<Value>) {
      write(*this, value, out);
    } else if constexpr (kIs<Value, std::unique_ptr>) {
      write(*this, value.release(), out);
    } else if constexpr (std::is_lvalue_reference_v<T>) {
      write(*this, &value, out);
    } else {
      write(*this, new Value(std::forward<T>(value)), out);
    }
    keep_storage();
    return 0;
  }

  retick_status fail(const Error& error);
  void keep_storage();

  retick_status status_ = 0;
  std::vector<Bytes> storage_;
};

// ---- From C. `name` is the parameter or field, for errors.

template <Number C, Number T>
void read(Call& call, const char* name, C in, T& out) {
  if constexpr (std::is_floating_point_v<C> && std::is_integral_v<T>) {
    if (!(in >= 0 && in < 0x1p53) || static_cast<C>(static_cast<std::uint64_t>(in)) != in) {
      call.refuse(name, "is not a whole number from 0 to 2^53 - 1");
      return;
    }
    // A size beyond a 32-bit address space means the same as the largest one.
    out = static_cast<T>(
        std::min<std::uint64_t>(static_cast<std::uint64_t>(in), std::numeric_limits<T>::max()));
  } else {
    out = static_cast<T>(in);
  }
}

inline void read(Call& call, const char* name, retick_u53 in, BodyId& out) {
  read(call, name, in, out.value);
}

inline void read(Call& call, const char* name, retick_u53 in, JointId& out) {
  read(call, name, in, out.value);
}

template <CList C, class T>
void read(Call& call, const char* name, const C& in, T& out) {
  if (in.size != 0 && !call.require(name, in.data)) {
    return;
  }
  if constexpr (std::is_same_v<T, Layout>) {
    std::vector<Field> fields;
    read(call, name, in, fields);
    out = Layout(std::move(fields));
  } else if constexpr (std::is_same_v<decltype(in.data), const typename T::value_type*>) {
    out = T(in.data, in.data + in.size);
  } else {
    out.resize(in.size);
    for (std::uint32_t i = 0; i < in.size; ++i) {
      read(call, name, in.data[i], out[i]);
    }
  }
}

template <COptional C, class T>
void read(Call& call, const char* name, const C& in, std::optional<T>& out) {
  out.reset();
  if (in.present) {
    read(call, name, in.value, out.emplace());
  }
}

template <class C, class T>
void read_pointer(Call& call, const char* name, const C* in, T& out) {
  if (call.require(name, in)) {
    read(call, name, *in, out);
  }
}

template <class StandIn, class C, class Variant>
void read_stand_in(Call& call, const char* name, const C& in, Variant& out) {
  StandIn stand_in;
  read(call, name, in, stand_in);
  if (auto value = stand_in.resolve()) {
    out = std::move(*value);
  } else {
    call.refuse(name, value.error().message.c_str());
  }
}

/// The Error for a status that a callback returned.
Error callback_error(retick_status status);

/// `Value` is the C type that the callback takes.
template <class Value, CCallback C, class T>
void read_callback(Call& call, const char* name, const C* in,
                   std::function<Status(const T&)>& out) {
  if (!call.require(name, in)) {
    return;
  }
  const std::shared_ptr<void> user(in->user, [release = in->release](void* pointer) {
    if (release != nullptr) {
      release(pointer);
    }
  });
  if (in->function == nullptr) {
    call.refuse(name, "has no function");
  }
  out = [function = in->function, user](const T& value) -> Status {
    Call outgoing;
    Value converted{};
    write(outgoing, value, converted);
    const retick_status status = function(user.get(), &converted);
    return status == 0 ? Status() : callback_error(status);
  };
}

// ---- To C

template <Number T, Number C>
void write(Call& /*call*/, T in, C& out) {
  out = static_cast<C>(in);
}

inline void write(Call& /*call*/, BodyId in, retick_u53& out) {
  out = static_cast<retick_u53>(in.value);
}

inline void write(Call& /*call*/, JointId in, retick_u53& out) {
  out = static_cast<retick_u53>(in.value);
}

/// C has one kind of handle, so a const object stays const by agreement.
template <class T, class C>
void write(Call& /*call*/, const T* in, C*& out) {
  out = reinterpret_cast<C*>(const_cast<T*>(in));
}

template <class T, CList C>
void write(Call& call, const T& in, C& out) {
  if constexpr (std::is_same_v<T, Layout>) {
    write(call, in.fields(), out);
  } else {
    using Element = std::remove_const_t<std::remove_pointer_t<decltype(out.data)>>;
    auto* elements = static_cast<Element*>(call.allocate(in.size() * sizeof(Element)));
    out.data = elements;
    out.size = static_cast<std::uint32_t>(in.size());
    if constexpr (std::is_same_v<Element, typename T::value_type>) {
      std::ranges::copy(in, elements);
    } else {
      for (const auto& element : in) {
        write(call, element, *elements++);
      }
    }
  }
}

template <class T, COptional C>
void write(Call& call, const std::optional<T>& in, C& out) {
  out = {};
  if (in) {
    out.present = true;
    write(call, *in, out.value);
  }
}

}  // namespace retick::abi
