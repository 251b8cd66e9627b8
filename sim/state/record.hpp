// How a C++ struct declares itself as a record type.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "sim/math/vec.hpp"
#include "sim/state/layout.hpp"

namespace retick::detail {

struct FieldSpec {
  const char* name;
  FieldType type;
  std::uint16_t count;
  std::size_t offset;
  std::size_t size;
};

/// The element type of a member: a number, or a vector, quaternion or array of them.
template <class T>
struct Element {
  using Type = T;
};
template <class T>
struct Element<Vector3<T>> : Element<T> {};
template <class T>
struct Element<Quaternion<T>> : Element<T> {};
template <class T, std::size_t N>
struct Element<std::array<T, N>> : Element<T> {};

template <class T>
constexpr FieldType field_type() {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? FieldType::F32 : FieldType::F64;
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    return FieldType::I32;
  } else if constexpr (sizeof(T) <= 2) {
    return sizeof(T) == 1 ? FieldType::U8 : FieldType::U16;
  } else {
    return sizeof(T) == 4 ? FieldType::U32 : FieldType::U64;
  }
}

template <class Member>
constexpr FieldSpec field_spec(const char* name, std::size_t offset) {
  using T = typename Element<Member>::Type;
  static_assert(std::is_floating_point_v<T> || std::is_unsigned_v<T> || std::is_enum_v<T> ||
                std::is_same_v<T, std::int32_t>);
  constexpr std::size_t kElementSize = sizeof(T);
  return {name, field_type<T>(), sizeof(Member) / kElementSize, offset, sizeof(Member)};
}

/// Starts the name of each of the engine's record types, so that no later one can clash with a
/// game's component.
inline constexpr char kEnginePrefix = '$';

/// Specialised for each record type with `kName` and `kFields`. Snapshots match fields by name, and
/// a field that an older snapshot lacks takes the struct's default.
template <class R>
struct Record;

template <class R>
constexpr bool fields_cover() {
  std::size_t end = 0;
  for (const FieldSpec& field : Record<R>::kFields) {
    if (field.offset != end) {
      return false;
    }
    end += field.size;
  }
  return end == sizeof(R);
}

template <class R>
Layout layout_of() {
  static_assert(std::is_trivially_copyable_v<R>);
  static_assert(fields_cover<R>(), "a record's field list must cover every byte, in order");
  std::vector<Field> fields;
  fields.reserve(Record<R>::kFields.size());
  for (const FieldSpec& field : Record<R>::kFields) {
    fields.push_back({field.name, field.type, field.count});
  }
  return fields;
}

}  // namespace retick::detail

/// One entry of a Record's kFields; `Type` must name the record there.
#define RETICK_FIELD(member) field_spec<decltype(Type::member)>(#member, offsetof(Type, member))
