// The host's log, through spdlog.
#include "server/host/log.hpp"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

#include "protocol/text.hpp"

namespace retick::host {
namespace {

constexpr std::size_t kWaitingLines = 4096;

spdlog::level::level_enum spdlog_level(LogLevel level) {
  return level == LogLevel::Info      ? spdlog::level::info
         : level == LogLevel::Warning ? spdlog::level::warn
                                      : spdlog::level::err;
}

struct Log {
  Log() { configure(LogFormat::Text, LogLevel::Info); }

  void configure(LogFormat chosen, LogLevel lowest) {
    format = chosen;
    logger->set_level(spdlog_level(lowest));
    logger->set_pattern(format == LogFormat::Json
                            ? R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})"
                            : "%Y-%m-%dT%H:%M:%S.%eZ %l %v",
                        spdlog::pattern_time_type::utc);
  }

  LogFormat format{};
  std::shared_ptr<spdlog::details::thread_pool> writer =
      std::make_shared<spdlog::details::thread_pool>(kWaitingLines, 1);
  std::shared_ptr<spdlog::async_logger> logger = std::make_shared<spdlog::async_logger>(
      "retick", std::make_shared<spdlog::sinks::stderr_sink_mt>(), writer,
      spdlog::async_overflow_policy::overrun_oldest);
};

Log& the_log() {
  static Log log;
  return log;
}

/// A string of JSON, which logfmt reads too.
std::string in_quotes(std::string_view text) {
  std::string out = "\"";
  for (;;) {
    const std::size_t line_end = text.find('\n');
    for (const char c : printable(text.substr(0, line_end))) {
      out.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
    }
    if (line_end == std::string_view::npos) {
      return out + '"';
    }
    out += "\\n";
    text.remove_prefix(line_end + 1);
  }
}

bool is_one_word(const std::string& text) {
  return !text.empty() && text.find_first_of(" \"=\\") == std::string::npos &&
         printable(text) == text;
}

}  // namespace

void configure_log(LogFormat format, LogLevel lowest) { the_log().configure(format, lowest); }

void log(LogLevel level, std::string_view message, const LogFields& fields) {
  const bool json = the_log().format == LogFormat::Json;
  std::string line = json ? in_quotes(message) : printable(message);
  for (const LogField& field : fields) {
    line += json ? "," + in_quotes(field.key) + ":" : " " + std::string(field.key) + "=";
    const bool bare = field.is_number || (!json && is_one_word(field.value));
    line += bare ? field.value : in_quotes(field.value);
  }
  the_log().logger->log(spdlog_level(level), spdlog::string_view_t(line));
}

}  // namespace retick::host
