// A match of arena in which a test can place things, to get straight to the situation it is about.
#pragma once

#include <cstring>
#include <functional>
#include <string_view>
#include <utility>

#include "examples/arena/arena.hpp"
#include "examples/arena/level.hpp"

namespace retick::arena {

class StagedMatch {
 public:
  StagedMatch() : match_(*Match::create(std::make_unique<Staged>(&edit_))) {}

  void join(std::uint16_t slot, std::string_view name = {}) {
    step({.joins = {{PlayerId{slot}, Bytes(name.begin(), name.end())}}});
  }
  void leave(std::uint16_t slot) { step({.leaves = {PlayerId{slot}}}); }
  /// Held until the next call.
  void hold(std::uint16_t slot, const Input& input) { inputs_.at(slot) = input; }

  void run(Tick ticks) {
    for (Tick i = 0; i < ticks; ++i) {
      step({});
    }
  }

  /// Takes one tick.
  void edit(std::function<void(World&)> change) {
    edit_ = std::move(change);
    step({});
  }

  void place(BodyId body, const Position& position, const Vec3& velocity = {}) {
    edit([&](World& world) {
      world.set_pose(body, position, {}).expect();
      world.set_velocity(body, velocity, {}).expect();
    });
  }

  /// Leaves the floor clear but for the crate that is returned.
  BodyId keep_one_crate(std::uint32_t points) {
    BodyId kept;
    edit([&](World& world) {
      for (const BodyId crate : all<Crate>()) {
        if (!kept && get<Crate>(world, crate.value).points == points) {
          kept = crate;
        } else {
          world.destroy_body(crate).expect();
        }
      }
    });
    return kept;
  }

  [[nodiscard]] const Match& match() const { return match_; }
  [[nodiscard]] const World& world() const { return match_.world(); }
  [[nodiscard]] Player player(std::uint16_t slot) const { return get<Player>(world(), slot); }
  [[nodiscard]] BodyState ball(std::uint16_t slot) const {
    return *world().body(player(slot).ball);
  }

  template <class Component>
  [[nodiscard]] std::vector<BodyId> all() const {
    std::vector<std::uint64_t> keys;
    world().component_keys(Component::kId, keys).expect();
    std::vector<BodyId> bodies;
    bodies.reserve(keys.size());
    for (const std::uint64_t key : keys) {
      bodies.push_back({key});
    }
    return bodies;
  }

  /// Every event of this type so far.
  template <class T>
  [[nodiscard]] std::vector<T> heard() const {
    std::vector<T> values;
    for (const Event& event : events_) {
      if (event.type == T::kId) {
        std::memcpy(&values.emplace_back(), event.value.data(), sizeof(T));
      }
    }
    return values;
  }

  [[nodiscard]] const std::vector<Event>& events() const { return events_; }

 private:
  using Edit = std::function<void(World&)>;

  class Staged final : public Rules {
   public:
    explicit Staged(Edit* edit) : edit_(edit) {}

    [[nodiscard]] const GameDef& def() const override { return rules_->def(); }
    Status setup(Turn& turn) override { return rules_->setup(turn); }
    Status join(Turn& turn, PlayerId id, ByteView data) override {
      return rules_->join(turn, id, data);
    }
    Status leave(Turn& turn, PlayerId id) override { return rules_->leave(turn, id); }
    Status tick(Turn& turn) override {
      if (const Edit edit = std::exchange(*edit_, nullptr)) {
        edit(turn.world());
      }
      return rules_->tick(turn);
    }

   private:
    std::unique_ptr<Rules> rules_ = make_rules();
    Edit* edit_;
  };

  void step(Frame frame) {
    const ByteView inputs = bytes_of(inputs_);
    frame.inputs.assign(inputs.begin(), inputs.end());
    match_.advance(frame).expect();
    std::vector<Event> fresh;
    match_.events(fresh);
    events_.insert(events_.end(), fresh.begin(), fresh.end());
  }

  Edit edit_;
  Match match_;
  std::array<Input, kMaxPlayers> inputs_{};
  std::vector<Event> events_;
};

}  // namespace retick::arena
