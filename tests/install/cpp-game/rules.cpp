// The smallest game in C++: each player has a marble, and a button that lifts it.
#include "sim/match/linked_rules.hpp"

namespace {

using namespace retick;

struct Marble {
  static constexpr ComponentId kId{0};
  BodyId body;
};

class Marbles : public Rules {
 public:
  [[nodiscard]] const GameDef& def() const override { return def_; }

  Status setup(Turn& turn) override {
    RETICK_TRY(turn.world().create_body(
        {.type = BodyType::Static, .shape = Box{.half_extents = {50, 0.5F, 50}}}));
    return {};
  }

  Status join(Turn& turn, PlayerId player, ByteView /*data*/) override {
    const Result<BodyId> body = turn.world().create_body(
        {.position = {2.0 * index_of(player), 2, 0}, .shape = Sphere{.radius = 0.5F}});
    RETICK_TRY(body);
    return turn.world().set(Marble::kId, index_of(player), Marble{*body});
  }

  Status tick(Turn& turn) override {
    for (const PlayerId player : turn.players()) {
      const auto marble = turn.world().get<Marble>(Marble::kId, index_of(player));
      if (marble && turn.input(player)[0] != 0) {
        RETICK_TRY(turn.world().set_velocity(marble->body, {0, 3, 0}, {}));
      }
    }
    return {};
  }

 private:
  GameDef def_{
      .name = "marbles",
      .input = {{"lift", FieldType::Button}},
      .components = {{"marble", {{"body", FieldType::Body}}}},
  };
};

}  // namespace

std::unique_ptr<Rules> retick::make_linked_rules() { return std::make_unique<Marbles>(); }
