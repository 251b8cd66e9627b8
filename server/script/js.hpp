// Js: one QuickJS runtime with its limits, and the conversions that the generated binding is made
// of.
#pragma once

#include <quickjs/quickjs.h>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "retick/match.h"
#include "sim/base/bytes.hpp"

namespace retick::script {

/// Unwinds C++ while the context holds a JavaScript exception. It never passes through QuickJS.
struct Thrown {};

/// Owns a JSValue.
class Value {
 public:
  Value() = default;
  Value(JSContext* context, JSValue value) : context_(context), value_(value) {}
  Value(Value&& other) noexcept : context_(other.context_), value_(other.release()) {}
  Value& operator=(Value&& other) noexcept {
    std::swap(context_, other.context_);
    std::swap(value_, other.value_);
    return *this;
  }
  ~Value() { JS_FreeValue(context_, value_); }

  operator JSValueConst() const { return value_; }
  [[nodiscard]] bool given() const { return JS_IsUndefined(value_) == 0; }
  JSValue release() { return std::exchange(value_, JS_UNDEFINED); }

 private:
  JSContext* context_ = nullptr;
  JSValue value_ = JS_UNDEFINED;
};

class Js;

struct Native {
  const char* name;
  int parameters;
  JSValue (*call)(Js& js, JSValueConst* argv);
};

// The generator writes these three.
std::span<const Native> natives();
std::span<const char* const> atom_names();
void read_result(Js& js, JSValueConst value, retick_game_def& out);

/// Any call may throw Thrown. An `atom` is a place in atom_names(), and a `label` names a value in
/// errors.
class Js {
 public:
  explicit Js(std::size_t memory_bytes);
  Js(const Js&) = delete;
  Js& operator=(const Js&) = delete;
  ~Js();

  /// Starts a call into the script, from any thread. The script can reach nothing but these two.
  void enter(std::chrono::milliseconds deadline, retick_world* world, retick_turn* turn);
  [[nodiscard]] bool out_of_time() const { return out_of_time_; }
  [[nodiscard]] bool out_of_memory() const { return out_of_memory_; }

  Value evaluate(std::string_view source, const char* name);
  Value call(JSValueConst function, std::initializer_list<JSValueConst> arguments);
  /// An object with every one of natives().
  Value bind_natives();
  /// Takes the exception, and gives it as text and its stack trace.
  std::pair<std::string, std::string> take_exception();

  // ---- From the script

  [[noreturn]] void refuse(const char* label, const std::string& wanted, JSValueConst value);
  void check(retick_status status) {
    if (status != 0) {
      fail(retick_last_error());
    }
  }

  Value own(JSValue value) { return {context_, unless_thrown(value)}; }
  Value get(JSValueConst object, int atom) {
    return own(JS_GetProperty(context_, object, atoms_[atom]));
  }
  Value get(JSValueConst object, const char* name) {
    return own(JS_GetPropertyStr(context_, object, name));
  }
  Value at(JSValueConst array, std::uint32_t index) {
    return own(JS_GetPropertyUint32(context_, array, index));
  }

  double real(JSValueConst value, const char* label) {
    if (JS_IsNumber(value) == 0) {
      refuse(label, "a number", value);
    }
    return number_in(value);
  }

  double whole(JSValueConst value, double min, double max, const char* label);
  bool flag(JSValueConst value, const char* label);
  std::uint64_t u64(JSValueConst value, const char* label);
  void object(JSValueConst value, const char* label);
  void tuple(JSValueConst value, int length, const char* label);
  /// Each choice is an atom and its number.
  std::uint8_t choice(JSValueConst value, std::initializer_list<std::pair<int, int>> choices,
                      const char* label);
  std::string to_string(JSValueConst value);

  // What these three return lasts until the native call ends.
  const char* text(JSValueConst value, const char* label, std::uint32_t& size);
  const std::uint8_t* bytes(JSValueConst value, const char* label, std::uint32_t& size);
  template <class Item>
  Item* list(JSValueConst value, const char* label, std::uint32_t& size) {
    size = length_of(value, label);
    return reinterpret_cast<Item*>(allocate(size * sizeof(Item)));
  }

  // A script never sees an address: a world and a turn are the present ones, and a block is a
  // place.
  void handle(JSValueConst /*value*/, const char* /*label*/, retick_world*& out) { out = world_; }
  void handle(JSValueConst /*value*/, const char* /*label*/, retick_turn*& out) { out = turn_; }
  void handle(JSValueConst value, const char* label, retick_geometry_block*& out);

  // ---- To the script

  Value new_object() { return own(JS_NewObject(context_)); }
  Value new_array() { return own(JS_NewArray(context_)); }
  void put(JSValueConst object, int atom, JSValue value);
  void put(JSValueConst object, const char* name, JSValue value);
  void put_at(JSValueConst array, std::uint32_t index, JSValue value);

  JSValue make_number(double number) { return JS_NewFloat64(context_, number); }
  JSValue make_flag(bool flag) { return JS_NewBool(context_, static_cast<int>(flag)); }
  JSValue make_u64(std::uint64_t bits) { return unless_thrown(JS_NewBigUint64(context_, bits)); }
  JSValue make_name(int atom) { return unless_thrown(JS_AtomToString(context_, atoms_[atom])); }
  JSValue make_text(const char* text, std::size_t size);
  JSValue make_bytes(const std::uint8_t* bytes, std::size_t size);
  JSValue make_view(const double* numbers, std::size_t size);
  JSValue make_view(const float* numbers, std::size_t size);
  JSValue make_function(const char* name, JSCFunctionMagic* function, int length, int magic);
  JSValue make_handle(const retick_world* /*world*/) { return make_number(1); }
  JSValue make_handle(retick_geometry_block* block);

  static Js& of(JSContext* context) { return *static_cast<Js*>(JS_GetContextOpaque(context)); }

 private:
  static JSValue unless_thrown(JSValue value) {
    if (JS_IsException(value) != 0) {
      throw Thrown{};
    }
    return value;
  }

  static double number_in(JSValueConst value) {
    return JS_VALUE_GET_TAG(value) == JS_TAG_INT ? JS_VALUE_GET_INT(value)
                                                 : JS_VALUE_GET_FLOAT64(value);
  }

  static JSValue call_native(JSContext* context, JSValueConst self, int argc, JSValueConst* argv,
                             int index);
  static void* reallocate(JSMallocState* state, void* block, std::size_t size);

  [[noreturn]] void fail(const std::string& message);
  std::string describe(JSValueConst value);
  std::uint32_t length_of(JSValueConst value, const char* label);
  std::uint8_t* allocate(std::size_t size);
  JSValue make_typed(const void* data, std::size_t size, JSTypedArrayEnum type);
  bool check_deadline();

  std::size_t memory_bytes_;
  bool out_of_memory_ = false;
  JSRuntime* runtime_ = nullptr;
  JSContext* context_ = nullptr;
  std::vector<JSAtom> atoms_;
  JSAtom length_ = JS_ATOM_NULL;
  std::vector<Bytes> scratch_;
  std::vector<retick_geometry_block*> blocks_;

  retick_world* world_ = nullptr;
  retick_turn* turn_ = nullptr;
  std::chrono::nanoseconds deadline_{};
  std::optional<std::chrono::nanoseconds> started_;
  std::uint32_t calls_ = 0;
  bool out_of_time_ = false;
};

}  // namespace retick::script
