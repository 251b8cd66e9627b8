// Field lists given at run time. They describe components, inputs, events and the engine's own
// records, and drive checking, hashing, storing and diffing.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/bytes.hpp"
#include "sim/base/result.hpp"

namespace retick {

/// The numbers are stored in snapshots: add, never renumber.
enum class FieldType : std::uint8_t {
  U8 = 0,
  I8 = 1,
  U16 = 2,
  I16 = 3,
  U32 = 4,
  I32 = 5,
  U64 = 6,
  F32 = 7,
  F64 = 8,
  Bool = 9,     ///< One byte, 0 or 1.
  Body = 10,    ///< A BodyId in 8 bytes.
  Button = 11,  ///< One byte, 0 or 1. Late inputs are ORed, so that a short press is not lost.
  Axis = 12,    ///< One signed byte: -127 to 127 stands for -1 to 1.
};

/// Bytes in one element; 0 for a number that names no type.
std::uint32_t size_of(FieldType type);

struct Field {
  std::string name;
  FieldType type = FieldType::U8;
  std::uint16_t count = 1;  ///< Elements: 3 for a vector.

  bool operator==(const Field&) const = default;
};

/// Fields packed in order, little-endian, with no padding. All zeros is always a valid value.
class Layout {
 public:
  static constexpr std::uint32_t kMaxBytes = 1024;

  Layout() = default;
  Layout(std::vector<Field> fields);
  Layout(std::initializer_list<Field> fields) : Layout(std::vector<Field>(fields)) {}

  /// Refuses empty or repeated names, unknown types, zero counts and more than kMaxBytes.
  Status validate() const;

  [[nodiscard]] std::span<const Field> fields() const { return fields_; }
  [[nodiscard]] std::uint32_t size() const { return offsets_.back(); }
  /// The offset of fields()[field].
  [[nodiscard]] std::uint32_t offset(std::size_t field) const { return offsets_[field]; }

  /// Refuses a value of the wrong size or with an element outside its type, naming the field.
  Status check(ByteView value) const;
  /// Turns -0 and subnormal numbers into +0, as the state stores them.
  void canonicalize(std::span<std::uint8_t> value) const;
  /// One field of a value as text, with every bit of a float shown.
  [[nodiscard]] std::string format(ByteView value, std::size_t field) const;

  bool operator==(const Layout&) const = default;

 private:
  std::vector<Field> fields_;
  std::vector<std::uint32_t> offsets_{0};
};

}  // namespace retick
