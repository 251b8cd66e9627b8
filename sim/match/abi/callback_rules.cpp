#include "sim/match/abi/callback_rules.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>

#include "sim/match/abi/executor.hpp"

namespace retick::abi {
namespace {

struct CallbackGame {
  GameDef def;
  Bytes bundle;
  std::function<Status(const HookCall&)> hooks;
};

// Like errno, it only carries an answer out of a callback.
std::optional<std::string>& hook_failure() {
  thread_local std::optional<std::string> of_this_thread;
  return of_this_thread;
}

class CallbackRules final : public Rules {
 public:
  explicit CallbackRules(std::shared_ptr<const CallbackGame> game) : game_(std::move(game)) {}

  [[nodiscard]] const GameDef& def() const override { return game_->def; }
  [[nodiscard]] ByteView bundle() const override { return game_->bundle; }
  Status setup(Turn& turn) override { return call({Hook::Setup, &turn}); }
  Status join(Turn& turn, PlayerId player, ByteView data) override {
    return call({Hook::Join, &turn, player, data});
  }
  Status leave(Turn& turn, PlayerId player) override { return call({Hook::Leave, &turn, player}); }
  Status command(Turn& turn, PlayerId player, ByteView data) override {
    return call({Hook::Command, &turn, player, data});
  }
  Status tick(Turn& turn) override { return call({Hook::Tick, &turn}); }
  [[nodiscard]] std::optional<Focus> focus(const World& world, PlayerId player) const override {
    return stored_focus(game_->def, world, player);
  }

 private:
  Status call(const HookCall& hook) const {
    hook_failure().reset();
    RETICK_TRY(game_->hooks(hook));
    return hook_failure() ? Status(Error{ErrorCode::RulesFailed, *hook_failure()}) : Status{};
  }

  std::shared_ptr<const CallbackGame> game_;
};

}  // namespace

Game Game::create(GameDef def, Bytes bundle, std::function<Status(const HookCall&)> hooks) {
  auto shared = std::make_shared<const CallbackGame>(
      CallbackGame{std::move(def), std::move(bundle), std::move(hooks)});
  return Game([shared] { return std::make_unique<CallbackRules>(shared); });
}

void Game::fail(std::string message) { hook_failure() = std::move(message); }

Result<std::unique_ptr<Rules>> rules_of(const Game* game) {
  if (game == nullptr) {
    return Error{ErrorCode::InvalidArgument, "game is null"};
  }
  return game->make_rules();
}

Result<Match> create_match(const Game* game, const MatchDef& def) {
  Result<std::unique_ptr<Rules>> rules = rules_of(game);
  RETICK_TRY(rules);
  return Match::create(*std::move(rules), with_executor(def));
}

std::optional<Focus> stored_focus(const GameDef& game, const World& world, PlayerId player) {
  const auto found = std::ranges::find(game.components, "game.focus", &ComponentDef::name);
  const auto component = static_cast<ComponentId>(found - game.components.begin());
  const auto value =
      found == game.components.end() ? std::nullopt : world.component(component, index_of(player));
  BodyId body;
  float radius = 0;
  if (!value || value->size() != sizeof(body) + sizeof(radius)) {
    return std::nullopt;
  }
  std::memcpy(&body.value, value->data(), sizeof(body));
  std::memcpy(&radius, value->data() + sizeof(body), sizeof(radius));
  if (!world.contains(body) || !(radius > 0)) {
    return std::nullopt;
  }
  return Focus{world.body(body)->position, radius};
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
