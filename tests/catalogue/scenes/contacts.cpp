// Scenes about shapes and the contacts between them.
#include <array>

#include "tests/catalogue/catalogue.hpp"
#include "tests/catalogue/dice.hpp"
#include "tests/catalogue/landscape.hpp"
#include "tests/catalogue/props.hpp"

namespace retick::catalogue {
namespace {

const std::array<Geometry, 3> kShapes{Sphere{0.5F}, Capsule{0.3F, 0.4F}, Box{{0.5F, 0.4F, 0.3F}}};
constexpr Quat kOnItsSide{0, 0, 1, 1};

/// Each shape falls on each static shape, and flies into each dynamic one.
Scene shape_pairs() {
  Scene scene("shape_pairs", 90);
  scene.add(ground());
  Dice dice(1);
  const std::array<Geometry, 5> convex{kShapes[0], kShapes[1], kShapes[2], Cylinder{0.4F, 0.4F},
                                       rock(1, 0.6F)};
  const Landscape land(2, 1, 0.2F);
  double z = -55;
  for (const Geometry& a : convex) {
    scene.add(land.body(land.mesh(), {10, 1, z}));
    scene.add(land.body(land.field(), {15, 1, z}));
    scene.add({.position = {10, 2, z}, .rotation = dice.rotation(), .shape = a});
    scene.add({.position = {15, 2, z}, .rotation = dice.rotation(), .shape = a});
    for (const Geometry& b : convex) {
      z += 4;
      scene.add({.type = BodyType::Static,
                 .position = {-10, 1, z},
                 .rotation = dice.rotation(),
                 .shape = a});
      scene.add({.position = {-10.1, 2.6, z}, .rotation = dice.rotation(), .shape = b});
      scene.add(
          {.position = {-1, 2, z}, .rotation = dice.rotation(), .velocity = {4, 0, 0}, .shape = a});
      scene.add({.position = {1, 2.1, z},
                 .rotation = dice.rotation(),
                 .velocity = {-3, 0, 0},
                 .shape = b});
    }
  }
  return scene;
}

/// Ties and zero distances, where a comparison could fall either way.
Scene exact_alignment() {
  Scene scene("exact_alignment", 60);
  scene.add(ground());
  double z = 0;
  for (const Geometry& a : kShapes) {
    for (const Geometry& b : kShapes) {
      z += 5;
      scene.add({.position = {0, 1, z}, .shape = a});
      scene.add({.position = {0, 1, z}, .shape = b});
    }
  }
  for (const double y : {0.5, 1.5}) {
    scene.add({.position = {-8, y, 0}, .rotation = kOnItsSide, .shape = Capsule{}});
    scene.add(crate({8, y, 0}));
    scene.add(crate({9, y, 0}));
  }
  return scene;
}

Scene compound_bodies() {
  Scene scene("compound_bodies", 120);
  scene.add(ground(), {{.shape = Capsule{0.3F, 3}, .position = {0, 1, 0}, .rotation = kOnItsSide},
                       {.shape = Sphere{1}, .position = {5, 0.5F, 0}}});
  const std::vector<ShapeDef> weights{
      {.shape = Sphere{0.4F}, .material = {.density = 3000}, .position = {0, 0.9F, 0}},
      {.shape = Sphere{0.3F}, .material = {.restitution = 0.5F}, .position = {0, -0.9F, 0}}};
  std::vector<ShapeDef> legs;
  for (const float x : {-0.8F, 0.8F}) {
    for (const float z : {-0.6F, 0.6F}) {
      legs.push_back({.shape = Box{{0.1F, 0.4F, 0.1F}}, .position = {x, -0.5F, z}});
    }
  }
  for (const double y : {1.3, 2.5}) {
    scene.add({.position = {0, y, 0.1 * y}, .shape = Box{{1, 0.1F, 0.8F}}}, legs);
    scene.add(
        {.position = {5.2, 1 + y, 0}, .rotation = {0.2F, 0, 1, 1}, .shape = Capsule{0.1F, 0.8F}},
        weights);
  }
  scene.add({.position = {0.2, 4, 0}, .angular_velocity = {3, 1, 2}}, weights);
  return scene;
}

Scene friction() {
  Scene scene("friction", 100);
  scene.add(ground());
  BodyDef ramp = slab({0, 3, 0}, {4, 0.2F, 8});
  ramp.rotation = {0, 0, 0.2F, 1};
  scene.add(ramp);
  double z = -7;
  for (const float friction : {0.0F, 0.2F, 1.5F}) {
    for (const Geometry& shape : kShapes) {
      scene.add({.position = {0, 4, z},
                 .rotation = ramp.rotation,
                 .shape = shape,
                 .material = {.friction = friction}});
      z += 1.6;
    }
  }
  scene.add({.position = {10, 0.5, 0}, .angular_velocity = {0, 12, 0}, .shape = Box{}});
  scene.add(ball({14, 0.5, 0}, {0, 0, 6}));
  return scene;
}

Scene restitution() {
  Scene scene("restitution", 120);
  scene.add(ground());
  Dice dice(2);
  double x = 0;
  for (const float restitution : {0.3F, 0.7F, 1.0F}) {
    for (const Geometry& shape : kShapes) {
      x += 3;
      scene.add({.position = {x, 1.5, 0},
                 .rotation = dice.rotation(),
                 .shape = shape,
                 .material = {.restitution = restitution}});
    }
  }
  for (int i = 0; i < 4; ++i) {
    scene.add({.position = {i == 0 ? -2.0 : i, 0.5, 10},
               .velocity = {i == 0 ? 8.0F : 0, 0, 0},
               .shape = Sphere{},
               .material = {.friction = 0, .restitution = 0.9F}});
  }
  return scene;
}

Scene pyramid() {
  Scene scene("pyramid", 80);
  scene.add(ground());
  constexpr int kRows = 8;
  for (int row = 0; row < kRows; ++row) {
    for (int i = 0; i < kRows - row; ++i) {
      scene.add(crate({i + 0.5 * row, row + 0.5, 0}));
    }
  }
  scene.add(ball({3, 2, -12}, {0, 3, 14}));
  return scene;
}

/// Two trays, one on the other, each with more contacts than there are colours.
Scene colour_overflow() {
  Scene scene("colour_overflow", 60);
  scene.add(ground());
  scene.add({.position = {0, 0.2, 0}, .shape = Box{{4, 0.2F, 4}}});
  const BodyId lid = scene.add(
      {.position = {0, 1.5, 0}, .shape = Box{{4, 0.1F, 4}}, .material = {.density = 100}});
  for (int i = 0; i < 6; ++i) {
    for (int k = 0; k < 5; ++k) {
      const Position place{1.3 * i - 3.25, 0.9, 1.3 * k - 2.6};
      scene.add((i + k) % 2 == 0 ? crate(place) : ball(place));
    }
  }
  scene.at(20, [=](World& world) { return world.apply_impulse_at(lid, {900, 0, 0}, {0, 2, 3}); });
  return scene;
}

Scene small_islands() {
  Scene scene("small_islands", 80);
  scene.add(ground());
  Dice dice(3);
  for (int i = 0; i < 7; ++i) {
    for (int k = 0; k < 5; ++k) {
      for (std::uint32_t level = dice.between(1, 3); level > 0; --level) {
        scene.add({.position = {5.0 * i + dice.real(-0.2F, 0.2F), 1.1 * level - 0.4, 5.0 * k},
                   .rotation = kOnItsSide,
                   .shape = dice.pick(kShapes)});
      }
    }
  }
  return scene;
}

Scene far_from_the_origin() {
  Scene scene("far_from_the_origin", 100);
  constexpr Position kSite{30'000, 2000, -30'000};
  scene.add(ground(kSite));
  add_stack(scene, kSite, 4);
  scene.add(ball(kSite + Position{-8, 0.5, 0.2}, {12, 0, 0}));
  scene.add({.position = kSite + Position{1.5, 3, 0}, .rotation = kOnItsSide, .shape = Capsule{}});
  return scene;
}

}  // namespace

std::vector<Scene> contact_scenes() {
  return {shape_pairs(), exact_alignment(), compound_bodies(), friction(),           restitution(),
          pyramid(),     colour_overflow(), small_islands(),   far_from_the_origin()};
}

}  // namespace retick::catalogue
