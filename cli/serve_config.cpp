// Reads the config file of `retick serve`, through toml++.
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "cli/find_game.hpp"
#include "cli/serve_settings.hpp"
#include "cli/text_encoding.hpp"

namespace retick::cli {
namespace {

class ConfigReader {
 public:
  ConfigReader(const std::filesystem::path& file, const std::vector<Setting>& settings,
               std::vector<GameSetting>& games)
      : file_(file), settings_(&settings), games_(&games) {}

  Status read_table(const toml::table& table, const std::string& prefix) {
    for (const auto& [name, value] : table) {
      const std::string key = prefix + std::string(name.str());
      const auto setting = std::ranges::find(*settings_, key, &Setting::key);
      if (key == "games") {
        RETICK_TRY(read_games(value));
      } else if (setting != settings_->end()) {
        RETICK_TRY(read_setting(*setting, value));
      } else if (value.is_table() && has_key_in(key + ".")) {
        RETICK_TRY(read_table(*value.as_table(), key + "."));
      } else {
        return error(name.source(),
                     "unknown key \"" + key + "\"; `retick serve --help` lists the settings");
      }
    }
    return {};
  }

  [[nodiscard]] Error error(const toml::source_region& at, const std::string& cause) const {
    return {ErrorCode::InvalidArgument,
            file_.string() + ":" + std::to_string(at.begin.line) + ": " + cause};
  }

 private:
  [[nodiscard]] bool has_key_in(const std::string& prefix) const {
    return std::ranges::any_of(*settings_,
                               [&](const Setting& each) { return each.key.starts_with(prefix); });
  }

  /// As a flag would give it. The error says what it must be.
  [[nodiscard]] Result<std::string> text_of(Setting::Kind kind, const toml::node& value) const {
    using enum Setting::Kind;
    const std::string text = value.value_or(std::string());
    if ((kind == Text || kind == Path) && value.is_string()) {
      return kind == Text || text.empty() ? text : (file_.parent_path() / text).string();
    }
    if (kind == Flag && value.is_boolean()) {
      return std::string(value.value_or(false) ? "true" : "false");
    }
    if (kind == Number && value.is_number()) {
      return std::to_string(value.value_or(-1.0));
    }
    if (const toml::array* items = value.as_array();
        kind == List && items != nullptr &&
        (items->empty() || items->is_homogeneous<std::string>())) {
      std::string joined;
      for (const toml::node& item : *items) {
        joined += item.value_or(std::string()) + ",";
      }
      return joined;
    }
    constexpr std::array kWanted{"a string", "a string", "an array of strings", "a number",
                                 "true or false"};
    return Error{ErrorCode::InvalidArgument,
                 std::string("must be ") + kWanted.at(static_cast<std::size_t>(kind))};
  }

  [[nodiscard]] Status read_setting(const Setting& setting, const toml::node& value) const {
    const Result<std::string> text = text_of(setting.kind, value);
    const Status set = text ? setting.set(*text) : text.error();
    return set ? set : error(value.source(), setting.key + " " + set.error().message);
  }

  Status read_games(const toml::node& games) {
    if (!games.is_array_of_tables()) {
      return error(games.source(), "write each game as a table of its own, under [[games]]");
    }
    for (const toml::node& entry : *games.as_array()) {
      GameSetting& game = games_->emplace_back(GameSetting{.folder = file_.parent_path()});
      for (const auto& [name, value] : *entry.as_table()) {
        RETICK_TRY(read_game_key(game, name, value));
      }
      if (game.game.empty()) {
        return error(entry.source(), "a game needs game = \"PATH OF ITS BUNDLE\"");
      }
    }
    return {};
  }

  [[nodiscard]] Status read_game_key(GameSetting& game, const toml::key& name,
                                     const toml::node& value) const {
    const std::string key(name.str());
    if (key == "options") {
      if (!value.is_table()) {
        return error(value.source(), "games.options must be a table");
      }
      std::ostringstream json;
      json << toml::json_formatter(*value.as_table());
      game.options = json.str();
      return {};
    }
    if (key != "game" && key != "name" && key != "static") {
      return error(name.source(),
                   "unknown key \"games." + key + "\"; a game has game, name, static and options");
    }
    const Setting::Kind kind = key == "static" ? Setting::Kind::Path : Setting::Kind::Text;
    return read_setting({"games." + key, kind, "",
                         [&](const std::string& text) {
                           if (key == "static") {
                             game.page = text;
                           } else {
                             (key == "game" ? game.game : game.name) = text;
                           }
                           return Status{};
                         }},
                        value);
  }

  std::filesystem::path file_;
  const std::vector<Setting>* settings_;
  std::vector<GameSetting>* games_;
};

}  // namespace

Status read_config(const std::filesystem::path& file, const std::vector<Setting>& settings,
                   std::vector<GameSetting>& games) {
  const Result<Bytes> bytes = read_file(file, std::size_t{1} << 20U);
  const Result<std::string> text =
      bytes ? to_utf8(std::string(bytes->begin(), bytes->end())) : bytes.error();
  if (!text) {
    return Error{text.error().code, file.string() + ": " + text.error().message};
  }
  ConfigReader reader(file, settings, games);
  try {
    return reader.read_table(toml::parse(*text), "");
  } catch (const toml::parse_error& error) {
    return reader.error(error.source(), std::string(error.description()));
  }
}

}  // namespace retick::cli
