// The three ways in which a body can move.
#pragma once

#include <cstdint>

namespace retick {

/// The numbers are stored in snapshots and are part of the C ABI.
enum class BodyType : std::uint8_t {
  Static = 0,
  Kinematic = 1,  ///< Moves at the velocity it is given, and nothing pushes it.
  Dynamic = 2,
};

}  // namespace retick
