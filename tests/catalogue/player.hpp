// Plays a scene with edits, on a bare World or on a Match, behind one interface.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sim/match/match.hpp"
#include "tests/catalogue/edit.hpp"

namespace retick::catalogue {

/// A call that fails is a bug, and aborts with the error's message.
class Player {
 public:
  virtual ~Player() = default;

  /// Applies the edits, runs the scene's script and steps.
  virtual void advance(std::span<const Edit> edits, const StepOptions& options) = 0;
  /// See World::redo. A Match has none.
  virtual bool redo() { return false; }
  virtual void rewind(Tick tick) = 0;
  virtual void hold_history(Tick tick) = 0;
  virtual void load(ByteView snapshot) = 0;
  virtual void drop_caches(std::uint64_t /*seed*/) {}

  [[nodiscard]] virtual Bytes save() const = 0;
  [[nodiscard]] virtual const World& world() const = 0;
  [[nodiscard]] virtual std::vector<Event> events() const { return {}; }
};

/// `scene` comes from editable() and outlives the player.
std::unique_ptr<Player> world_player(const Scene& scene, const HistoryLimits& history);
/// Edits arrive as commands, and the rules emit an event for each body that is hit.
std::unique_ptr<Player> match_player(const Scene& scene, const HistoryLimits& history);

}  // namespace retick::catalogue
