// How the track describes a body and its shapes, in a form that no simulation version changes.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "replay/binary.hpp"
#include "sim/world/world.hpp"

namespace retick::replay {

/// Hulls, meshes and height fields, by hash.
using Blocks = std::map<std::uint64_t, Geometry>;

struct TrackShape {
  Geometry shape;  ///< No shape, for a kind that this release does not know.
  Vec3 position;
  Quat rotation;
  bool sensor = false;
};

struct TrackBody {
  BodyId id;
  BodyType type{};
  bool parked = false;
  std::vector<TrackShape> shapes;
};

/// Shapes name their blocks by hash. Those that this body has are appended to `blocks`.
void write_body(Writer out, const World& world, BodyId body, std::vector<GeometryBlock>& blocks);
TrackBody read_body(Reader& in, BodyId id, const Blocks& blocks);

}  // namespace retick::replay
