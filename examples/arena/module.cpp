// Makes the arena the game of its page's wasm module.
#include "client-wasm/module/linked_game.hpp"
#include "examples/arena/arena.hpp"

std::unique_ptr<retick::Rules> retick::make_linked_rules() { return arena::make_rules(); }
