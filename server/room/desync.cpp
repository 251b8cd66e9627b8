// Works out the room's own state at a desync's tick, and compares the client's with it.
#include "server/room/desync.hpp"

#include <limits>
#include <utility>

#include "protocol/messages.hpp"
#include "protocol/text.hpp"
#include "sim/match/match.hpp"

namespace retick {
namespace {

Result<Bytes> run_again(const Checkpoint& from, std::unique_ptr<Rules> rules,
                        const std::string& options) {
  Result<Match> match = Match::create(std::move(rules), {.options = options});
  RETICK_TRY(match);
  RETICK_TRY(match->load(*from.snapshot));
  const Limits own{.unsent_bytes = std::numeric_limits<std::size_t>::max()};
  for (const SharedBytes& bytes : from.frames) {
    const auto message = protocol::decode_from_room(*bytes, match->rules().def(), own);
    RETICK_TRY(message);
    const auto* sealed = std::get_if<protocol::Sealed>(&*message);
    RETICK_CHECK(sealed != nullptr);
    RETICK_TRY(match->advance(sealed->frame));
    if (match->hash() != sealed->hash) {
      return Error{ErrorCode::RulesFailed,
                   "fresh rules give the room itself another hash at tick " +
                       std::to_string(match->tick()) + ", so they keep state outside components"};
    }
  }
  return match->save();
}

Result<std::string> compare(const Desync& desync, std::unique_ptr<Rules> rules,
                            const std::string& options) {
  if (desync.snapshot.empty()) {
    return Error{ErrorCode::NotFound, "the client's snapshot did not arrive"};
  }
  if (!desync.room.snapshot) {
    return Error{ErrorCode::NotFound,
                 "the room no longer has that tick; compare the snapshot with the replay"};
  }
  const Result<Bytes> truth = run_again(desync.room, std::move(rules), options);
  RETICK_TRY(truth);
  const Result<std::optional<Difference>> difference = diff_snapshots(*truth, desync.snapshot);
  RETICK_TRY(difference);
  if (const std::optional<Difference>& first = *difference) {
    return "record " + first->record + " " + first->key +
           (first->field.empty() ? "" : ", field " + first->field) + ": " + first->left +
           " in the room, " + first->right + " on the client";
  }
  return std::string("the client's snapshot is the same as the room's");
}

}  // namespace

std::string report(const Desync& desync, std::unique_ptr<Rules> rules, const std::string& options) {
  constexpr std::size_t kMostBytes = 1024;
  const Result<std::string> found = compare(desync, std::move(rules), options);
  return "tick " + std::to_string(desync.tick) + ": " +
         printable(found ? *found : found.error().message, kMostBytes);
}

}  // namespace retick
