// The simulator's game. It is small, so that a run's time goes on the netcode.
#include "cli/netsim/game.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace retick::netsim {
namespace {

constexpr ComponentId kPuck{0};
constexpr ComponentId kBallast{1};
constexpr EventId kFlash{0};
constexpr EventId kSaid{1};
constexpr std::uint16_t kBallastWords = 256;

/// Kept by slot, through leaves and joins, so that its count never repeats.
struct Puck {
  BodyId body;
  std::uint32_t flashes = 0;
  std::uint32_t lit = 0;
};

class PuckRules final : public Rules {
 public:
  PuckRules(std::uint32_t tick_rate, std::uint32_t ballast_kib, Machine& machine)
      : game_{.name = "pucks",
              .tick_rate = tick_rate,
              .max_players = kMaxPlayers,
              .settings = {.gravity = {}, .substeps = 1},
              .input = {{"move", FieldType::Axis, 2},
                        {"flash", FieldType::Button},
                        {"jam", FieldType::Button}},
              .components = {{"puck",
                              {{"body", FieldType::Body},
                               {"flashes", FieldType::U32},
                               {"lit", FieldType::U32}}},
                             {"ballast", {{"words", FieldType::U32, kBallastWords}}}},
              .events = {{"flash", {}}, {"said", {}}}},
        ballast_kib_(ballast_kib),
        machine_(&machine) {}

  [[nodiscard]] const GameDef& def() const override { return game_; }

  Status setup(Turn& turn) override {
    for (std::uint32_t key = 0; key < ballast_kib_; ++key) {
      std::array<std::uint32_t, kBallastWords> words{};
      std::ranges::generate(words, [&] { return turn.world().random_bits(); });
      RETICK_TRY(turn.world().set(kBallast, key, words));
    }
    return {};
  }

  Status join(Turn& turn, PlayerId player, ByteView /*data*/) override {
    const Result<BodyId> body =
        turn.world().create_body({.position = {2.0 * index_of(player), 0, 0},
                                  .shape = Sphere{},
                                  .linear_damping = 2,
                                  .by = spawner_of(player)});
    RETICK_TRY(body);
    Puck puck = puck_of(turn.world(), player);
    puck.body = *body;
    return turn.world().set(kPuck, index_of(player), puck);
  }

  Status leave(Turn& turn, PlayerId player) override {
    return turn.world().destroy_body(puck_of(turn.world(), player).body);
  }

  Status command(Turn& turn, PlayerId /*player*/, ByteView data) override {
    Saying saying;
    std::memcpy(&saying, data.data(), std::min(sizeof(saying), data.size()));
    return turn.emit(kSaid, std::uint64_t{saying.speaker} << 24U | saying.number, {});
  }

  Status tick(Turn& turn) override {
    machine_->worked += machine_->tick_cost;
    const bool jammed =
        std::ranges::any_of(turn.players(), [&](PlayerId p) { return turn.input(p)[3] != 0; });
    for (const PlayerId player : turn.players()) {
      RETICK_TRY(play(turn, player, jammed));
    }
    if (turn.world().tick() != machine_->glitch_at) {
      return {};
    }
    Puck puck = puck_of(turn.world(), PlayerId{kMaxPlayers});
    puck.lit ^= 1U;
    return turn.world().set(kPuck, kMaxPlayers, puck);
  }

 private:
  static Puck puck_of(const World& world, PlayerId player) {
    return world.get<Puck>(kPuck, index_of(player)).value_or(Puck{});
  }

  static Status play(Turn& turn, PlayerId player, bool jammed) {
    World& world = turn.world();
    const ByteView input = turn.input(player);
    Puck puck = puck_of(world, player);
    if (input[0] != 0 || input[1] != 0) {
      // The pull to the middle keeps the pucks meeting.
      const Vec3 push{static_cast<float>(static_cast<std::int8_t>(input[0])), 0,
                      static_cast<float>(static_cast<std::int8_t>(input[1]))};
      RETICK_TRY(
          world.apply_force(puck.body, push * 40 - to_vec3(world.body(puck.body)->position) * 800));
    }
    if (input[2] == puck.lit) {
      return {};
    }
    puck.lit = input[2];
    if (puck.lit != 0 && !jammed) {
      RETICK_TRY(turn.emit(kFlash, std::uint64_t{index_of(player)} << 32U | ++puck.flashes, {}));
    }
    return world.set(kPuck, index_of(player), puck);
  }

  GameDef game_;
  std::uint32_t ballast_kib_;
  Machine* machine_;
};

}  // namespace

std::unique_ptr<Rules> make_game(std::uint32_t tick_rate, std::uint32_t ballast_kib,
                                 Machine& machine) {
  return std::make_unique<PuckRules>(tick_rate, ballast_kib, machine);
}

}  // namespace retick::netsim
