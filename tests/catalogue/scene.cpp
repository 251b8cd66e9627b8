// Builds and plays a scene.
#include "tests/catalogue/scene.hpp"

#include <algorithm>

#include "tests/catalogue/dice.hpp"

namespace retick::catalogue {
namespace {

/// A random order in which each spawner's props keep theirs.
std::vector<const Prop*> interleave(const std::vector<Prop>& props, Dice dice) {
  std::map<Spawner, std::vector<const Prop*>> waiting;
  std::vector<Spawner> turns;
  for (auto prop = props.rbegin(); prop != props.rend(); ++prop) {
    waiting[prop->def.by].push_back(&*prop);
    turns.push_back(prop->def.by);
    std::swap(turns.back(), turns[dice.below(turns.size())]);
  }
  std::vector<const Prop*> order;
  for (const Spawner spawner : turns) {
    order.push_back(waiting[spawner].back());
    waiting[spawner].pop_back();
  }
  return order;
}

void create(World& world, const Prop& prop) {
  const BodyId id = prop.make ? *prop.make(world, prop.def.by) : *world.create_body(prop.def);
  RETICK_CHECK(id == prop.id);
  for (const ShapeDef& shape : prop.more_shapes) {
    (void)*world.add_shape(id, shape);
  }
}

}  // namespace

BodyId Scene::add(BodyDef def, std::vector<ShapeDef> more_shapes) {
  if (def.by == Spawner::World) {
    def.by = static_cast<Spawner>(2 + 2 * (props_.size() % 3));
  }
  const BodyId id = BodyId::make(def.by, ++serials_[def.by]);
  props_.push_back({id, def, std::move(more_shapes)});
  return id;
}

BodyId Scene::add_made(const Position& position, Maker make) {
  const BodyId id = add({.position = position});
  props_.back().make = std::move(make);
  return id;
}

void Scene::at(Tick tick, Script script) {
  each_tick([tick, script = std::move(script)](World& world) {
    return world.tick() == tick ? script(world) : Status{};
  });
}

void Scene::build(World& world, std::optional<std::uint64_t> shuffle) const {
  if (shuffle) {
    for (const Prop* prop : interleave(props_, Dice(*shuffle))) {
      create(world, *prop);
    }
    return;
  }
  for (const Prop& prop : props_) {
    create(world, prop);
  }
}

Status Scene::play(World& world) const {
  Status first;
  for (const Script& script : scripts_) {
    if (Status status = script(world); first && !status) {
      first = std::move(status);
    }
  }
  return first;
}

}  // namespace retick::catalogue
