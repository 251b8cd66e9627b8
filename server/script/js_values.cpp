// Js: values to and from the script. The checks are those of client-wasm/src/abi/check.ts.
#include <algorithm>
#include <cmath>
#include <limits>

#include "server/script/js.hpp"

namespace retick::script {

std::string Js::to_string(JSValueConst value) {
  std::size_t size = 0;
  const char* text = JS_ToCStringLen(context_, &size, value);
  if (text == nullptr) {
    throw Thrown{};
  }
  std::string copy(text, size);
  JS_FreeCString(context_, text);
  return copy;
}

std::string Js::describe(JSValueConst value) {
  if (JS_IsString(value) != 0) {
    return '"' + to_string(value) + '"';
  }
  if (JS_IsObject(value) == 0) {
    return to_string(value);
  }
  if (JS_IsFunction(context_, value) != 0) {
    return "a function";
  }
  const Value length = get(value, "length");
  return length.given() ? "an array of " + to_string(length) : "an object";
}

void Js::refuse(const char* label, const std::string& wanted, JSValueConst value) {
  fail(std::string(label) + " must be " + wanted + ", not " + describe(value));
}

double Js::whole(JSValueConst value, double min, double max, const char* label) {
  const double number = JS_IsNumber(value) != 0 ? number_in(value) : min - 1;
  if (!(number >= min && number <= max) ||
      static_cast<double>(static_cast<std::int64_t>(number)) != number) {
    refuse(label,
           "a whole number from " + std::to_string(static_cast<std::int64_t>(min)) + " to " +
               std::to_string(static_cast<std::int64_t>(max)),
           value);
  }
  return number;
}

bool Js::flag(JSValueConst value, const char* label) {
  if (JS_IsBool(value) == 0) {
    refuse(label, "true or false", value);
  }
  return JS_VALUE_GET_BOOL(value) != 0;
}

std::uint64_t Js::u64(JSValueConst value, const char* label) {
  if (JS_IsBigInt(context_, value) == 0) {
    return static_cast<std::uint64_t>(whole(value, 0, 0x1p53 - 1, label));
  }
  std::int64_t bits = 0;
  if (JS_ToBigInt64(context_, &bits, value) != 0) {
    throw Thrown{};
  }
  if (JS_StrictEq(context_, own(make_u64(static_cast<std::uint64_t>(bits))), value) == 0) {
    refuse(label, "a whole number from 0 to 2^64 - 1", value);
  }
  return static_cast<std::uint64_t>(bits);
}

void Js::object(JSValueConst value, const char* label) {
  if (JS_IsObject(value) == 0 || JS_IsFunction(context_, value) != 0) {
    refuse(label, "an object", value);
  }
}

void Js::tuple(JSValueConst value, int length, const char* label) {
  const Value found =
      JS_IsObject(value) != 0 ? own(JS_GetProperty(context_, value, length_)) : Value();
  if (JS_IsNumber(found) == 0 || number_in(found) != length) {
    refuse(label, "an array of " + std::to_string(length), value);
  }
}

std::uint32_t Js::length_of(JSValueConst value, const char* label) {
  const Value found =
      JS_IsObject(value) != 0 ? own(JS_GetProperty(context_, value, length_)) : Value();
  if (JS_IsNumber(found) == 0) {
    refuse(label, "an array", value);
  }
  return static_cast<std::uint32_t>(
      whole(found, 0, std::numeric_limits<std::int32_t>::max(), "an array's length"));
}

std::uint8_t Js::choice(JSValueConst value, std::initializer_list<std::pair<int, int>> choices,
                        const char* label) {
  const JSAtom given = JS_ValueToAtom(context_, value);
  if (given == JS_ATOM_NULL) {
    throw Thrown{};
  }
  const auto* found =
      std::ranges::find(choices, given, [&](const auto& each) { return atoms_[each.first]; });
  JS_FreeAtom(context_, given);
  if (found == choices.end()) {
    std::string names;
    for (const auto& each : choices) {
      names += (names.empty() ? "one of " : ", ") + std::string(atom_names()[each.first]);
    }
    refuse(label, names, value);
  }
  return static_cast<std::uint8_t>(found->second);
}

const char* Js::text(JSValueConst value, const char* label, std::uint32_t& size) {
  if (JS_IsString(value) == 0) {
    refuse(label, "a string", value);
  }
  const std::string text = to_string(value);
  auto* copy = reinterpret_cast<char*>(allocate(text.size()));
  std::ranges::copy(text, copy);
  size = static_cast<std::uint32_t>(text.size());
  return copy;
}

const std::uint8_t* Js::bytes(JSValueConst value, const char* label, std::uint32_t& size) {
  std::size_t offset = 0;
  std::size_t length = 0;
  std::size_t stride = 0;
  const Value buffer(context_, JS_GetTypedArrayBuffer(context_, value, &offset, &length, &stride));
  std::size_t capacity = 0;
  const std::uint8_t* data = stride == 1 ? JS_GetArrayBuffer(context_, &capacity, buffer) : nullptr;
  if (data == nullptr || offset + length > capacity) {
    refuse(label, "a Uint8Array", value);
  }
  // A copy, because a getter of a later argument could change the buffer.
  std::uint8_t* copy = allocate(length);
  std::copy_n(data + offset, length, copy);
  size = static_cast<std::uint32_t>(length);
  return copy;
}

void Js::handle(JSValueConst value, const char* label, retick_geometry_block*& out) {
  const double last = static_cast<double>(blocks_.size()) - 1;
  out = blocks_[static_cast<std::size_t>(whole(value, 0, last, label))];
}

JSValue Js::make_handle(retick_geometry_block* block) {
  blocks_.push_back(block);
  return make_number(static_cast<double>(blocks_.size() - 1));
}

void Js::put(JSValueConst object, int atom, JSValue value) {
  if (JS_DefinePropertyValue(context_, object, atoms_[atom], value, JS_PROP_C_W_E) < 0) {
    throw Thrown{};
  }
}

void Js::put(JSValueConst object, const char* name, JSValue value) {
  if (JS_DefinePropertyValueStr(context_, object, name, value, JS_PROP_C_W_E) < 0) {
    throw Thrown{};
  }
}

void Js::put_at(JSValueConst array, std::uint32_t index, JSValue value) {
  if (JS_SetPropertyUint32(context_, array, index, value) < 0) {
    throw Thrown{};
  }
}

JSValue Js::make_text(const char* text, std::size_t size) {
  return unless_thrown(JS_NewStringLen(context_, size == 0 ? "" : text, size));
}

JSValue Js::make_typed(const void* data, std::size_t size, JSTypedArrayEnum type) {
  const Value buffer =
      own(JS_NewArrayBufferCopy(context_, static_cast<const std::uint8_t*>(data), size));
  JSValue arguments[] = {buffer, JS_UNDEFINED, JS_UNDEFINED};
  return unless_thrown(JS_NewTypedArray(context_, 3, arguments, type));
}

JSValue Js::make_bytes(const std::uint8_t* bytes, std::size_t size) {
  return make_typed(bytes, size, JS_TYPED_ARRAY_UINT8);
}

JSValue Js::make_view(const double* numbers, std::size_t size) {
  return make_typed(numbers, size * sizeof(double), JS_TYPED_ARRAY_FLOAT64);
}

JSValue Js::make_view(const float* numbers, std::size_t size) {
  return make_typed(numbers, size * sizeof(float), JS_TYPED_ARRAY_FLOAT32);
}

JSValue Js::make_function(const char* name, JSCFunctionMagic* function, int length, int magic) {
  return unless_thrown(
      JS_NewCFunctionMagic(context_, function, name, length, JS_CFUNC_generic_magic, magic));
}

}  // namespace retick::script
