#include "sim/match/abi/callback_rules.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace retick::abi {
namespace {

class CallbackRules final : public Rules {
 public:
  CallbackRules(GameDef game, std::function<Status(const HookCall&)> hooks)
      : game_(std::move(game)), hooks_(std::move(hooks)) {}

  [[nodiscard]] const GameDef& def() const override { return game_; }
  Status setup(Turn& turn) override { return hooks_({Hook::Setup, &turn}); }
  Status join(Turn& turn, PlayerId player, ByteView data) override {
    return hooks_({Hook::Join, &turn, player, data});
  }
  Status leave(Turn& turn, PlayerId player) override {
    return hooks_({Hook::Leave, &turn, player});
  }
  Status command(Turn& turn, PlayerId player, ByteView data) override {
    return hooks_({Hook::Command, &turn, player, data});
  }
  Status tick(Turn& turn) override { return hooks_({Hook::Tick, &turn}); }

 private:
  GameDef game_;
  std::function<Status(const HookCall&)> hooks_;
};

}  // namespace

std::unique_ptr<Rules> make_callback_rules(GameDef game,
                                           std::function<Status(const HookCall&)> hooks) {
  return std::make_unique<CallbackRules>(std::move(game), std::move(hooks));
}

Result<ByteView> checked_input(const Turn& turn, PlayerId player) {
  const std::span<const PlayerId> players = turn.players();
  if (!std::binary_search(players.begin(), players.end(), player)) {
    return Error{ErrorCode::NotFound,
                 "player " + std::to_string(index_of(player)) + " is not in the match"};
  }
  return turn.input(player);
}

}  // namespace retick::abi
