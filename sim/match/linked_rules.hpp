// How a game in C++ hands its rules to the server and the wasm module that it is linked into.
#pragma once

#include <memory>

#include "sim/match/rules.hpp"

namespace retick {

/// The game defines this.
std::unique_ptr<Rules> make_linked_rules();

}  // namespace retick
