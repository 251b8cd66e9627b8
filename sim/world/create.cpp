// Making a World: checks on its definition and on the machine, and the choice of a kernel.
#include <algorithm>
#include <limits>
#include <utility>

#include "sim/dynamics/kernel/kernels.hpp"
#include "sim/world/engine.hpp"
#include "sim/world/settings.hpp"
#include "sim/world/world.hpp"

namespace retick {
namespace {

using detail::Engine;
using detail::Kernel;

Status check_arithmetic() {
  // Volatile, so that the CPU does these sums and not the compiler.
  const volatile float one = 1;
  const volatile float three_quarter_ulp = 0x1.8p-24F;
  const volatile float smallest_normal = std::numeric_limits<float>::min();
  const volatile float up = one + three_quarter_ulp;
  const volatile float down = -one - three_quarter_ulp;
  if (up == one || down == -one) {
    return Error{ErrorCode::Unsupported,
                 "this thread's rounding mode is not round-to-nearest, which would change results"};
  }
  const volatile float subnormal = smallest_normal / 2;
  if (subnormal * 2 != smallest_normal) {
    return Error{ErrorCode::Unsupported,
                 "this thread has flush-to-zero or denormals-are-zero set, which would change "
                 "results; a library built with -ffast-math can do that"};
  }
  return {};
}

Status check_components(const WorldDef& def) {
  constexpr std::size_t kMaxComponents = 4096;
  if (def.components.size() > kMaxComponents) {
    return Error{ErrorCode::LimitReached, "a world has at most 4096 components"};
  }
  for (auto it = def.components.begin(); it != def.components.end(); ++it) {
    const auto refuse = [&](const std::string& cause) {
      return Error{ErrorCode::InvalidArgument, "component \"" + it->name + "\": " + cause};
    };
    if (it->name.empty() || it->name.size() > 255) {
      return refuse("it needs a name of 1 to 255 bytes");
    }
    if (it->name.starts_with(detail::kEnginePrefix)) {
      return refuse("names that start with $ are the engine's own");
    }
    if (std::any_of(def.components.begin(), it, [&](auto& c) { return c.name == it->name; })) {
      return refuse("it is declared twice");
    }
    if (const Status valid = it->layout.validate(); !valid) {
      return refuse(valid.error().message);
    }
  }
  return {};
}

/// Enough of every kind of contact and joint to use each lane and each path of a kernel.
std::uint64_t hash_of_trial(World world) {
  (void)*world.create_body({.type = BodyType::Static, .shape = Box{{40, 0.5F, 4}}});
  for (int i = 0; i < 34; ++i) {
    const auto n = static_cast<float>(i);
    const int column = i / 2;
    (void)*world.create_body(
        {.position = {1.5 * column, 0.999 + 0.999 * (i % 2), 0},
         .velocity = {0.1F * n, -0.1F * n, 0},
         .angular_velocity = {0, 0.2F * n, 0},
         .shape = i % 5 == 0 ? Geometry{Sphere{}} : Geometry{Box{{0.6F, 0.5F, 0.4F}}},
         .material = {.restitution = i % 3 == 0 ? 0.5F : 0}});
  }
  BodyId link = *world.create_body({.type = BodyType::Static});
  for (int i = 0; i < 34; ++i) {
    const BodyId next =
        *world.create_body({.position = {i + 0.5, 9, 0}, .angular_velocity = {1, 2, 3}});
    const JointType type = i % 4 < 2 ? JointType{SphericalJoint{}} : WheelJoint{Range{0, 1}};
    (void)*world.create_joint({std::exchange(link, next), next, type, {1.0 * i, 9, 0}});
  }
  world.step();
  world.step();
  return world.hash();
}

}  // namespace

Result<World> World::create(const WorldDef& def) {
  RETICK_TRY(check_arithmetic());
  RETICK_TRY(detail::validate(def.settings));
  RETICK_TRY(check_components(def));
  for (const Geometry& geometry : def.level) {
    if (detail::block_of(geometry) == nullptr) {
      return Error{ErrorCode::InvalidArgument,
                   "a level holds only hulls, meshes and height fields"};
    }
  }
  const std::uint32_t lanes = def.lanes;
  if (lanes != 0 && lanes != 1 && lanes != 4 && lanes != 8 && lanes != 16) {
    return Error{ErrorCode::InvalidArgument,
                 "lanes must be 1, 4, 8 or 16, or 0 for the widest; got " + std::to_string(lanes)};
  }
  if (def.executor != nullptr &&
      (def.executor->threads() == 0 || def.executor->threads() > Executor::kMaxThreads)) {
    return Error{ErrorCode::InvalidArgument, "an executor must have 1 to 64 threads; it has " +
                                                 std::to_string(def.executor->threads())};
  }
  const auto make = [](const WorldDef& from, const Kernel& kernel) {
    auto engine = std::make_unique<Engine>(from, kernel);
    engine->start();
    return World(std::move(engine));
  };

  // A kernel is trusted only once it has matched the plain one on this machine.
  const auto trusted = [&](std::uint32_t wanted) -> const Kernel* {
    const Kernel* plain = detail::portable_kernel(1);
    if (wanted == 1) {
      return plain;
    }
    const std::uint64_t expected =
        plain == nullptr ? detail::kPlainTrialHash : hash_of_trial(make({}, *plain));
    for (const std::uint32_t width : {16U, 8U, 4U}) {
      for (const Kernel* kernel : {detail::native_kernel(width),
                                   wanted == width ? detail::portable_kernel(width) : nullptr}) {
        if ((wanted == 0 || wanted == width) && kernel != nullptr &&
            hash_of_trial(make({}, *kernel)) == expected) {
          return kernel;
        }
      }
    }
    return wanted == 0 ? plain : nullptr;
  };
  static const Kernel* const kWidest = trusted(0);
  const Kernel* kernel = lanes == 0 ? kWidest : trusted(lanes);
  if (kernel == nullptr) {
    return Error{ErrorCode::Unsupported, "this build has no solver with " +
                                             std::to_string(lanes == 0 ? 4 : lanes) +
                                             " lanes that gives the right bits"};
  }
  return make(def, *kernel);
}

std::uint64_t detail::plain_trial_hash() { return hash_of_trial(*World::create({.lanes = 1})); }

}  // namespace retick
