// Bad input gets an error that names the cause, and changes nothing.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <limits>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "tests/world/bad_input.hpp"

namespace retick::catalogue {
namespace {

TEST_F(BadInput, NewBodyWithANumberThatIsNotFinite) {
  for (const float bad : {kNaN, kInfinity, -kInfinity}) {
    refused(world_.create_body({.position = {0, bad, 0}}), "position");
    refused(world_.create_body({.rotation = {bad, 0, 0, 1}}), "rotation");
    refused(world_.create_body({.velocity = {0, 0, bad}}), "velocity");
    refused(world_.create_body({.angular_velocity = {bad, 0, 0}}), "angular.velocity");
    refused(world_.create_body({.shape = Sphere{bad}}), "radius");
    refused(world_.create_body({.shape = Capsule{1, bad}}), "half.height");
    refused(world_.create_body({.shape = Box{{1, bad, 1}}}), "half.extent");
    refused(world_.create_body({.shape = Box{}, .material = {.density = bad}}), "density");
    refused(world_.create_body({.shape = Box{}, .material = {.friction = bad}}), "friction");
    refused(world_.create_body({.shape = Box{}, .material = {.restitution = bad}}), "restitution");
    refused(world_.create_body({.linear_damping = bad}), "damping");
    refused(world_.create_body({.angular_damping = bad}), "damping");
  }
}

TEST_F(BadInput, NewBodyOutOfRange) {
  refused(world_.create_body({.type = static_cast<BodyType>(3)}), "type");
  refused(world_.create_body({.rotation = {0, 0, 0, 0}}), "rotation.*zero");
  refused(world_.create_body({.shape = Sphere{0}}), "radius");
  refused(world_.create_body({.shape = Capsule{1, -1}}), "half.height");
  refused(world_.create_body({.shape = Box{{1, -1, 1}}}), "half.extent");
  refused(world_.create_body({.shape = Box{}, .material = {.density = -1}}), "density");
  refused(world_.create_body({.shape = Box{}, .material = {.friction = -1}}), "friction");
  refused(world_.create_body({.shape = Box{}, .material = {.restitution = -1}}), "restitution");
  refused(world_.create_body({.linear_damping = -1}), "damping");
}

TEST_F(BadInput, OneBodyTooMany) {
  add(world_, {});
  add(world_, {});
  hash_ = world_.hash();
  refused(world_.create_body({}), "4", ErrorCode::LimitReached);
}

TEST_F(BadInput, WriteOfANumberThatIsNotFinite) {
  for (const float bad : {kNaN, kInfinity}) {
    const Vec3 v{0, bad, 0};
    const Position p{bad, 0, 0};
    refused(world_.set_pose(crate_, p, {}), "position");
    refused(world_.set_pose(crate_, {}, {0, 0, 0, bad}), "rotation");
    refused(world_.set_velocity(crate_, v, {}), "velocity");
    refused(world_.set_velocity(crate_, {1, 0, 0}, v), "angular.velocity");
    refused(world_.set_damping(crate_, 1, bad), "damping");
    refused(world_.apply_impulse(crate_, v), "impulse");
    refused(world_.apply_impulse_at(crate_, v, {}), "impulse");
    refused(world_.apply_impulse_at(crate_, {1, 0, 0}, p), "point");
    refused(world_.apply_angular_impulse(crate_, v), "impulse");
    refused(world_.apply_force(crate_, v), "force");
    refused(world_.apply_force_at(crate_, {1, 0, 0}, p), "point");
    refused(world_.apply_torque(crate_, v), "torque");
    refused(world_.add_shape(crate_, {.shape = Box{}, .position = v}), "position");
    refused(world_.add_shape(crate_, {.shape = Sphere{bad}}), "radius");
    refused(world_.set(kHealth, crate_.value, bad), "points");
    refused(world_.step({.focus = Focus{p, 1}}), "focus");
    refused(world_.step({.focus = Focus{{}, bad}}), "focus");
    refused(world_.cast_ray({.origin = p, .direction = {1, 0, 0}}), "origin");
    refused(world_.cast_ray({.direction = v}), "direction");
  }
  refused(world_.cast_ray({.direction = {1, 0, 0}, .max_distance = kNaN}), "distance");
}

TEST_F(BadInput, WriteThatMakesNoSense) {
  refused(world_.set_pose(crate_, {}, {0, 0, 0, 0}), "rotation.*zero");
  refused(world_.add_shape(crate_, {.shape = Box{}, .rotation = {0, 0, 0, 0}}), "rotation.*zero");
  refused(world_.add_shape(crate_, {}), "shape");
  refused(world_.set_velocity(floor_, {1, 0, 0}, {}), "static");
  refused(world_.set(kHealth, crate_.value, 1.0), "health");
  refused(world_.cast_ray({}), "direction");
  refused(world_.step({.focus = Focus{{}, -1}}), "focus");
}

TEST_F(BadInput, IdThatNamesNothing) {
  constexpr ErrorCode kCode = ErrorCode::NotFound;
  std::vector<ShapeId> shapes;
  std::vector<Contact> contacts;
  for (const BodyId id : {dead_, BodyId{}, BodyId::make(Spawner{7}, 1), BodyId{~std::uint64_t{0}},
                          BodyId{crate_.value | std::uint64_t{1} << 48U}}) {
    EXPECT_FALSE(world_.contains(id));
    refused(world_.destroy_body(id), "body", kCode);
    refused(world_.body(id), "body", kCode);
    refused(world_.mass(id), "body", kCode);
    refused(world_.set_pose(id, {}, {}), "body", kCode);
    refused(world_.set_velocity(id, {}, {}), "body", kCode);
    refused(world_.set_damping(id, 0, 0), "body", kCode);
    refused(world_.set_awake(id, true), "body", kCode);
    refused(world_.apply_impulse(id, {}), "body", kCode);
    refused(world_.apply_impulse_at(id, {}, {}), "body", kCode);
    refused(world_.apply_angular_impulse(id, {}), "body", kCode);
    refused(world_.apply_force(id, {}), "body", kCode);
    refused(world_.apply_force_at(id, {}, {}), "body", kCode);
    refused(world_.apply_torque(id, {}), "body", kCode);
    refused(world_.add_shape(id, {.shape = Box{}}), "body", kCode);
    refused(world_.remove_shape({id, 0}), "body|shape", kCode);
    refused(world_.shape({id, 0}), "body|shape", kCode);
    refused(world_.shapes(id, shapes), "body", kCode);
    refused(world_.contacts(id, contacts), "body", kCode);
    refused(world_.set(kHealth, id.value, 1.0F), "body", kCode);
  }
  refused(world_.remove_shape({crate_, 1}), "shape", kCode);
  refused(world_.set(ComponentId{1}, 0, 1.0F), "component", kCode);
  refused(world_.remove_component(ComponentId{1}, 0), "component", kCode);
  EXPECT_FALSE(world_.component(ComponentId{1}, 0));
}

TEST_F(BadInput, TickOutsideTheHistory) {
  for (const Tick tick : {Tick{0}, world_.oldest_tick() - 1, world_.tick() + 1}) {
    refused(world_.rewind(tick), std::to_string(tick), ErrorCode::NotFound);
    refused(world_.hold_history(tick), std::to_string(tick), ErrorCode::NotFound);
  }
}

TEST_F(BadInput, Settings) {
  const auto both = [&](const Settings& settings, const std::string& cause) {
    refused(world_.set_settings(settings), cause);
    refused(World::create({.settings = settings}), cause);
  };
  both({.gravity = {0, kNaN, 0}}, "gravity");
  both({.time_step = 0}, "time.step");
  both({.substeps = 0}, "substeps");
  both({.substeps = 65}, "substeps");
  for (const float bad : {kNaN, kInfinity, -1.0F}) {
    both({.time_step = bad}, "time.step");
    both({.sleep_speed = bad}, "sleep.speed");
    both({.sleep_delay = bad}, "sleep.delay");
    both({.contact_hertz = bad}, "contact.hertz");
    both({.contact_damping_ratio = bad}, "damping.ratio");
    both({.max_push_speed = bad}, "push.speed");
    both({.bounce_speed = bad}, "bounce.speed");
    both({.max_speed = bad}, "max.speed");
    both({.max_angular_speed = bad}, "angular.speed");
  }
}

TEST_F(BadInput, WorldDefinition) {
  const Layout layout{{"x", FieldType::U8}};
  refused(World::create({.lanes = 3}), "lanes");
  refused(World::create({.components = {{"twin", layout}, {"twin", layout}}}), "twin");
  refused(World::create({.components = {{"", layout}}}), "name");
  refused(World::create({.components = {{"wide", {{"x", FieldType::F64, 500}}}}}), "wide");
}

TEST_F(BadInput, WrongRoundingMode) {
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    ASSERT_EQ(std::fesetround(mode), 0);
    const Result<World> world = World::create();
    std::fesetround(FE_TONEAREST);
    refused(world, "round", ErrorCode::Unsupported);
  }
}

TEST_F(BadInput, FlushToZero) {
#ifdef __SSE2__
  constexpr unsigned kFlushToZero = 0x8000;
  constexpr unsigned kDenormalsAreZero = 0x40;
  const unsigned control = _mm_getcsr();
  for (const unsigned flag : {kFlushToZero, kDenormalsAreZero}) {
    _mm_setcsr(control | flag);
    const Result<World> world = World::create();
    _mm_setcsr(control);
    refused(world, "flush", ErrorCode::Unsupported);
  }
#else
  GTEST_SKIP() << "sets the flags of SSE";
#endif
}

/// Finite, but out of all proportion: it may be refused or capped, and must not spread.
TEST(ExtremeInput, NeverPutsNaNOrInfinityIntoTheState) {
  using Abuse = Status (*)(World&, BodyId, float);
  const std::vector<Abuse> abuses{
      [](World& w, BodyId id, float x) { return w.apply_impulse(id, {x, -x, x}); },
      [](World& w, BodyId id, float x) { return w.apply_impulse_at(id, {x, x, 0}, {0, x, x}); },
      [](World& w, BodyId id, float x) { return w.apply_angular_impulse(id, {x, -x, x}); },
      [](World& w, BodyId id, float x) { return w.apply_force(id, {x, -x, x}); },
      [](World& w, BodyId id, float x) { return w.apply_force_at(id, {x, x, 0}, {0, x, x}); },
      [](World& w, BodyId id, float x) { return w.apply_torque(id, {x, -x, x}); },
      [](World& w, BodyId id, float x) { return w.set_velocity(id, {x, -x, 0}, {x, x, x}); },
      [](World& w, BodyId id, float x) { return w.set_damping(id, x, x); },
      [](World& w, BodyId id, float x) { return w.set_pose(id, {double{x} * x, 0, 0}, {}); },
      [](World& w, BodyId id, float x) { return w.set_pose(id, {0, 0.5, 0}, {x, x, 0, x}); },
      [](World& w, BodyId id, float x) { return status_of(w.add_shape(id, {Sphere{}, {}, {x}})); },
      [](World& w, BodyId, float x) { return status_of(w.create_body({.shape = Sphere{x}})); },
      [](World& w, BodyId, float x) { return status_of(w.create_body({.shape = Box{{x, 1, x}}})); },
      [](World& w, BodyId, float x) {
        return status_of(w.create_body({.shape = Box{}, .material = {.density = x}}));
      },
      [](World& w, BodyId, float x) {
        return status_of(w.create_body({.shape = Box{}, .material = {.friction = x}}));
      },
      [](World& w, BodyId, float x) {
        return status_of(w.create_body(platform({}, {1, 1, 1}, {x, x, 0}, {0, x, x})));
      },
      [](World& w, BodyId, float x) { return w.set_settings({.gravity = {x, -x, 0}}); },
      [](World& w, BodyId, float x) { return w.set_settings({.time_step = x}); },
      [](World& w, BodyId, float x) { return w.set_settings({.contact_hertz = x}); },
      [](World& w, BodyId, float x) { return w.set_settings({.contact_damping_ratio = x}); },
      [](World& w, BodyId, float x) { return w.set_settings({.max_speed = x}); },
      [](World& w, BodyId, float x) { return w.set_settings({.max_angular_speed = x}); },
  };
  for (std::size_t i = 0; i < abuses.size(); ++i) {
    for (const float x : {kHuge, 1e25F, 1e12F, 1e5F, 1e-12F, 1e-25F, 1e-44F}) {
      World world = make_world();
      add(world, ground());
      const BodyId id = add_stack(world, {}, 2)[0];
      for (int tick = 0; tick < 4; ++tick) {
        (void)abuses[i](world, id, x);
        (void)abuses[i](world, id, x);
        // Loading checks every number of every record.
        Status status = make_world().load(world.save());
        world.step();
        status = status ? make_world().load(world.save()) : status;
        if (!status) {
          ADD_FAILURE() << "abuse " << i << " with " << x << ": " << status.error().message;
          break;
        }
      }
    }
  }
}

TEST(ExtremeInput, NegativeZeroAndSubnormalsAreStoredAsZero) {
  const auto hash_with = [](float zero) {
    World world = *World::create(game_def());
    const BodyId id = add(world, {.position = {-0.0, 0, 0},
                                  .rotation = {zero, 0, 0, 1},
                                  .velocity = {zero, 0, 0},
                                  .shape = Box{},
                                  .material = {.friction = zero},
                                  .linear_damping = zero});
    world.set(kHealth, id.value, zero).expect();
    world.set_settings({.gravity = {zero, -1, 0}}).expect();
    return world.hash();
  };
  EXPECT_EQ(hash_with(-0.0F), hash_with(0));
  EXPECT_EQ(hash_with(1e-40F), hash_with(0));
}

}  // namespace
}  // namespace retick::catalogue
