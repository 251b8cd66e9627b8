// Makes the arena the game of its page's wasm module.
#include "examples/arena/arena.hpp"
#include "sim/match/linked_rules.hpp"

std::unique_ptr<retick::Rules> retick::make_linked_rules() { return arena::make_rules(); }
