// Gathers the scenes.
#include "tests/catalogue/catalogue.hpp"

#include <algorithm>

#include "tests/catalogue/props.hpp"

namespace retick::catalogue {

const std::vector<Scene>& all_scenes() {
  static const std::vector<Scene> scenes = [] {
    std::vector<Scene> all;
    for (const auto list : {contact_scenes, motion_scenes, lifecycle_scenes, level_scenes,
                            option_scenes, joint_scenes, game_scenes, controller_scenes}) {
      const std::vector<Scene> some = list();
      all.insert(all.end(), some.begin(), some.end());
    }
    return all;
  }();
  return scenes;
}

const Scene* find_scene(std::string_view name) {
  const auto found = std::ranges::find(all_scenes(), name, &Scene::name);
  return found == all_scenes().end() ? nullptr : &*found;
}

Scene with_crowd(Scene scene) {
  constexpr Position kSite{-3000, 0, 0};
  const auto add = [&](BodyDef def) {
    def.by = static_cast<Spawner>(1 + 2 * (scene.props().size() % 4));
    def.position += kSite;
    return scene.add(def);
  };
  add(ground());
  // Islands of one to three bodies. The first of each row is left to fall asleep.
  std::vector<BodyId> stirred;
  for (int row = 0; row < 4; ++row) {
    for (int column = 0; column < 6; ++column) {
      BodyId top;
      for (int level = 0; level <= (row + column) % 3; ++level) {
        top = add(crate({4.0 * column, level + 0.5, 4.0 * row}));
      }
      if (column > 0) {
        stirred.push_back(top);
      }
    }
  }
  scene.each_tick([stirred](World& world) -> Status {
    for (std::size_t i = world.tick() % 10; i < stirred.size(); i += 10) {
      RETICK_TRY(world.apply_angular_impulse(stirred[i], {0, 10, 0}));
    }
    return {};
  });
  return scene;
}

}  // namespace retick::catalogue
