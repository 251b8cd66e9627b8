// Match: a world and its rules, advanced by frames and by nothing else.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/match/frame.hpp"
#include "sim/match/rules.hpp"

namespace retick {

struct MatchDef {
  std::uint64_t seed = 0;
  HistoryLimits history;
  std::uint32_t lanes = 0;
  /// A JSON object for Rules::setup, which refuses what it does not accept. Empty for the defaults.
  std::string options;
  Executor* executor = nullptr;  ///< See WorldDef::executor.
};

/// Something that the rules emitted.
struct Event {
  EventId type{};
  std::uint64_t subject = 0;
  Bytes value;

  bool operator==(const Event&) const = default;
};

class Match {
 public:
  /// Checks the game's definition and runs its setup.
  static Result<Match> create(std::unique_ptr<Rules> rules, const MatchDef& def = {});

  Match(Match&&) noexcept;
  Match& operator=(Match&&) noexcept;
  ~Match();

  /// Runs the rules on `frame` and steps. A frame that does not fit the game or the players present
  /// is refused and changes nothing. After an error from the rules (ErrorCode::RulesFailed), only
  /// rewind or load makes the match usable again.
  Status advance(const Frame& frame, const StepOptions& options = {});
  /// See World::rewind. The frames given next are compared with the earlier run for you.
  Status rewind(Tick tick);
  /// See World::hold_history.
  Status hold_history(Tick tick);

  [[nodiscard]] Bytes save() const;
  Status load(ByteView snapshot);

  [[nodiscard]] Tick tick() const;
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] const World& world() const;
  [[nodiscard]] const Rules& rules() const;
  /// In slot order.
  [[nodiscard]] std::span<const PlayerId> players() const;
  /// The events of the frame that reached this tick, by type, then subject, then order of emission.
  /// They are records, so they are hashed, stored and rolled back.
  void events(std::vector<Event>& out) const;
  /// What the rules gave to Turn::finish. From then on a frame only seats and unseats players, and
  /// steps: no hook runs.
  [[nodiscard]] std::optional<std::string> result() const;

 private:
  class Impl;
  explicit Match(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

/// Names a game in handshakes and replays: a hash of its whole definition.
std::uint64_t content_hash(const GameDef& game);

}  // namespace retick
