#include "sim/state/layout.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

#include "sim/state/canonical.hpp"

namespace retick {
namespace {

constexpr std::size_t kMaxNameBytes = 255;

template <class T>
T read(const std::uint8_t* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

template <class T>
void canonicalize_at(std::uint8_t* at) {
  const T value = detail::canonical(read<T>(at));
  std::memcpy(at, &value, sizeof value);
}

/// What is wrong with an element, or null.
const char* fault(FieldType type, const std::uint8_t* at) {
  switch (type) {
    case FieldType::F32:
      return is_finite(read<float>(at)) ? nullptr : "is not finite";
    case FieldType::F64:
      return is_finite(read<double>(at)) ? nullptr : "is not finite";
    case FieldType::Bool:
    case FieldType::Button:
      return *at <= 1 ? nullptr : "is neither 0 nor 1";
    case FieldType::Axis:
      return *at != 0x80 ? nullptr : "is below -127";
    case FieldType::Body:
      return read<std::uint64_t>(at) >> 48U == 0 ? nullptr : "is not a body id";
    default:
      return nullptr;
  }
}

std::string format_float(double value, int digits) {
  std::array<char, 32> text{};
  (void)std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return text.data();
}

std::string format_element(FieldType type, const std::uint8_t* at) {
  switch (type) {
    case FieldType::F32:
      return format_float(read<float>(at), 9);
    case FieldType::F64:
      return format_float(read<double>(at), 17);
    case FieldType::I8:
    case FieldType::Axis:
      return std::to_string(read<std::int8_t>(at));
    case FieldType::I16:
      return std::to_string(read<std::int16_t>(at));
    case FieldType::I32:
      return std::to_string(read<std::int32_t>(at));
    default:
      std::uint64_t value = 0;
      std::memcpy(&value, at, size_of(type));
      return std::to_string(value);
  }
}

Error bad_field(const Field& field, const std::string& cause) {
  return {ErrorCode::InvalidArgument, "field \"" + field.name + "\" " + cause};
}

}  // namespace

std::uint32_t size_of(FieldType type) {
  constexpr std::array<std::uint8_t, 13> kSizes{1, 1, 2, 2, 4, 4, 8, 4, 8, 1, 8, 1, 1};
  const auto index = static_cast<std::size_t>(type);
  return index < kSizes.size() ? kSizes[index] : 0;
}

Layout::Layout(std::vector<Field> fields) : fields_(std::move(fields)) {
  for (const Field& field : fields_) {
    // Saturates, so that validate() sees a layout that is too large as too large.
    offsets_.push_back(std::min(offsets_.back() + size_of(field.type) * field.count, 1U << 30U));
  }
}

Status Layout::validate() const {
  if (size() > kMaxBytes) {
    return Error{ErrorCode::LimitReached, "the fields take " + std::to_string(size()) +
                                              " bytes; the limit is " + std::to_string(kMaxBytes)};
  }
  for (auto field = fields_.begin(); field != fields_.end(); ++field) {
    if (field->name.empty() || field->name.size() > kMaxNameBytes) {
      return bad_field(*field, "needs a name of 1 to 255 bytes");
    }
    if (size_of(field->type) == 0) {
      return bad_field(*field, "has an unknown type");
    }
    if (field->count == 0) {
      return bad_field(*field, "has a count of zero");
    }
    if (std::any_of(fields_.begin(), field,
                    [&](const Field& f) { return f.name == field->name; })) {
      return bad_field(*field, "is declared twice");
    }
  }
  return {};
}

Status Layout::check(ByteView value) const {
  if (value.size() != size()) {
    return Error{ErrorCode::InvalidArgument, "the value has " + std::to_string(value.size()) +
                                                 " bytes, but its fields take " +
                                                 std::to_string(size())};
  }
  const std::uint8_t* at = value.data();
  for (const Field& field : fields_) {
    for (std::uint32_t i = 0; i < field.count; ++i, at += size_of(field.type)) {
      if (const char* cause = fault(field.type, at)) {
        return bad_field(field, cause);
      }
    }
  }
  return {};
}

void Layout::canonicalize(std::span<std::uint8_t> value) const {
  RETICK_CHECK(value.size() == size());
  std::uint8_t* at = value.data();
  for (const Field& field : fields_) {
    for (std::uint32_t i = 0; i < field.count; ++i, at += size_of(field.type)) {
      if (field.type == FieldType::F32) {
        canonicalize_at<float>(at);
      } else if (field.type == FieldType::F64) {
        canonicalize_at<double>(at);
      }
    }
  }
}

std::string Layout::format(ByteView value, std::size_t field) const {
  RETICK_CHECK(value.size() == size() && field < fields_.size());
  const Field& f = fields_[field];
  const std::uint8_t* at = value.data() + offsets_[field];
  std::string text;
  for (std::uint32_t i = 0; i < f.count; ++i, at += size_of(f.type)) {
    text += (i == 0 ? "" : ", ") + format_element(f.type, at);
  }
  return f.count == 1 ? text : "(" + text + ")";
}

}  // namespace retick
