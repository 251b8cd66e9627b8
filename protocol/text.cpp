// Makes text from outside safe for a log line, a terminal or a close frame.
#include "protocol/text.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace retick {
namespace {

/// The length of the printable character that starts `text`, or 0 if there is none.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<std::uint8_t>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) {
    return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  }
  if (length == 1 || length > 4 || length > text.size()) {
    return 0;
  }
  std::uint32_t point = lead & (0x7FU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<std::uint8_t>(next);
    if (std::countl_one(byte) != 1) {
      return 0;
    }
    point = point << 6U | (byte & 0x3FU);
  }
  // Anything lower is an overlong form or, below 0xA0, a control character.
  constexpr std::array<std::uint32_t, 3> kLowest{0xA0, 0x800, 0x10000};
  const bool surrogate = point >= 0xD800 && point <= 0xDFFF;
  return point >= kLowest[length - 2] && point <= 0x10FFFF && !surrogate ? length : 0;
}

}  // namespace

std::string printable(std::string_view text, std::size_t max_bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string out;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    const auto byte = static_cast<std::uint8_t>(text[0]);
    const std::string piece = length > 0
                                  ? std::string(text.substr(0, length))
                                  : std::string{'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    if (out.size() + piece.size() > max_bytes) {
      break;
    }
    out += piece;
    text.remove_prefix(length > 0 ? length : 1);
  }
  return out;
}

}  // namespace retick
