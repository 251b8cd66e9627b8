// Join tickets: JSON Web Tokens, signed with HS256, that let one player into one room for a time.
#pragma once

#include <cstdint>
#include <string>

#include "sim/base/result.hpp"

namespace retick::host {

struct Ticket {
  std::string game;  ///< Empty for the host's first.
  std::string room;
  std::string player;        ///< The claim `sub`.
  std::int64_t expires = 0;  ///< The claim `exp`, in Unix seconds.
  bool spectator = false;
};

Status check_ticket_secret(const std::string& secret);

Result<std::string> sign_ticket(const Ticket& ticket, const std::string& secret);
/// An error is fit to be told to the client and logged: it never quotes the token.
Result<Ticket> read_ticket(const std::string& token, const std::string& secret,
                           std::int64_t unix_now);

}  // namespace retick::host
