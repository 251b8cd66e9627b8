// From the target of a request to a room's name, a query's value or a file of the page.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "sim/base/result.hpp"

namespace retick::host {

/// Leaves letters, digits and the characters of `keep` as they are.
std::string percent_encode(std::string_view text, std::string_view keep);
/// Nothing unless the result is printable text.
std::optional<std::string> percent_decode(std::string_view encoded);
/// The one spelling of a name in a URL or a file's name: all but letters, digits, - and _ encoded.
inline std::string encode_name(std::string_view name) { return percent_encode(name, "-_"); }
std::string lower_case(std::string_view ascii);

Status check_room_name(std::string_view name);
/// Decodes and checks a part of a path.
Result<std::string> room_name(std::string_view encoded);

/// Decoded. Empty if the target's query does not have it.
std::string query_value(std::string_view target, std::string_view key);

/// The regular file that `path` names inside `root`, which is canonical. Nothing for a path or a
/// link that leads out of it, or for a hidden file.
std::optional<std::filesystem::path> page_file(const std::filesystem::path& root,
                                               std::string_view path);

std::string_view mime_type(const std::filesystem::path& file);

}  // namespace retick::host
