#include "sim/match/abi/numbers.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <string>
#include <type_traits>

namespace retick::abi {
namespace {

/// Calls `work` with a zero of the C++ type that holds a field.
template <class Work>
auto with_stored_type(FieldType type, const Work& work) {
  switch (type) {
    case FieldType::I8:
    case FieldType::Axis:
      return work(std::int8_t{});
    case FieldType::U16:
      return work(std::uint16_t{});
    case FieldType::I16:
      return work(std::int16_t{});
    case FieldType::U32:
      return work(std::uint32_t{});
    case FieldType::I32:
      return work(std::int32_t{});
    case FieldType::U64:
    case FieldType::Body:
      return work(std::uint64_t{});
    case FieldType::F32:
      return work(float{});
    case FieldType::F64:
      return work(double{});
    default:
      return work(std::uint8_t{});
  }
}

Status check_place(ByteView value, std::uint16_t offset, FieldType type) {
  const std::uint32_t size = size_of(type);
  if (size == 0 || offset + size > value.size()) {
    return Error{ErrorCode::InvalidArgument, "no field of that type is at that offset"};
  }
  return {};
}

Result<double> number_in(ByteView value, std::uint16_t offset, FieldType type) {
  RETICK_TRY(check_place(value, offset, type));
  return with_stored_type(type, [&](auto stored) {
    std::memcpy(&stored, value.data() + offset, sizeof stored);
    return static_cast<double>(stored);
  });
}

Error no_value(std::uint64_t key) {
  return {ErrorCode::NotFound, "the value of key " + std::to_string(key) +
                                   " is gone: its body or player has been removed"};
}

}  // namespace

Result<double> component_number(const World& world, ComponentId component, std::uint64_t key,
                                std::uint16_t offset, std::uint8_t type) {
  const std::optional<ByteView> value = world.component(component, key);
  if (!value) {
    return no_value(key);
  }
  return number_in(*value, offset, FieldType{type});
}

Status set_component_number(World& world, ComponentId component, std::uint64_t key,
                            std::uint16_t offset, std::uint8_t type, double number) {
  const std::optional<ByteView> value = world.component(component, key);
  if (!value) {
    return no_value(key);
  }
  RETICK_TRY(check_place(*value, offset, FieldType{type}));
  std::array<std::uint8_t, Layout::kMaxBytes> edited;
  std::ranges::copy(*value, edited.begin());
  const bool fits = with_stored_type(FieldType{type}, [&](auto stored) {
    using Limits = std::numeric_limits<decltype(stored)>;
    const double highest = std::is_integral_v<decltype(stored)>
                               ? std::min(static_cast<double>(Limits::max()), 0x1p53)
                               : static_cast<double>(Limits::max());
    if (!(number >= static_cast<double>(Limits::lowest()) && number <= highest)) {
      return false;
    }
    stored = static_cast<decltype(stored)>(number);
    std::memcpy(edited.data() + offset, &stored, sizeof stored);
    return true;
  });
  if (!fits) {
    return Error{ErrorCode::InvalidArgument, "the number does not fit its field"};
  }
  const ByteView result(edited.data(), value->size());
  // A write that changes nothing need not be journalled or hashed again.
  return std::ranges::equal(result, *value) ? Status{}
                                            : world.set_component(component, key, result);
}

Result<double> input_number(const Turn& turn, PlayerId player, std::uint16_t offset,
                            std::uint8_t type) {
  return number_in(turn.input(player), offset, FieldType{type});
}

}  // namespace retick::abi
