// The parts of a URL that this program dials.
#pragma once

#include <string>
#include <string_view>

#include "sim/base/result.hpp"

namespace retick::host {

struct Url {
  bool secure = false;
  std::string authority;  ///< As written, for the Host header.
  std::string host;
  std::string port;
  std::string target;  ///< The path and the query, percent-encoded.
};

/// Takes `scheme`, such as "ws", and its secure form. An error never quotes the path or the query,
/// which may hold a secret.
Result<Url> parse_url(std::string_view text, std::string_view scheme);

}  // namespace retick::host
