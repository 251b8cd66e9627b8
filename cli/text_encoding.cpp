// Finds a text's encoding and converts it to UTF-8.
#include "cli/text_encoding.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <cstddef>
#include <cstdint>

namespace retick::cli {
namespace {

using namespace std::string_view_literals;

template <class Unit>
Result<std::string> convert(std::string_view bytes, bool big_endian) {
  const std::string encoding = "UTF-" + std::to_string(8 * sizeof(Unit));
  if (bytes.size() % sizeof(Unit) != 0) {
    return Error{ErrorCode::Damaged, "the " + encoding + " text is cut off within a character"};
  }
  std::basic_string<Unit> units(bytes.size() / sizeof(Unit), Unit{});
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const std::size_t place = big_endian ? sizeof(Unit) - 1 - i % sizeof(Unit) : i % sizeof(Unit);
    const std::uint32_t byte = static_cast<std::uint8_t>(bytes[i]);
    units[i / sizeof(Unit)] |= static_cast<Unit>(byte << (8 * place));
  }
  try {
    return boost::locale::conv::utf_to_utf<char>(units, boost::locale::conv::stop);
  } catch (const boost::locale::conv::conversion_error&) {
    return Error{ErrorCode::Damaged, "the text starts as " + encoding + " but is not valid"};
  }
}

Result<std::string> decode(std::string_view bytes) {
  const auto zero = [&](std::size_t i) { return i < bytes.size() && bytes[i] == '\0'; };
  if (zero(0) && zero(1)) {
    return convert<char32_t>(bytes, true);
  }
  if (zero(2) && zero(3)) {
    return convert<char32_t>(bytes, false);
  }
  if (zero(0) || bytes.starts_with("\xFE\xFF"sv)) {
    return convert<char16_t>(bytes, true);
  }
  if (zero(1) || bytes.starts_with("\xFF\xFE"sv)) {
    return convert<char16_t>(bytes, false);
  }
  return std::string(bytes);
}

}  // namespace

Result<std::string> to_utf8(std::string_view bytes) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  Result<std::string> text = decode(bytes);
  while (text && text->starts_with(kMark)) {
    text->erase(0, kMark.size());
  }
  return text;
}

}  // namespace retick::cli
