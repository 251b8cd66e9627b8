// Verifies a replay by simulating it again.
#include "replay/verify.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "protocol/text.hpp"
#include "replay/rules.hpp"

namespace retick::replay {
namespace {

std::string describe(const Difference& difference) {
  constexpr std::size_t kMostBytes = 1000;
  return printable("record " + difference.record + " " + difference.key +
                       (difference.field.empty() ? "" : ", field " + difference.field) +
                       ": recorded " + difference.left + ", simulated " + difference.right,
                   kMostBytes);
}

}  // namespace

Verifier::Verifier(ReplayReader& reader, Match match)
    : reader_(&reader), match_(std::move(match)), tick_(reader.first_tick()) {}

Result<Verifier> Verifier::create(ReplayReader& reader, std::unique_ptr<Rules> rules,
                                  const VerifyOptions& options) {
  RETICK_TRY(check_game_name(reader.header(), rules->def()));
  RETICK_TRY(options.any_rules ? check_simulation_version(reader.header())
                               : check_game(reader.header(), rules->def()));
  Result<Match> match = create_match(reader.header(), std::move(rules), options.lanes);
  RETICK_TRY(match);
  return Verifier(reader, *std::move(match));
}

Result<bool> Verifier::step() {
  Result<bool> done = check_span();
  if (done || done.error().code == ErrorCode::Io || !started_) {
    return done;
  }
  Error error = done.error();
  error.message +=
      "; ticks " + tick_range(reader_->first_tick(), tick_) + " are whole and verified";
  return error;
}

Result<bool> Verifier::check_span() {
  const Result<bool> exists = reader_->read(span_);
  RETICK_TRY(exists);
  if (!*exists) {
    const std::optional<Error>& error = mismatch_ ? mismatch_ : reader_->damage();
    return error ? Result<bool>(*error) : true;
  }
  if (started_) {
    RETICK_TRY(compare_keyframe());
  } else {
    if (reader_->header().setup) {
      RETICK_TRY(compare_keyframe());
    }
    RETICK_TRY(load_keyframe(match_, span_));
    hash_ = span_.first_hash;
    started_ = true;
  }
  while (match_.tick() < span_.last()) {
    if (const Status advanced = advance(match_, span_); !advanced) {
      return mismatch_.value_or(advanced.error());
    }
    if (mismatch_) {
      continue;
    }
    if (const Status same = check_hash(match_, span_); same) {
      tick_ = match_.tick();
      hash_ = span_.hash_at(tick_);
    } else {
      mismatch_ = same.error();
    }
  }
  span_ = span_.next();
  return false;
}

Status Verifier::compare_keyframe() const {
  const std::string at = "tick " + grouped(span_.first);
  const Bytes simulated = match_.save();
  // Unequal bytes can still be the same state, in an older snapshot format.
  const Result<std::optional<Difference>> compared =
      simulated == span_.snapshot ? std::optional<Difference>{}
                                  : diff_snapshots(span_.snapshot, simulated);
  if (!compared) {
    return mismatch_.value_or(
        Error{ErrorCode::Damaged,
              "the keyframe of " + at + " does not load: " + compared.error().message});
  }
  if (const std::optional<Difference>& difference = *compared) {
    const std::string what = mismatch_  ? mismatch_->message + ", and " + at
                             : started_ ? "the keyframe of " + at
                                        : "what the rules' setup makes";
    return Error{ErrorCode::Damaged, what + " differs in " + describe(*difference)};
  }
  if (mismatch_) {
    return *mismatch_;
  }
  return started_ ? check_hash(match_, span_) : Status{};
}

}  // namespace retick::replay
