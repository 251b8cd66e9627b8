// Whether a frame fits a game and the players who are in the match.
#include "sim/match/frame_check.hpp"

#include <string>
#include <vector>

namespace retick::detail {
namespace {

Error refuse(PlayerId player, const std::string& cause) {
  return {ErrorCode::InvalidArgument,
          "frame: player " + std::to_string(index_of(player)) + " " + cause};
}

Status check_roster(const Frame& frame, const GameDef& game, std::span<const PlayerId> players) {
  std::vector<bool> present(game.max_players);
  for (const PlayerId player : players) {
    present[index_of(player)] = true;
  }
  const auto is_present = [&](PlayerId player) {
    return index_of(player) < game.max_players && present[index_of(player)];
  };
  for (const PlayerId player : frame.leaves) {
    if (!is_present(player)) {
      return refuse(player, "leaves but is not in the match");
    }
    present[index_of(player)] = false;
  }
  for (const Join& join : frame.joins) {
    if (index_of(join.player) >= game.max_players) {
      return refuse(join.player,
                    "joins but the game has " + std::to_string(game.max_players) + " slots");
    }
    if (is_present(join.player)) {
      return refuse(join.player, "joins but is already in the match");
    }
    present[index_of(join.player)] = true;
  }
  for (const Command& command : frame.commands) {
    if (!is_present(command.player)) {
      return refuse(command.player, "sends a command but is not in the match");
    }
  }
  return {};
}

Status check_inputs(ByteView inputs, const GameDef& game) {
  if (inputs.empty()) {
    return {};
  }
  const std::size_t size = game.input.size();
  if (inputs.size() > size * game.max_players || inputs.size() % size != 0) {
    return Error{ErrorCode::InvalidArgument,
                 "frame: " + std::to_string(inputs.size()) + " bytes of input are not up to " +
                     std::to_string(game.max_players) + " values of " + std::to_string(size)};
  }
  for (std::size_t slot = 0; slot < inputs.size() / size; ++slot) {
    if (const Status value = game.input.check(inputs.subspan(slot * size, size)); !value) {
      return refuse(static_cast<PlayerId>(slot), "has a bad input: " + value.error().message);
    }
  }
  return {};
}

}  // namespace

Status check_frame(const Frame& frame, const GameDef& game, std::span<const PlayerId> players) {
  if (!frame.leaves.empty() || !frame.joins.empty() || !frame.commands.empty()) {
    RETICK_TRY(check_roster(frame, game, players));
  }
  return check_inputs(frame.inputs, game);
}

}  // namespace retick::detail
