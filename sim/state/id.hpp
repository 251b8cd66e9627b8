// Ids, which are the only order that the simulation knows.
#pragma once

#include <compare>
#include <cstdint>

namespace retick {

/// The number of steps taken so far. Frame n takes a match from tick n to tick n + 1.
using Tick = std::uint32_t;

/// Whoever makes bodies and draws random numbers: the world (0) or a player. Each has its own
/// counter and random stream, so what one spawner does never changes another's ids.
enum class Spawner : std::uint16_t { World = 0 };

/// (spawner, serial) in 16 + 32 bits, so it fits a JavaScript number. Serials start at 1 and are
/// never used again; the zero id names no body.
struct BodyId {
  std::uint64_t value = 0;

  static constexpr BodyId make(Spawner spawner, std::uint32_t serial) {
    return {static_cast<std::uint64_t>(spawner) << 32U | serial};
  }
  [[nodiscard]] constexpr Spawner spawner() const { return static_cast<Spawner>(value >> 32U); }
  [[nodiscard]] constexpr std::uint32_t serial() const { return static_cast<std::uint32_t>(value); }
  constexpr explicit operator bool() const { return value != 0; }
  auto operator<=>(const BodyId&) const = default;
};

/// Drawn from the same counters as bodies' ids, so no joint has the number of a body.
struct JointId {
  std::uint64_t value = 0;

  constexpr explicit operator bool() const { return value != 0; }
  auto operator<=>(const JointId&) const = default;
};

/// Shapes are numbered within their body, from 0.
struct ShapeId {
  BodyId body;
  std::uint16_t index = 0;

  auto operator<=>(const ShapeId&) const = default;
};

/// A component type: its position in WorldDef::components.
enum class ComponentId : std::uint16_t {};

}  // namespace retick
