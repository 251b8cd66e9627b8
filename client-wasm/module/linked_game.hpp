// The game that a wasm module holds, if its rules are C++.
#pragma once

#include <memory>

#include "sim/match/rules.hpp"

namespace retick {

/// Whoever links the module defines this.
std::unique_ptr<Rules> make_linked_rules();

}  // namespace retick
