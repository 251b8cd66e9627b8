#include "client-wasm/module/game_verifier.hpp"

namespace retick::abi {

Result<ReplayVerifier> make_verifier(const Game* game) {
  RETICK_TRY(rules_of(game));
  return ReplayVerifier(
      [own = *game](const ReplayHeader& header) -> Result<std::unique_ptr<Rules>> {
        if (header.game != own.def().name) {
          return Error{ErrorCode::Unsupported, "the replay is of the game \"" + header.game +
                                                   "\", not of \"" + own.def().name + "\""};
        }
        return own.make_rules();
      });
}

}  // namespace retick::abi
