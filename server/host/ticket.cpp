// Join tickets, through jwt-cpp.
#include "server/host/ticket.hpp"

#include <jwt-cpp/traits/nlohmann-json/defaults.h>

#include <exception>

#include "protocol/text.hpp"
#include "server/host/crypto.hpp"
#include "server/host/paths.hpp"

namespace retick::host {
namespace {

constexpr std::size_t kMinSecretBytes = 32;  ///< RFC 7518, section 3.2.
constexpr std::size_t kMaxTokenBytes = 2048;
constexpr std::size_t kMaxPlayerBytes = 128;
constexpr double kIssuerAheadSeconds = 60;
/// The year 5138. A later time was given in milliseconds, and would never expire.
constexpr double kLatestUnixSeconds = 1e11;

Error bad_ticket(const std::string& cause) {
  return {ErrorCode::InvalidArgument, "the ticket " + cause};
}

Status check_player_name(const std::string& name) {
  if (name.empty() || name.size() > kMaxPlayerBytes || printable(name) != name) {
    return Error{ErrorCode::InvalidArgument,
                 "a player's name is 1 to 128 bytes of UTF-8, with no control character"};
  }
  return {};
}

Result<Ticket> read_claims(const nlohmann::json& claims, double unix_now) {
  const auto claim = [&](const char* name) { return claims.value(name, nlohmann::json()); };
  if (!claim("exp").is_number() || claim("exp").get<double>() > kLatestUnixSeconds) {
    return bad_ticket("needs the claim exp, in seconds since 1970");
  }
  if (claim("exp").get<double>() <= unix_now) {
    return bad_ticket("has expired");
  }
  if (claim("nbf").is_number() && claim("nbf").get<double>() > unix_now + kIssuerAheadSeconds) {
    return bad_ticket("is not valid yet");
  }
  if (!claim("room").is_string() || !claim("sub").is_string()) {
    return bad_ticket("needs the claims room and sub, as strings");
  }
  if (!(claim("game").is_null() || claim("game").is_string()) ||
      !(claim("spectator").is_null() || claim("spectator").is_boolean())) {
    return bad_ticket("may have game only as a string, and spectator only as true or false");
  }
  Ticket ticket{.game = claim("game").is_null() ? "" : claim("game").get<std::string>(),
                .room = claim("room").get<std::string>(),
                .player = claim("sub").get<std::string>(),
                .expires = static_cast<std::int64_t>(claim("exp").get<double>()),
                .spectator = claim("spectator") == true};
  RETICK_TRY(check_player_name(ticket.player));
  return ticket;
}

}  // namespace

Status check_ticket_secret(const std::string& secret) {
  if (secret.size() < kMinSecretBytes) {
    return Error{ErrorCode::InvalidArgument,
                 "ticket_secret must have at least 32 bytes; `openssl rand -hex 32` makes one"};
  }
  return {};
}

Result<std::string> sign_ticket(const Ticket& ticket, const std::string& secret) {
  RETICK_TRY(check_ticket_secret(secret));
  RETICK_TRY(check_room_name(ticket.room));
  RETICK_TRY(check_player_name(ticket.player));
  start_openssl();
  auto token = jwt::create();
  token.set_type("JWT").set_subject(ticket.player);
  token.set_payload_claim("room", nlohmann::json(ticket.room));
  token.set_payload_claim("exp", nlohmann::json(ticket.expires));
  if (!ticket.game.empty()) {
    token.set_payload_claim("game", nlohmann::json(printable(ticket.game)));
  }
  if (ticket.spectator) {
    token.set_payload_claim("spectator", nlohmann::json(true));
  }
  return token.sign(jwt::algorithm::hs256(secret));
}

Result<Ticket> read_ticket(const std::string& token, const std::string& secret,
                           std::int64_t unix_now) {
  if (token.size() > kMaxTokenBytes) {
    return bad_ticket("passes the limit of " + std::to_string(kMaxTokenBytes) + " bytes");
  }
  try {
    const auto decoded = jwt::decode(token);
    if (decoded.get_algorithm() != "HS256") {
      return bad_ticket("is not signed with HS256");
    }
    // The signature alone: the library's verifier takes a token with no expiry, and calls one
    // expired if its issuer's clock is a second ahead.
    std::error_code forged;
    jwt::algorithm::hs256(secret).verify(
        decoded.get_header_base64() + "." + decoded.get_payload_base64(), decoded.get_signature(),
        forged);
    if (forged) {
      return bad_ticket("has a wrong signature");
    }
    return read_claims(decoded.get_payload_json(), static_cast<double>(unix_now));
  } catch (const std::exception&) {
    return bad_ticket("is not a JSON Web Token");
  }
}

}  // namespace retick::host
