#include "sim/world/staging.hpp"

#include "sim/world/engine.hpp"
#include "sim/world/internals.hpp"
#include "sim/world/motion.hpp"

namespace retick::detail {

Status stage_body(World& world, BodyId id, BodyDef def) {
  if (id.serial() == 0 || id != BodyId::make(id.spawner(), id.serial()) || world.contains(id)) {
    return Error{ErrorCode::InvalidArgument, "the id is not one that a new body can have"};
  }
  def.by = id.spawner();
  WorldInternals::engine(world).edit_spawner(def.by).serial = id.serial() - 1;
  RETICK_TRY(world.create_body(def));
  return {};
}

void stage_pose(World& world, BodyId body, const Position& position, const Quat& rotation,
                const Vec3& velocity) {
  Engine& engine = WorldInternals::engine(world);
  if (const Slot slot = engine.find(body); slot != kNoSlot) {
    const Body& record = engine.tables.bodies[slot];
    Motion& motion = engine.tables.motions.edit(slot);
    set_origin(motion, record, position, rotation);
    set_velocity(motion, record, engine.settings(), to_position(velocity), {});
    motion.awake = moves(motion) ? motion.awake : 0;
  }
}

void stage_tick(World& world, Tick tick) {
  Engine& engine = WorldInternals::engine(world);
  engine.clock.edit(engine.world_slot).tick = tick;
}

}  // namespace retick::detail
