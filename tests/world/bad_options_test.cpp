// Bad geometry, options and queries get an error that names the cause, and change nothing.
#include "tests/catalogue/landscape.hpp"
#include "tests/world/bad_input.hpp"

namespace retick::catalogue {
namespace {

TEST_F(BadInput, OptionsThatAreNotFinite) {
  for (const float bad : {kNaN, kInfinity, -kInfinity}) {
    const Vec3 v{0, bad, 0};
    const auto shape = [&](ShapeDef def, const std::string& cause) {
      def.shape = Box{};
      refused(world_.add_shape(crate_, def), cause);
      refused(world_.set_shape({crate_, 0}, def), cause);
    };
    shape({.material = {.rolling_resistance = bad}}, "rolling.resistance");
    shape({.material = {.surface_velocity = v}}, "surface.velocity");
    shape({.crush = {bad}}, "crush");
    refused(world_.add_shape(
                floor_, {.shape = Landscape(1, 1).mesh(), .materials = {{}, {.friction = bad}}}),
            "friction");
    refused(world_.create_body({.shape = Cylinder{bad, 1}}), "radius");
    refused(world_.create_body({.options = {.gravity_scale = bad}}), "gravity.scale");
    refused(world_.create_body({.mass = {.mass = bad}}), "mass");
    refused(world_.set_options(crate_, {.gravity_scale = bad}), "gravity.scale");
    refused(world_.set_mass(crate_, {.mass = bad}), "mass");
    refused(world_.set_mass(crate_, {.centre = v}), "centre");
    refused(world_.set_mass(crate_, {.inertia = Mat3{{1, 0, 0}, v, {0, 0, 1}}}), "inertia");
    refused(world_.move_shape({crate_, 0}, v, {}), "position");
    refused(world_.move_shape({crate_, 0}, {}, {bad, 0, 0, 1}), "rotation");
    refused(world_.set_settings({.hit_speed = bad}), "hit.speed");
  }
}

TEST_F(BadInput, OptionsThatMakeNoSense) {
  refused(world_.set_mass(crate_, {.mass = 0}), "mass");
  refused(world_.set_mass(crate_, {.inertia = Mat3{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}}), "inertia");
  refused(world_.set_mass(crate_, {.inertia = Mat3{{1, 2, 0}, {2, 1, 0}, {0, 0, 1}}}), "inertia");
  refused(world_.add_shape(crate_, {.shape = Box{}, .crush = {-1}}), "crush");
  refused(world_.add_shape(crate_, {.shape = Box{}, .material = {.rolling_resistance = -1}}),
          "rolling");
  refused(world_.set_type(crate_, static_cast<BodyType>(3)), "type");
  refused(world_.set_options(crate_, {.continuous = static_cast<Continuous>(3)}), "continuous");
  refused(world_.move_to(crate_, {}, {}), "kinematic");
  refused(world_.move_to(floor_, {}, {}), "kinematic");
}

TEST_F(BadInput, TrianglesWhereOnlyAConvexShapeWillDo) {
  const Landscape land(2, 1);
  const BodyId terrain = add(world_, land.body(land.field(), {0, 50, 0}));
  hash_ = world_.hash();
  std::vector<ShapeId> shapes;
  for (const Geometry& surface : {Geometry{land.mesh()}, Geometry{land.field()}}) {
    refused(world_.create_body({.shape = surface}), "dynamic");
    refused(world_.add_shape(crate_, {surface}), "dynamic");
    refused(world_.set_shape({crate_, 0}, {surface}), "dynamic");
    refused(world_.add_shape(floor_, {.shape = surface, .sensor = true}), "sensor");
    refused(world_.add_shape(floor_, {.shape = surface, .materials = std::vector<Material>(257)}),
            "256");
    refused(world_.cast_shape({.shape = surface, .direction = {1, 0, 0}}), "convex");
    refused(world_.overlap({surface}, shapes), "convex");
  }
  refused(world_.set_type(terrain, BodyType::Dynamic), "dynamic");
  refused(World::create({.level = {Sphere{}}}), "level");
}

TEST_F(BadInput, OptionsOfADeadBodyOrShape) {
  constexpr ErrorCode kCode = ErrorCode::NotFound;
  refused(world_.set_mass(dead_, {}), "exist", kCode);
  refused(world_.set_type(dead_, BodyType::Static), "exist", kCode);
  refused(world_.options(dead_), "exist", kCode);
  refused(world_.set_options(dead_, {}), "exist", kCode);
  refused(world_.move_to(dead_, {}, {}), "exist", kCode);
  for (const ShapeId& shape : {ShapeId{dead_, 0}, ShapeId{crate_, 1}}) {
    refused(world_.set_shape(shape, {Box{}}), "body", kCode);
    refused(world_.move_shape(shape, {}, {}), "body", kCode);
    refused(world_.set_filter(shape, {}), "body", kCode);
  }
}

TEST_F(BadInput, QueriesAndExplosions) {
  std::vector<QueryHit> hits;
  std::vector<ShapeId> shapes;
  constexpr Vec3 kDown{0, -1, 0};
  for (const float bad : {kNaN, kInfinity, -kInfinity}) {
    const Position p{0, 0, bad};
    refused(world_.cast_ray_any({p, kDown}), "origin");
    refused(world_.cast_ray_all({{}, {bad, 0, 0}}, hits), "direction");
    refused(world_.cast_rays(std::array{Ray{{}, kDown}, Ray{{}, kDown, bad}}, hits),
            "ray 1: max_distance");
    refused(world_.cast_shape({Sphere{bad}, {}, {}, kDown}), "radius");
    refused(world_.cast_shape_all({Sphere{}, p, {}, kDown}, hits), "position");
    refused(world_.overlap({Sphere{}, {}, {bad, 0, 0, 1}}, shapes), "rotation");
    refused(world_.closest_point({p}), "point");
    refused(world_.closest_points({{}, bad}, hits), "max_distance");
    refused(world_.explode({.centre = p}), "centre");
    refused(world_.explode({.radius = bad}), "radius");
    refused(world_.explode({.impulse = bad}), "impulse");
    refused(world_.explode({.speed = bad}), "speed");
  }
  refused(world_.cast_shape({Sphere{}}), "direction is zero");
  refused(world_.overlap({}, shapes), "no shape");
  refused(world_.closest_point({{}, -1}), "max_distance");
  refused(world_.explode({.radius = 0}), "radius");
}

}  // namespace
}  // namespace retick::catalogue
