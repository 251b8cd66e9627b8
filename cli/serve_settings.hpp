// The settings of `retick serve`. Each is a key of the config file, a variable and a flag.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "server/host/host.hpp"
#include "server/host/log.hpp"
#include "server/script/limits.hpp"

namespace retick::cli {

struct GameSetting {
  std::string game;              ///< As for --game.
  std::filesystem::path folder;  ///< That a bundle's path starts from.
  std::string name;
  std::filesystem::path page;
  std::string options;
};

struct ServeSettings {
  HostDef host;
  std::vector<GameSetting> games;
  ScriptLimits script;
  bool no_replays = false;
  host::LogFormat log_format = host::LogFormat::Text;
  host::LogLevel log_level = host::LogLevel::Info;
};

struct Setting {
  enum class Kind : std::uint8_t { Text, Path, List, Number, Flag };

  std::string key;  ///< With its table, as in "limits.idle_seconds".
  Kind kind;
  std::string help;
  /// A list's items are parted by commas. An error says what the value must be.
  std::function<Status(const std::string& value)> set;

  /// "limits.idle_seconds" is --limits-idle-seconds and RETICK_LIMITS_IDLE_SECONDS.
  [[nodiscard]] std::string flag() const;
  [[nodiscard]] std::string variable() const;
};

/// They write to `settings`, which must outlive them.
std::vector<Setting> settings_of(ServeSettings& settings);

/// An error names the file and the line. Paths in the file start from its folder.
Status read_config(const std::filesystem::path& file, const std::vector<Setting>& settings,
                   std::vector<GameSetting>& games);

}  // namespace retick::cli
