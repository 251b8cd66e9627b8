// What an operator can ask of a host: its rooms as JSON, and its status page.
#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "server/host/rooms.hpp"

namespace retick::host {

/// One line of plain text.
Response plain(unsigned status, const std::string& line);
Response wrong_method(const std::string& allowed);

/// Nothing if the request bears the admin token. Only a page may take it as a password, which a
/// browser would send along with another site's requests.
std::optional<Response> admin_refusal(const HostDef& def, const Request& request, bool is_page);

/// Null if there is none. An empty name is the first game's.
const HostedGame* game_named(const HostDef& def, std::string_view name);

/// Answers a request for /admin/rooms, followed by `rest`.
void serve_admin(const HostDef& def, Rooms& rooms, std::string_view rest,
                 const std::shared_ptr<Exchange>& exchange);

Response status_page(const Rooms& rooms);

}  // namespace retick::host
