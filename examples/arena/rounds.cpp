// Starts and ends rounds.
#include "examples/arena/rounds.hpp"

#include "examples/arena/level.hpp"
#include "examples/arena/players.hpp"

namespace retick::arena {
namespace {

/// Nobody wins a tie.
std::uint32_t leader(Turn& turn) {
  std::uint32_t best = kNobody;
  std::uint32_t best_score = 0;
  for (const PlayerId id : turn.players()) {
    const std::uint32_t score = get<Player>(turn.world(), index_of(id)).score;
    if (score >= best_score) {
      best = score > best_score ? index_of(id) : kNobody;
      best_score = score;
    }
  }
  return best;
}

Status end_round(Turn& turn, Round round) {
  World& world = turn.world();
  round.winner = leader(turn);
  if (round.winner != kNobody) {
    auto winner = get<Player>(world, round.winner);
    ++winner.wins;
    RETICK_TRY(put(world, round.winner, winner));
  }
  RETICK_TRY(put(world, 0, round));
  return emit(turn, round.number, RoundOver{round.winner});
}

Status start_round(Turn& turn, std::uint32_t number) {
  World& world = turn.world();
  for (const PlayerId id : turn.players()) {
    RETICK_TRY(bench(world, id, world.tick()));
    auto player = get<Player>(world, index_of(id));
    player.score = 0;
    player.knockouts = 0;
    RETICK_TRY(put(world, index_of(id), player));
  }
  if (number > 1) {
    RETICK_TRY(restack_crates(world));
  }
  return put(world, 0, Round{.number = number, .ends_at = world.tick() + kRoundTicks});
}

}  // namespace

Status run_rounds(Turn& turn) {
  const auto round = get<Round>(turn.world(), 0);
  const Tick now = turn.world().tick();
  if (round.number > 0 && now == round.ends_at) {
    return end_round(turn, round);
  }
  const bool due = round.number == 0 || now >= round.ends_at + kBreakTicks;
  return due && !turn.players().empty() ? start_round(turn, round.number + 1) : Status{};
}

bool round_is_on(const World& world) { return world.tick() < get<Round>(world, 0).ends_at; }

}  // namespace retick::arena
