// The host's log, on standard error. A slow reader loses lines and never holds up a room.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace retick::host {

enum class LogFormat : std::uint8_t { Text, Json };
enum class LogLevel : std::uint8_t { Info, Warning, Error };

/// The value may be a client's text: it cannot end its field or its line.
struct LogField {
  LogField(std::string_view name, std::string_view text) : key(name), value(text) {}
  LogField(std::string_view name, std::integral auto number)
      : key(name), value(std::to_string(number)), is_number(true) {}

  std::string_view key;
  std::string value;
  bool is_number = false;
};

using LogFields = std::vector<LogField>;

/// Call it before a second thread logs.
void configure_log(LogFormat format, LogLevel lowest);

/// `message` says what happened, in the same words every time. What varies goes in the fields.
void log(LogLevel level, std::string_view message, const LogFields& fields = {});

}  // namespace retick::host
