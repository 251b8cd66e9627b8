// The parts of a URL that this program dials.
#include "server/host/net/url.hpp"

#include <algorithm>

#include "protocol/text.hpp"
#include "server/host/paths.hpp"

namespace retick::host {

Result<Url> parse_url(std::string_view text, std::string_view scheme) {
  const std::string plain = std::string(scheme) + "://";
  const std::string secure = std::string(scheme) + "s://";
  const Error malformed{
      ErrorCode::InvalidArgument,
      "the URL is not of the form " + plain + "HOST:PORT/PATH or " + secure + "HOST:PORT/PATH"};
  Url url{.secure = text.starts_with(secure)};
  if (!url.secure && !text.starts_with(plain)) {
    return malformed;
  }
  text = text.substr(0, text.find('#')).substr((url.secure ? secure : plain).size());
  const std::size_t path = std::min(text.find_first_of("/?"), text.size());
  url.authority = text.substr(0, path);
  url.target = percent_encode(text.substr(path), "/%?&=-_.~:@!$'()*+,;");
  if (!url.target.starts_with('/')) {
    url.target.insert(0, "/");
  }

  const std::size_t colon =
      url.authority.ends_with(']') ? std::string::npos : url.authority.rfind(':');
  url.host = url.authority.substr(0, colon);
  std::erase_if(url.host, [](char c) { return c == '[' || c == ']'; });
  if (url.host.empty() || percent_encode(url.host, "-_.:") != url.host ||
      url.authority.find('@') != std::string::npos) {
    return malformed;
  }
  url.port = colon != std::string::npos ? url.authority.substr(colon + 1)
             : url.secure               ? "443"
                                        : "80";
  if (url.port.empty() || url.port.size() > 5 ||
      url.port.find_first_not_of("0123456789") != std::string::npos ||
      std::stoi(url.port) > 65535) {
    return Error{ErrorCode::InvalidArgument, "\"" + printable(url.port) + "\" is not a port"};
  }
  return url;
}

}  // namespace retick::host
