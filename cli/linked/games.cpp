// The one game of a server that retick_add_game builds.
#include "cli/game.hpp"
#include "sim/match/linked_rules.hpp"

namespace retick {

std::vector<Game> built_in_games() {
  const auto idle = [](const Match& match, PlayerId /*player*/, std::uint64_t /*seed*/) {
    return Bytes(match.rules().def().input.size());
  };
  return {{.name = make_linked_rules()->def().name, .make_rules = make_linked_rules, .bot = idle}};
}

}  // namespace retick
