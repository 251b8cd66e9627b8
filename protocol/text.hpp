// Makes text from outside safe for a log line, a terminal or a close frame.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace retick {

/// Valid UTF-8 on one line: control characters and stray bytes become \xNN. It stops at the last
/// whole character within `max_bytes`.
std::string printable(std::string_view text, std::size_t max_bytes = std::string::npos);

}  // namespace retick
