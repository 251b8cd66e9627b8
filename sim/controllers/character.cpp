// Making, instructing and reading characters.
#include "sim/controllers/character.hpp"

#include "sim/controllers/controllers.hpp"
#include "sim/controllers/walker.hpp"

namespace retick {

using detail::Controllers;
using detail::kSkin;
using detail::Slot;

namespace {

void size_capsule(ShapeDef& shape, const CharacterOptions& options, bool crouching) {
  const float half = 0.5F * (crouching ? options.crouch_height : options.height);
  const float radius = options.radius - kSkin;
  // A capsule needs some length, even if the character is a ball.
  shape.shape = Capsule{radius, max(half - options.radius, 0.1F * kSkin)};
  shape.position = {0, half, 0};
}

Result<Slot> character_row(const Controllers& controllers, BodyId character) {
  return controllers.row_of(controllers.characters, character, "character");
}

}  // namespace

Status detail::validate(const CharacterOptions& options) {
  RETICK_TRY(check_limits(options));
  if (options.height < 2 * options.radius) {
    return Error{ErrorCode::InvalidArgument, "height is less than twice the radius"};
  }
  if (options.crouch_height < 2 * options.radius || options.crouch_height > options.height) {
    return Error{ErrorCode::InvalidArgument,
                 "crouch_height must lie between twice the radius and the height"};
  }
  return {};
}

void detail::fit_capsule(World& world, BodyId character, const CharacterOptions& options,
                         bool crouching) {
  // The game may have removed the shape, or given the body one that it cannot have beside it.
  if (Controllers::of(world).engine.tables.shapes.find({shape_key({character, 0})}) != kNoSlot) {
    ShapeDef shape = *world.shape({character, 0});
    size_capsule(shape, options, crouching);
    (void)world.set_shape({character, 0}, shape);
  }
}

Result<BodyId> create_character(World& world, const CharacterDef& def) {
  RETICK_TRY(detail::validate(def.options));
  // With its centre of mass at its feet, it turns about them whatever shapes the game adds.
  Result<BodyId> id = world.create_body({.type = BodyType::Kinematic,
                                         .position = def.position,
                                         .rotation = def.rotation,
                                         .shape = Capsule{},
                                         .material = {.friction = 0},
                                         .filter = def.filter,
                                         .report = def.report,
                                         .options = {.continuous = Continuous::Off},
                                         .mass = {.mass = def.options.mass, .centre = Vec3{}},
                                         .by = def.by});
  RETICK_TRY(id);
  detail::fit_capsule(world, *id, def.options, false);
  Controllers& controllers = Controllers::of(world);
  const Slot row = controllers.characters.rows().find_or_add({id->value});
  write(controllers.characters, row, def.options);
  write(controllers.character_motions, row, {});
  return id;
}

Status move_character(World& world, BodyId character, const CharacterInput& input) {
  using Orders = detail::CharacterOrders;
  Controllers& controllers = Controllers::of(world);
  const Result<Slot> row = character_row(controllers, character);
  RETICK_TRY(row);
  const Orders orders{input.velocity, input.turn, input.launch,
                      (input.jump ? Orders::kJump : 0) | (input.crouch ? Orders::kCrouch : 0)};
  RETICK_TRY(check_limits(orders));
  write_unless_default(controllers.character_orders, *row, orders);
  return {};
}

Result<CharacterState> character_state(const World& world, BodyId character) {
  const Controllers& controllers = Controllers::of(world);
  const Result<Slot> row = character_row(controllers, character);
  RETICK_TRY(row);
  const detail::CharacterMotion& motion = controllers.character_motions[*row];
  CharacterState state{.position = world.body(character)->position,
                       .velocity = motion.velocity,
                       .air_time = motion.air_time,
                       .crouching = motion.crouching != 0};
  if (motion.ground != 0) {
    state.ground = {detail::shape_id(motion.ground), state.position + to_position(motion.point),
                    motion.normal, motion.ground_velocity,
                    static_cast<std::uint8_t>(motion.material)};
  }
  return state;
}

Result<CharacterOptions> character_options(const World& world, BodyId character) {
  const Controllers& controllers = Controllers::of(world);
  const Result<Slot> row = character_row(controllers, character);
  RETICK_TRY(row);
  return controllers.characters[*row];
}

Status set_character_options(World& world, BodyId character, const CharacterOptions& options) {
  Controllers& controllers = Controllers::of(world);
  const Result<Slot> row = character_row(controllers, character);
  RETICK_TRY(row);
  RETICK_TRY(detail::validate(options));
  if (write(controllers.characters, *row, options)) {
    detail::CharacterMotion& motion = controllers.character_motions.edit(*row);
    motion.rested = 0;
    detail::fit_capsule(world, character, options, motion.crouching != 0);
  }
  return {};
}

}  // namespace retick
