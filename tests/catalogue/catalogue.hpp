// The catalogue. A scene that is listed here gets every check of the harness.
#pragma once

#include <string_view>
#include <vector>

#include "tests/catalogue/scene.hpp"

namespace retick::catalogue {

const std::vector<Scene>& all_scenes();
/// Null if there is none.
const Scene* find_scene(std::string_view name);

/// The scene, and far from it many busy islands whose ids lie between the scene's own.
Scene with_crowd(Scene scene);

// One list for each file in scenes/.
std::vector<Scene> contact_scenes();
std::vector<Scene> motion_scenes();
std::vector<Scene> lifecycle_scenes();
std::vector<Scene> level_scenes();
std::vector<Scene> option_scenes();
std::vector<Scene> game_scenes();
std::vector<Scene> joint_scenes();
std::vector<Scene> controller_scenes();

}  // namespace retick::catalogue
