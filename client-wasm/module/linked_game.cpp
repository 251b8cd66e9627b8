// What the module can say and check about its game with no connection.
#include "client-wasm/module/linked_game.hpp"

namespace retick::abi {

GameDef linked_game_def() { return make_linked_rules()->def(); }

ReplayVerifier make_linked_verifier() {
  return ReplayVerifier([](const ReplayHeader& header) -> Result<std::unique_ptr<Rules>> {
    std::unique_ptr<Rules> rules = make_linked_rules();
    if (header.game != rules->def().name) {
      return Error{ErrorCode::Unsupported, "the replay is of the game \"" + header.game +
                                               "\", not of \"" + rules->def().name + "\""};
    }
    return rules;
  });
}

}  // namespace retick::abi
