// Verifies a replay by simulating it again.
#include "replay/verify.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "protocol/text.hpp"
#include "replay/chunks.hpp"
#include "replay/payloads.hpp"
#include "sim/match/match.hpp"

namespace retick {

using replay::ChunkType;
using replay::grouped;

class ReplayVerifier::Impl {
 public:
  explicit Impl(RulesFinder find_rules) : find_rules_(std::move(find_rules)) {}

  void feed(ByteView bytes) {
    if (!failed()) {
      chunks_.feed(bytes);
    }
  }

  std::optional<Deflated> take_deflated() {
    while (!failed() && !taken_) {
      Result<std::optional<replay::StoredChunk>> next = chunks_.next();
      if (!next) {
        status_ = next.error();
        break;
      }
      std::optional<replay::StoredChunk>& chunk = *next;
      if (!chunk) {
        break;
      }
      if (ended_) {
        status_ = damaged("comes after the replay's end");
      } else if (is_checked(chunk->type)) {
        taken_ = {chunk->type, chunk->tick, chunk->payload.size};
        return std::move(chunk->payload);
      }
    }
    return std::nullopt;
  }

  void inflated(ByteView payload) {
    if (const std::optional<Taken> chunk = std::exchange(taken_, {})) {
      replay::Reader in(payload);
      status_ = payload.size() == chunk->size ? check(*chunk, in) : damaged("does not inflate");
    }
  }

  [[nodiscard]] bool failed() const { return !status_.ok(); }

  Result<VerifiedReplay> finish() {
    if (take_deflated() || taken_) {
      return Error{ErrorCode::InvalidArgument, "the replay has chunks that were not inflated"};
    }
    if (!failed() && !chunks_.finish()) {
      status_ = ended_ ? Error{ErrorCode::Damaged, "there are bytes after the replay's end"}
                       : chunks_.finish().error();
    }
    if (!failed() && !ended_) {
      status_ = Error{ErrorCode::Damaged, "cut off before " + chunks_.place()};
    }
    if (!failed()) {
      return verified_;
    }
    Error error = status_.error();
    if (started_) {
      error.message += "; ticks " + grouped(verified_.first_tick) + "-" +
                       grouped(verified_.last_tick) + " are whole and verified";
    }
    return error;
  }

 private:
  struct Taken {
    ChunkType type;
    Tick tick;
    std::uint32_t size;
  };

  /// The others, the track among them, are vouched for by their checksums alone.
  static bool is_checked(ChunkType type) {
    return type == ChunkType::Header || type == ChunkType::Keyframe || type == ChunkType::Frames ||
           type == ChunkType::End;
  }

  [[nodiscard]] Error damaged(const std::string& cause) const {
    return {ErrorCode::Damaged, chunks_.place() + " " + cause};
  }

  Status check(const Taken& chunk, replay::Reader& in) {
    if (!match_) {
      return chunk.type == ChunkType::Header ? start(in) : damaged("comes before the header");
    }
    Match& match = *match_;
    if (chunk.type == ChunkType::Keyframe && !started_) {
      return load(match, chunk.tick, in);
    }
    if (chunk.type == ChunkType::Header || !started_ || chunk.tick != match.tick()) {
      return damaged("is out of order");
    }
    if (chunk.type == ChunkType::Frames) {
      return simulate(match, in);
    }
    if (in.fixed<std::uint64_t>() != match.hash() || in.failed()) {
      return damaged("holds another hash than its frames give");
    }
    ended_ = chunk.type == ChunkType::End;
    return ended_ ? Status{} : compare_keyframe(match, in.rest());
  }

  Status start(replay::Reader& in) {
    verified_.header = replay::read_header(in);
    const ReplayHeader& header = verified_.header;
    if (in.failed()) {
      return damaged("is not a valid header");
    }
    if (header.simulation_version != kSimulationVersion) {
      return Error{ErrorCode::Unsupported, "recorded with simulation version " +
                                               std::to_string(header.simulation_version) +
                                               ", which alone can verify it; this is version " +
                                               std::to_string(kSimulationVersion)};
    }
    Result<std::unique_ptr<Rules>> rules = find_rules_(header);
    RETICK_TRY(rules);
    Result<Match> match = Match::create(std::move(*rules));
    RETICK_TRY(match);
    if (const GameDef& game = match->rules().def(); content_hash(game) != header.content_hash) {
      return Error{ErrorCode::Unsupported,
                   "recorded with " + printable(header.game, 100) + " version " +
                       std::to_string(header.game_version) + ", whose definition is not that of " +
                       "this " + game.name + " version " + std::to_string(game.version)};
    }
    match_ = std::move(*match);
    return {};
  }

  Status load(Match& match, Tick tick, replay::Reader& in) {
    const auto hash = in.fixed<std::uint64_t>();
    if (const Status loaded = match.load(in.rest()); !loaded) {
      return damaged("does not load: " + loaded.error().message);
    }
    if (match.tick() != tick || match.hash() != hash) {
      return damaged("holds another snapshot than it says");
    }
    started_ = true;
    verified_.first_tick = verified_.last_tick = tick;
    verified_.last_hash = hash;
    return {};
  }

  Status simulate(Match& match, replay::Reader& in) {
    while (!in.at_end()) {
      const replay::RecordedFrame recorded = replay::read_frame(in);
      if (in.failed()) {
        return damaged("ends inside a frame");
      }
      if (const Status advanced = match.advance(recorded.frame); !advanced) {
        return damaged("cannot be simulated: " + advanced.error().message);
      }
      if (match.hash() != recorded.hash) {
        return Error{ErrorCode::Damaged,
                     "tick " + grouped(match.tick()) + " does not give its recorded hash"};
      }
      verified_.last_tick = match.tick();
      verified_.last_hash = recorded.hash;
    }
    return {};
  }

  [[nodiscard]] Status compare_keyframe(const Match& match, ByteView keyframe) const {
    const Bytes simulated = match.save();
    if (std::ranges::equal(simulated, keyframe)) {
      return {};
    }
    // A snapshot in an older format has other bytes for the same state.
    const Result<std::optional<Difference>> compared = diff_snapshots(simulated, keyframe);
    if (!compared) {
      return damaged("does not load: " + compared.error().message);
    }
    if (const std::optional<Difference>& difference = *compared) {
      return damaged("differs from the simulation in " +
                     printable(difference->record + " " + difference->key));
    }
    return {};
  }

  RulesFinder find_rules_;
  replay::ChunkReader chunks_;
  std::optional<Taken> taken_;
  std::optional<Match> match_;
  bool started_ = false;
  bool ended_ = false;
  VerifiedReplay verified_;
  Status status_;
};

ReplayVerifier::ReplayVerifier(RulesFinder find_rules)
    : impl_(std::make_unique<Impl>(std::move(find_rules))) {}
ReplayVerifier::ReplayVerifier(ReplayVerifier&&) noexcept = default;
ReplayVerifier& ReplayVerifier::operator=(ReplayVerifier&&) noexcept = default;
ReplayVerifier::~ReplayVerifier() = default;

void ReplayVerifier::feed(ByteView bytes) { impl_->feed(bytes); }
std::optional<Deflated> ReplayVerifier::take_deflated() { return impl_->take_deflated(); }
void ReplayVerifier::inflated(ByteView chunk) { impl_->inflated(chunk); }
bool ReplayVerifier::failed() const { return impl_->failed(); }
Result<VerifiedReplay> ReplayVerifier::finish() { return impl_->finish(); }

}  // namespace retick
