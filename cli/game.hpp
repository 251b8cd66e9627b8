// How a game written in C++ is handed to the `retick` program.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "sim/match/match.hpp"

namespace retick {

struct Game {
  std::string name;  ///< For --game. The same as its GameDef::name, which replays store.
  RulesMaker make_rules;
  /// A bot's next input for `retick load`, given what its client predicts. Each bot has its own
  /// seed, which stays the same from call to call.
  std::function<Result<Bytes>(const Match&, PlayerId, std::uint64_t seed)> bot;
  /// The folder of its page, relative to the executable's folder. Empty for none.
  std::string page;
  /// The file that a game in TypeScript was loaded from, which its pages download. Null for C++.
  std::shared_ptr<const Bytes> bundle;
};

/// The program's games. Whoever links the program defines this; examples/games.cpp does for ours.
std::vector<Game> built_in_games();

}  // namespace retick
