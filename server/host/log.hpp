// The host's log, on standard error. A slow reader loses lines and never holds up a room.
#pragma once

#include <string_view>

namespace retick::host {

// A line may hold text from a client: it is made printable here.
void log_info(std::string_view line);
void log_warning(std::string_view line);
void log_error(std::string_view line);

}  // namespace retick::host
