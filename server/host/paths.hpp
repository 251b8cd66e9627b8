// From the path in a request to a room's name or a file of the page.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "sim/base/result.hpp"

namespace retick::host {

/// Takes what follows /rooms/, which is 1 to 64 bytes of text once decoded. Gives it with all but
/// letters, digits, - and _ percent-encoded: one spelling, and safe in a file's name or a log.
Result<std::string> room_name(std::string_view encoded);

/// The regular file that `path` names inside `root`, which is canonical. Nothing for a path or a
/// link that leads out of it, or for a hidden file.
std::optional<std::filesystem::path> page_file(const std::filesystem::path& root,
                                               std::string_view path);

std::string_view mime_type(const std::filesystem::path& file);

/// Leaves letters, digits and the characters of `keep` as they are.
std::string percent_encode(std::string_view text, std::string_view keep);

}  // namespace retick::host
