// Text as editors and shells save it. Windows PowerShell's `>`, for one, writes UTF-16.
#pragma once

#include <string>
#include <string_view>

#include "sim/base/result.hpp"

namespace retick::cli {

/// UTF-8 with no byte order mark. UTF-16 and UTF-32 are known by their mark, or by the zero bytes
/// of a first character that is ASCII.
Result<std::string> to_utf8(std::string_view bytes);

}  // namespace retick::cli
