// The arena's Rules: the order in which its parts run.
#include "examples/arena/arena.hpp"
#include "examples/arena/level.hpp"
#include "examples/arena/players.hpp"
#include "examples/arena/rounds.hpp"
#include "examples/arena/scoring.hpp"

namespace retick::arena {
namespace {

class Arena final : public Rules {
 public:
  [[nodiscard]] const GameDef& def() const override { return game_def(); }

  Status setup(Turn& turn) override {
    RETICK_TRY(put(turn.world(), 0, Round{}));
    return build_level(turn.world());
  }

  Status join(Turn& turn, PlayerId player, ByteView name) override {
    return add_player(turn.world(), player, name);
  }

  Status leave(Turn& turn, PlayerId player) override { return remove_player(turn.world(), player); }

  Status tick(Turn& turn) override {
    RETICK_TRY(follow_awake_bodies(turn, round_is_on(turn.world())));
    RETICK_TRY(expire_shots(turn.world()));
    RETICK_TRY(run_rounds(turn));
    for (const PlayerId player : turn.players()) {
      RETICK_TRY(play(turn, player));
    }
    return {};
  }
};

}  // namespace

std::unique_ptr<Rules> make_rules() { return std::make_unique<Arena>(); }

}  // namespace retick::arena
