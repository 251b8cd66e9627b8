// Runs variants of a scene beside a plain run, and reports the first tick on which one differs.
#include "tests/catalogue/harness.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sim/world/internals.hpp"
#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/dice.hpp"

namespace retick::catalogue {
namespace {

#ifdef __wasm__
constexpr std::array kWidths{4U};
#else
constexpr std::array kWidths{4U, 8U, 16U};
#endif

/// A world that should match the plain run, however it is disturbed.
struct Variant {
  std::string name;
  World world;
  /// Called before the script and again between the script and the step.
  std::function<void(World&)> disturb = [](World&) {};
};

std::string place(const Scene& scene, const std::string& variant, Tick tick) {
  return "scene " + scene.name + ", " + variant + ", tick " + std::to_string(tick);
}

/// Comparing through the API catches state that the hash and the snapshot both leave out.
Failure compare_bodies(const World& expected, const World& actual) {
  std::vector<BodyId> ids;
  expected.bodies(ids);
  for (const BodyId id : ids) {
    if (Failure failure = compare_body(expected, actual, id)) {
      return failure;
    }
  }
  return {};
}

Failure compare_fully(const World& expected, const World& actual) {
  if (actual.hash() != WorldInternals::full_hash(actual)) {
    return "the incremental hash is not the sum over every record";
  }
  if (Failure failure = compare_worlds(expected, actual)) {
    return failure;
  }
  if (Failure failure = compare_snapshots(expected.save(), actual.save())) {
    return within("the hashes agree but the snapshots do not", failure);
  }
  return within("the records agree but the API does not", compare_bodies(expected, actual));
}

Failure run_beside_plain(const Scene& scene, std::vector<Variant>& variants,
                         Failure (*compare)(const World&, const World&)) {
  World plain = open_scene(scene, 1);
  for (;; advance(scene, plain)) {
    for (Variant& variant : variants) {
      if (plain.tick() > 0) {
        variant.disturb(variant.world);
        scene.play(variant.world).expect();
        variant.disturb(variant.world);
        variant.world.step();
      }
      if (Failure failure = compare(plain, variant.world)) {
        return within(place(scene, variant.name, plain.tick()), failure);
      }
    }
    if (plain.tick() == scene.ticks) {
      return {};
    }
  }
}

World reloaded(const Scene& scene, ByteView snapshot) {
  // Settings and the seed have to come from the snapshot.
  World world = *World::create({.components = scene.def.components, .level = scene.def.level});
  world.load(snapshot).expect();
  return world;
}

std::vector<BodyId> dynamic_bodies(const World& world) {
  std::vector<BodyId> ids;
  world.bodies(ids);
  std::erase_if(ids, [&](BodyId id) { return world.body(id)->type != BodyType::Dynamic; });
  return ids;
}

/// The dynamic bodies joined to `first` by joints, or by contacts from before the step or after it.
std::set<BodyId> island_of(BodyId first, const World& before, const World& after) {
  std::set<BodyId> island{first};
  std::vector<BodyId> open{first};
  std::vector<Contact> contacts;
  std::vector<JointId> joints;
  const auto reach = [&](BodyId other) {
    if (before.body(other)->type == BodyType::Dynamic && island.insert(other).second) {
      open.push_back(other);
    }
  };
  while (!open.empty()) {
    const BodyId id = open.back();
    open.pop_back();
    before.joints(id, joints).expect();
    for (const JointId joint : joints) {
      reach(before.joint(joint)->a);
      reach(before.joint(joint)->b);
    }
    for (const World* world : {&before, &after}) {
      world->contacts(id, contacts).expect();
      for (const Contact& contact : contacts) {
        reach(contact.other.body);
      }
    }
  }
  return island;
}

/// Takes one step from `snapshot` twice: whole, and with one island and no other dynamic body.
Failure step_one_island(const Scene& scene, ByteView snapshot, Dice& dice) {
  World whole = reloaded(scene, snapshot);
  World alone = reloaded(scene, snapshot);
  // Controllers are rules, which may read any body.
  WorldInternals::finish_rules(whole);
  WorldInternals::finish_rules(alone);
  const std::vector<BodyId> all = dynamic_bodies(whole);
  if (all.empty()) {
    return {};
  }
  // Destroying a body wakes those near it and restarts their timers, so both worlds get the same
  // sleep written over them. The run in a crowd covers the timers.
  std::map<BodyId, bool> awake;
  for (const BodyId id : all) {
    awake[id] = whole.body(id)->awake;
    whole.set_awake(id, awake[id]).expect();
  }
  whole.step();
  const std::set<BodyId> island = island_of(dice.pick(all), alone, whole);
  for (const BodyId id : all) {
    if (!island.contains(id)) {
      alone.destroy_body(id).expect();
    }
  }
  for (const BodyId id : island) {
    alone.set_awake(id, awake[id]).expect();
  }
  alone.step();
  for (const BodyId id : island) {
    // A bullet's sweep is a cross-island stage, which the promise leaves out.
    if (whole.options(id)->continuous == Continuous::Bullet) {
      continue;
    }
    if (Failure failure = compare_body(whole, alone, id)) {
      return failure;
    }
  }
  return {};
}

}  // namespace

World open_scene(const Scene& scene, std::uint32_t lanes, const HistoryLimits& history) {
  WorldDef def = scene.def;
  def.lanes = lanes;
  def.history = history;
  World world = *World::create(def);
  WorldInternals::share_eagerly(world);
  scene.build(world);
  world.forget_history();
  return world;
}

void advance(const Scene& scene, World& world) {
  scene.play(world).expect();
  world.step();
}

Failure check_same_bits(const Scene& scene) {
  std::vector<Variant> variants;
  for (const std::uint32_t lanes : kWidths) {
    variants.push_back({std::to_string(lanes) + " lanes", open_scene(scene, lanes)});
    RETICK_CHECK(variants.back().world.lanes() == lanes);
    variants.push_back({std::to_string(lanes) + " portable lanes", open_scene(scene)});
    WorldInternals::use_portable_lanes(variants.back().world, lanes).expect();
    RETICK_CHECK(variants.back().world.lanes() == lanes);
  }
  return run_beside_plain(scene, variants, compare_worlds);
}

Failure check_same_bits_on(const Scene& scene, Executor& executor) {
  Scene shared = scene;
  shared.def.executor = &executor;
  std::vector<Variant> variants;
  variants.push_back(
      {std::to_string(executor.threads()) + " threads", open_scene(shared, 0, {.ticks = 2})});
  return run_beside_plain(scene, variants, compare_worlds);
}

Failure check_records_are_the_state(const Scene& scene) {
  std::vector<Variant> variants;
  variants.push_back({"reloaded into a fresh world", open_scene(scene),
                      [&](World& world) { world = reloaded(scene, world.save()); }});
  Dice dice(1);
  variants.push_back({"reloaded after running ahead", open_scene(scene), [&](World& world) {
                        if (dice.one_in(8)) {
                          const Bytes snapshot = world.save();
                          world.step();
                          world.step();
                          world.load(snapshot).expect();
                        }
                      }});
  return run_beside_plain(scene, variants, compare_fully);
}

Failure check_no_history(const Scene& scene) {
  Dice dice(2);
  const auto sometimes = [&dice](void (*disturb)(World&, std::uint64_t)) {
    return [&dice, disturb](World& world) {
      if (dice.one_in(6)) {
        disturb(world, dice.bits());
      }
    };
  };
  World shuffled = *World::create(scene.def);
  scene.build(shuffled, dice.bits());
  std::vector<Variant> variants;
  variants.push_back({"shuffled creation", std::move(shuffled)});
  variants.push_back(
      {"shuffled slots", open_scene(scene), sometimes(WorldInternals::shuffle_slots)});
  variants.push_back({"dropped caches", open_scene(scene), sometimes(WorldInternals::drop_caches)});
  variants.push_back({"with history", open_scene(scene, 0, {.ticks = 8})});
  return run_beside_plain(scene, variants, compare_fully);
}

Failure check_islands_are_independent(const Scene& scene) {
  const Scene crowded = with_crowd(scene);
  World crowd = open_scene(crowded);
  World world = open_scene(scene);
  Dice dice(3);
  while (world.tick() < scene.ticks) {
    scene.play(world).expect();
    const Bytes before = world.save();
    world.step();
    advance(crowded, crowd);
    if (Failure failure = compare_bodies(world, crowd)) {
      return within(place(scene, "in a crowd", world.tick()), failure);
    }
    if (Failure failure = step_one_island(scene, before, dice)) {
      return within(place(scene, "one island alone", world.tick()), failure);
    }
  }
  return {};
}

}  // namespace retick::catalogue
