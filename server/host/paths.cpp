// From the target of a request to a room's name, a query's value or a file of the page.
#include "server/host/paths.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <memory>
#include <system_error>
#include <utility>

#include "protocol/text.hpp"

namespace retick::host {

std::optional<std::string> percent_decode(std::string_view encoded) {
  std::string text;
  while (!encoded.empty()) {
    auto byte = static_cast<std::uint8_t>(encoded[0]);
    encoded.remove_prefix(1);
    if (byte == '%') {
      const char* digits = std::to_address(encoded.begin());
      if (encoded.size() < 2 || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
        return std::nullopt;
      }
      encoded.remove_prefix(2);
    }
    text.push_back(static_cast<char>(byte));
  }
  return printable(text) == text ? std::optional(text) : std::nullopt;
}

std::string percent_encode(std::string_view text, std::string_view keep) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<std::uint8_t>(c);
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
        keep.find(c) != std::string_view::npos) {
      encoded += c;
    } else {
      encoded += {'%', kDigits[byte / 16], kDigits[byte % 16]};
    }
  }
  return encoded;
}

std::string lower_case(std::string_view ascii) {
  std::string lower(ascii);
  for (char& c : lower) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return lower;
}

Status check_room_name(std::string_view name) {
  constexpr std::size_t kMaxBytes = 64;
  // A browser resolves . and .. in a URL, however they are encoded.
  if (name.empty() || name.size() > kMaxBytes || name.find('/') != std::string_view::npos ||
      printable(name) != name || name == "." || name == "..") {
    return Error{ErrorCode::InvalidArgument,
                 "a room's name is 1 to 64 bytes of UTF-8, with no slash or control character, "
                 "and is not . or .."};
  }
  return {};
}

Result<std::string> room_name(std::string_view encoded) {
  std::string name = percent_decode(encoded).value_or("");
  RETICK_TRY(check_room_name(name));
  return name;
}

std::string query_value(std::string_view target, std::string_view key) {
  const std::string prefix = std::string(key) + "=";
  for (std::size_t at = target.find('?'); at != std::string_view::npos; at = target.find('&')) {
    target.remove_prefix(at + 1);
    if (target.starts_with(prefix)) {
      return percent_decode(target.substr(0, target.find('&')).substr(prefix.size())).value_or("");
    }
  }
  return {};
}

std::optional<std::filesystem::path> page_file(const std::filesystem::path& root,
                                               std::string_view path) {
  std::optional<std::string> name = percent_decode(path);
  if (root.empty() || !name || !name->starts_with('/') || name->find("/.") != std::string::npos) {
    return std::nullopt;
  }
  if (name->ends_with('/')) {
    *name += "index.html";
  }
  std::error_code error;
  const std::filesystem::path file =
      std::filesystem::canonical(root / std::filesystem::path(*name).relative_path(), error);
  const bool inside = !error && std::ranges::mismatch(root, file).in1 == root.end();
  return inside && is_regular_file(file, error) ? std::optional(file) : std::nullopt;
}

std::string_view mime_type(const std::filesystem::path& file) {
  static constexpr auto kTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".mjs", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".txt", "text/plain; charset=utf-8"},
      {".json", "application/json"},
      {".map", "application/json"},
      {".wasm", "application/wasm"},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
      {".jpg", "image/jpeg"},
      {".jpeg", "image/jpeg"},
      {".gif", "image/gif"},
      {".webp", "image/webp"},
      {".ico", "image/x-icon"},
      {".gltf", "model/gltf+json"},
      {".glb", "model/gltf-binary"},
      {".woff2", "font/woff2"},
      {".mp3", "audio/mpeg"},
      {".ogg", "audio/ogg"},
      {".wav", "audio/wav"},
  });
  const std::string extension = lower_case(file.extension().string());
  for (const auto& [known, type] : kTypes) {
    if (known == extension) {
      return type;
    }
  }
  return "application/octet-stream";
}

}  // namespace retick::host
