// Finds the game's own file and line behind a stack trace of its compiled script.
#include "server/script/source_lines.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

namespace retick::script {

Result<SourceLines> SourceLines::parse(ByteView json) {
  try {
    const nlohmann::json table = nlohmann::json::parse(json.begin(), json.end());
    SourceLines lines;
    table.at("files").get_to(lines.files_);
    const nlohmann::json& numbers = table.at("entries");
    lines.entries_.resize(numbers.size() / 4);
    for (std::size_t i = 0; i < 4 * lines.entries_.size(); ++i) {
      const nlohmann::json& number = numbers.at(i);
      lines.entries_[i / 4][i % 4] = number.is_number_integer() ? number.get<std::int64_t>() : -1;
    }
    return lines;
  } catch (const nlohmann::json::exception&) {
    return Error{ErrorCode::Damaged, "the game bundle's table of lines is damaged"};
  }
}

std::string SourceLines::place(std::string_view stack) const {
  const std::string mark = std::string(kScriptName) + ":";
  for (std::size_t at = stack.find(mark); at != std::string_view::npos; at = stack.find(mark)) {
    stack.remove_prefix(at + mark.size());
    const char* end = std::to_address(stack.end());
    std::array<std::int64_t, 4> wanted{0, 1, std::numeric_limits<std::int64_t>::max(), 0};
    const char* rest = std::from_chars(std::to_address(stack.begin()), end, wanted[0]).ptr;
    if (rest != end && *rest == ':') {
      std::from_chars(rest + 1, end, wanted[1]);
    }
    const auto after = std::ranges::upper_bound(entries_, wanted);
    const std::int64_t file = after == entries_.begin() ? -1 : after[-1][2];
    if (file >= 0 && std::cmp_less(file, files_.size())) {
      return files_[static_cast<std::size_t>(file)] + ":" + std::to_string(after[-1][3]) + ": ";
    }
  }
  return {};
}

}  // namespace retick::script
