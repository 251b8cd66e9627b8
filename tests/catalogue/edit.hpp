// Edits: the writes that the rollback check puts into past frames.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tests/catalogue/dice.hpp"
#include "tests/catalogue/scene.hpp"

namespace retick::catalogue {

/// Plain data, so that it also travels as a Frame's command.
struct Edit {
  std::uint64_t kind = 0;
  BodyId body;             ///< Often dead or not yet born when the edit is applied.
  Position site;           ///< Where the body was when the scene began.
  std::uint64_t seed = 0;  ///< Draws the rest: sizes, directions, variants.
};

/// The scene, with the components that edits write.
Scene editable(Scene scene);

/// An edit of one of `props`, or of a body that an earlier edit may have made. Props close to
/// `near` are the likeliest, so that edits run into each other.
Edit draw_edit(std::span<const Prop> props, const Position& near, Dice& dice);

/// A function of the edit and the world's state alone. `scene` comes from editable().
void apply(const Edit& edit, const Scene& scene, World& world);

std::string describe(const Edit& edit);

}  // namespace retick::catalogue
