// The two players, and the rules that turn a scene into a game.
#include "tests/catalogue/player.hpp"

#include <cstring>

#include "sim/world/internals.hpp"
#include "tests/catalogue/harness.hpp"

namespace retick::catalogue {
namespace {

/// Edits destroy bodies and change their types behind a script's back.
void play_edited(const Scene& scene, World& world) {
  if (const Status status = scene.play(world); !status &&
                                               status.error().code != ErrorCode::NotFound &&
                                               status.error().code != ErrorCode::InvalidArgument) {
    status.expect();
  }
}

template <class T>
Bytes bytes_of(const T& value) {
  Bytes bytes(sizeof(T));
  std::memcpy(bytes.data(), &value, sizeof(T));
  return bytes;
}

class WorldPlayer final : public Player {
 public:
  WorldPlayer(const Scene& scene, const HistoryLimits& history)
      : scene_(scene), world_(open_scene(scene, 0, history)) {}

  void advance(std::span<const Edit> edits, const StepOptions& options) override {
    for (const Edit& edit : edits) {
      apply(edit, scene_, world_);
    }
    play_edited(scene_, world_);
    world_.step(options).expect();
  }
  bool redo() override { return world_.redo(); }
  void rewind(Tick tick) override { world_.rewind(tick).expect(); }
  void hold_history(Tick tick) override { world_.hold_history(tick).expect(); }
  void load(ByteView snapshot) override { world_.load(snapshot).expect(); }
  void drop_caches(std::uint64_t seed) override { WorldInternals::drop_caches(world_, seed); }
  [[nodiscard]] Bytes save() const override { return world_.save(); }
  [[nodiscard]] const World& world() const override { return world_; }

 private:
  const Scene& scene_;
  World world_;
};

class SceneRules final : public Rules {
 public:
  explicit SceneRules(const Scene& scene)
      : scene_(scene),
        def_{.name = "catalogue",
             .max_players = 1,
             .settings = scene.def.settings,
             .input = {{"unused", FieldType::Button}},
             .components = scene.def.components,
             .events = {{"hit", {{"impulse", FieldType::F32}}}},
             .level = scene.def.level} {}

  [[nodiscard]] const GameDef& def() const override { return def_; }

  Status setup(Turn& turn) override {
    scene_.build(turn.world());
    return {};
  }

  Status command(Turn& turn, PlayerId /*player*/, ByteView data) override {
    Edit edit;
    RETICK_CHECK(data.size() == sizeof(edit));
    std::memcpy(&edit, data.data(), sizeof(edit));
    apply(edit, scene_, turn.world());
    return {};
  }

  Status tick(Turn& turn) override {
    constexpr float kHitImpulse = 60;
    std::vector<BodyId> awake;
    std::vector<Contact> contacts;
    turn.world().awake_bodies(awake);
    for (const BodyId id : awake) {
      RETICK_TRY(turn.world().contacts(id, contacts));
      for (const Contact& contact : contacts) {
        if (contact.impulse > kHitImpulse) {
          RETICK_TRY(turn.emit(EventId{0}, id.value, bytes_of(contact.impulse)));
        }
      }
    }
    play_edited(scene_, turn.world());
    return {};
  }

 private:
  const Scene& scene_;
  GameDef def_;
};

class MatchPlayer final : public Player {
 public:
  MatchPlayer(const Scene& scene, const HistoryLimits& history)
      : match_(*Match::create(std::make_unique<SceneRules>(scene),
                              {.seed = scene.def.seed, .history = history})) {}

  void advance(std::span<const Edit> edits, const StepOptions& options) override {
    Frame frame;
    if (match_.tick() == 0) {
      frame.joins.emplace_back();
    }
    for (const Edit& edit : edits) {
      frame.commands.push_back({.data = bytes_of(edit)});
    }
    match_.advance(frame, options).expect();
  }
  void rewind(Tick tick) override { match_.rewind(tick).expect(); }
  void hold_history(Tick tick) override { match_.hold_history(tick).expect(); }
  void load(ByteView snapshot) override { match_.load(snapshot).expect(); }
  [[nodiscard]] Bytes save() const override { return match_.save(); }
  [[nodiscard]] const World& world() const override { return match_.world(); }
  [[nodiscard]] std::vector<Event> events() const override {
    std::vector<Event> events;
    match_.events(events);
    return events;
  }

 private:
  Match match_;
};

}  // namespace

std::unique_ptr<Player> world_player(const Scene& scene, const HistoryLimits& history) {
  return std::make_unique<WorldPlayer>(scene, history);
}

std::unique_ptr<Player> match_player(const Scene& scene, const HistoryLimits& history) {
  return std::make_unique<MatchPlayer>(scene, history);
}

}  // namespace retick::catalogue
