// The games that are built into the `retick` program.
#include "cli/game.hpp"
#include "examples/arena/arena.hpp"

namespace retick {

std::vector<Game> built_in_games() {
  return {{
      .name = "arena",
      .make_rules = arena::make_rules,
      .bot = arena::bot_input,
      .page = "../web/arena",
  }};
}

}  // namespace retick
