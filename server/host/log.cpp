// The host's log, through spdlog.
#include "server/host/log.hpp"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <memory>

#include "protocol/text.hpp"

namespace retick::host {
namespace {

void write(spdlog::level::level_enum level, std::string_view line) {
  static const std::shared_ptr<spdlog::logger> kLogger = [] {
    auto logger = spdlog::create_async_nb<spdlog::sinks::stderr_color_sink_mt>("retick");
    logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %^%l%$ %v", spdlog::pattern_time_type::utc);
    return logger;
  }();
  kLogger->log(level, printable(line));
}

}  // namespace

void log_info(std::string_view line) { write(spdlog::level::info, line); }
void log_warning(std::string_view line) { write(spdlog::level::warn, line); }
void log_error(std::string_view line) { write(spdlog::level::err, line); }

}  // namespace retick::host
