// A small game for testing matches.
#include "tests/net/marbles.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace retick::test {
namespace {

constexpr ComponentId kNoise{1};
constexpr std::uint16_t kNoiseWords = 256;

class Marbles final : public Rules {
 public:
  explicit Marbles(const MarblesDef& def)
      : def_(def),
        game_{.name = "marbles",
              .version = def.version,
              .max_players = def.max_players,
              .input = {{"move", FieldType::Axis, 2},
                        {"fire", FieldType::Button},
                        {"jam", FieldType::Button}},
              .components = {{"marble",
                              {{"body", FieldType::Body},
                               {"pellet", FieldType::Body},
                               {"commands", FieldType::U32},
                               {"firing", FieldType::U32}}},
                             {"noise", {{"words", FieldType::U32, kNoiseWords}}}},
              .events = {{"shot", {}}, {"said", {{"byte", FieldType::U8}}}}} {}

  [[nodiscard]] const GameDef& def() const override { return game_; }

  Status setup(Turn& turn) override {
    World& world = turn.world();
    RETICK_TRY(world.create_body(
        {.type = BodyType::Static, .position = {0, -1, 0}, .shape = Box{{2000, 1, 2000}}}));
    for (std::uint32_t i = 0; i < def_.crates; ++i) {
      RETICK_TRY(world.create_body(
          {.position = {2.0 * i, 0.6 + world.random(), 2}, .shape = Box{}, .material = {100}}));
    }
    for (std::uint32_t key = 0; key < def_.noise_kib; ++key) {
      std::array<std::uint32_t, kNoiseWords> words{};
      std::ranges::generate(words, [&] { return world.random_bits(); });
      RETICK_TRY(world.set(kNoise, key, words));
    }
    return {};
  }

  Status join(Turn& turn, PlayerId player, ByteView /*data*/) override {
    const Result<BodyId> body =
        turn.world().create_body({.position = {10.0 * index_of(player), 0.5},
                                  .shape = Sphere{},
                                  .linear_damping = 1,
                                  .by = spawner_of(player)});
    RETICK_TRY(body);
    return turn.world().set(Marble::kId, index_of(player), Marble{.body = *body});
  }

  Status leave(Turn& turn, PlayerId player) override {
    RETICK_TRY(turn.world().destroy_body(get(turn.world(), player).body));
    return turn.world().remove_component(Marble::kId, index_of(player));
  }

  Status command(Turn& turn, PlayerId player, ByteView data) override {
    const std::array<std::uint8_t, 1> first{data.empty() ? std::uint8_t{0} : data[0]};
    if (first[0] == kPoison) {
      return Error{ErrorCode::InvalidArgument, "poisoned"};
    }
    if (first[0] == kFinish) {
      return turn.finish(R"({"winner":1})");
    }
    Marble marble = get(turn.world(), player);
    ++marble.commands;
    RETICK_TRY(turn.emit(kSaid, index_of(player), first));
    return turn.world().set(Marble::kId, index_of(player), marble);
  }

  Status tick(Turn& turn) override {
    const bool jammed =
        std::ranges::any_of(turn.players(), [&](PlayerId p) { return turn.input(p)[3] != 0; });
    for (const PlayerId player : turn.players()) {
      RETICK_TRY(play(turn, player, jammed));
    }
    return def_.backdoor != nullptr ? misbehave(turn.world(), *def_.backdoor) : Status{};
  }

  [[nodiscard]] std::optional<Focus> focus(const World& world, PlayerId player) const override {
    if (!def_.focus_radius) {
      return std::nullopt;
    }
    return Focus{world.body(get(world, player).body)->position, *def_.focus_radius};
  }

  static Marble get(const World& world, PlayerId player) {
    return world.get<Marble>(Marble::kId, index_of(player)).value_or(Marble{});
  }

 private:
  static Status play(Turn& turn, PlayerId player, bool jammed) {
    World& world = turn.world();
    const ByteView input = turn.input(player);
    Marble marble = get(world, player);
    if (input[0] != 0 || input[1] != 0) {
      const auto push = [&](int axis) { return 40.0F * static_cast<std::int8_t>(input[axis]); };
      RETICK_TRY(world.apply_force(marble.body, {push(0), 0, push(1)}));
    }
    if (input[2] != 0 && marble.firing == 0 && !jammed) {
      RETICK_TRY(marble.pellet ? world.destroy_body(marble.pellet) : Status{});
      Position muzzle = world.body(marble.body)->position;
      muzzle.y += 2;
      marble.pellet = *world.create_body({.position = muzzle,
                                          .velocity = {0, 0, -30},
                                          .shape = Sphere{0.2F},
                                          .by = spawner_of(player)});
      RETICK_TRY(turn.emit(kShot, marble.pellet.value, {}));
    }
    marble.firing = input[2];
    return world.set(Marble::kId, index_of(player), marble);
  }

  static Status misbehave(World& world, Backdoor& backdoor) {
    ++backdoor.ticks_run;
    if (world.tick() == backdoor.fail_at) {
      return Error{ErrorCode::InvalidArgument, "told to fail"};
    }
    if (world.tick() != backdoor.glitch_at) {
      return {};
    }
    const BodyId body = get(world, PlayerId{0}).body;
    BodyState state = *world.body(body);
    state.position.y = std::bit_cast<double>(std::bit_cast<std::uint64_t>(state.position.y) ^ 1U);
    return world.set_pose(body, state.position, state.rotation);
  }

  MarblesDef def_;
  GameDef game_;
};

}  // namespace

Bytes MarblesInput::bytes() const {
  return {static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(z),
          static_cast<std::uint8_t>(fire), static_cast<std::uint8_t>(jam)};
}

std::unique_ptr<Rules> make_marbles(const MarblesDef& def) {
  return std::make_unique<Marbles>(def);
}

Marble marble_of(const Match& match, PlayerId player) {
  return Marbles::get(match.world(), player);
}

}  // namespace retick::test
